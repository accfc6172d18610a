import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from leafwise.descriptors.composition import describe_formulas, elements_of
from leafwise.descriptors.formula import atomic_weights, parse_formula

HYDRATE = {"Cu": 1, "S": 1, "O": 9, "H": 10}


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("Co", {"Co": 1}),
        ("CO", {"C": 1, "O": 1}),
        ("La1.85Sr.15CuO4", {"La": 1.85, "Sr": 0.15, "Cu": 1, "O": 4}),
        (" La1,85 Sr0,15 ", {"La": 1.85, "Sr": 0.15}),
        ("K4[Fe(CN)6]", {"K": 4, "Fe": 1, "C": 6, "N": 6}),
        ("CuSO4·5H2O", HYDRATE),
        ("CuSO4.5H2O", HYDRATE),
        ("CuSO₄ * 5 H₂O", HYDRATE),
        ("CaSO4.0.5H2O", {"Ca": 1, "S": 1, "O": 4.5, "H": 1}),
        ("CaSO4·½H2O", {"Ca": 1, "S": 1, "O": 4.5, "H": 1}),
        ("Na0.5H2O", {"Na": 0.5, "H": 2, "O": 1}),
        ("Ni1/3Mn2/3O2", {"Ni": 1 / 3, "Mn": 2 / 3, "O": 2}),
        ("PdD0.8T0.1", {"Pd": 1, "D": 0.8, "T": 0.1}),
        ("Nb1Sn0", {"Nb": 1}),
        ("CuO4.", {"Cu": 1, "O": 4}),
    ],
)
def test_reads_formulas(text, amounts):
    assert parse_formula(text) == pytest.approx(amounts)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "element is missing"),
        ("12", "element is missing"),
        ("Xx2", "“Xx” is not an element"),
        ("YBa2Cu3O7-x", "“-x” is neither"),
        ("Fe³", "neither"),
        ("Ca(OH2", "brackets"),
        ("Ca(OH]2", "brackets"),
        ("H1/0", "zero"),
        ("H0", "zero"),
        ("H" + "9" * 400, "too large"),
    ],
)
def test_says_why_a_formula_is_unreadable(text, reason):
    with pytest.raises(ValueError, match=reason):
        parse_formula(text)


@given(
    st.dictionaries(st.sampled_from(sorted(atomic_weights())), st.integers(1, 9999), min_size=1, max_size=6),
    st.integers(1, 9),
)
def test_a_written_composition_reads_back(hundredths, times):
    text = "".join(f"{element}{amount / 100}" for element, amount in hundredths.items())
    expected = {element: times * amount / 100 for element, amount in hundredths.items()}
    assert parse_formula(f"({text}){times}") == pytest.approx(expected)


@given(st.text("CHONaxl0123./()[]·*-, ½₂", max_size=14) | st.text(max_size=6))
def test_any_text_gives_positive_amounts_or_a_value_error(text):
    try:
        amounts = parse_formula(text)
    except ValueError:
        return
    assert amounts and min(amounts.values()) > 0


def test_descriptors_are_fractions_weight_and_products():
    batch = describe_formulas(["Cu2O", "Cu4O2", "Nb", "?", ""])
    assert batch.names == ("Cu fraction", "Nb fraction", "O fraction", "Average atomic weight", "Cu×O")
    assert sparse.issparse(batch.X) and batch.X.dtype == np.float32
    assert batch.X.toarray()[0] == pytest.approx([2 / 3, 0, 1 / 3, 47.697, 2 / 9], abs=1e-3)
    assert batch.identities[0] == batch.identities[1] != batch.identities[2]
    assert [bool(problem) for problem in batch.problems] == [False, False, False, True, False]
    assert elements_of(batch.names) == ("Cu", "Nb", "O")


def test_an_unseen_element_is_a_problem_but_an_unseen_pair_is_not():
    batch = describe_formulas(["NbO", "NbTi"], describe_formulas(["Cu2O", "Nb"]).names)
    assert list(batch.problems) == ["", "No training compound contains Ti."]
