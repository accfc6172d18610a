import numpy as np
import pytest

from leafwise.data.reading import table_of
from leafwise.descriptors.formula import parse_formula
from leafwise.errors import InputError
from leafwise.explain.compound import explain_compound
from leafwise.explain.dependence import partial_dependence
from leafwise.explain.steering import prune, split_candidates
from leafwise.prediction.predict import predict_table
from leafwise.prediction.screening import generate_compositions, ranked, ranked_grid, training_elements
from leafwise.validation.permutation import with_held_out_importance
from tests.explain.made import trained

ELEMENTS = ["Ba", "Ca", "Cu", "O", "Sr", "Y", "Fe"]


@pytest.fixture(scope="module")
def copper():
    """The endpoint is a hundred times the fraction of copper."""
    rng = np.random.default_rng(0)
    amounts = [dict(zip(rng.permutation(ELEMENTS), rng.integers(1, 6, 4), strict=False)) for _ in range(120)]
    formulas = ["".join(f"{element}{count}" for element, count in each.items()) for each in amounts]
    y = np.array([100 * each.get("Cu", 0) / sum(each.values()) for each in amounts])
    return trained({"formula": formulas, "y": y}, roles={})


def test_compositions_keep_their_limits_and_are_distinct(copper):
    assert set(training_elements(copper)) == set(ELEMENTS)
    table = generate_compositions(copper, ELEMENTS[:6], required=["O"], count=300)
    parsed = [parse_formula(text) for text in table["formula"].values]
    assert len({frozenset((e, n / sum(each.values())) for e, n in each.items()) for each in parsed}) == 300
    assert {len(each) for each in parsed} == {4, 5, 6}
    assert {sum(each.values()) for each in parsed} == {6, 7, 8, 9, 10}
    assert all("O" in each and "Fe" not in each for each in parsed)


def test_narrow_limits_give_every_composition_there_is(copper):
    table = generate_compositions(copper, ["Cu", "O"], kinds=(2, 2), atoms=(2, 3))
    assert sorted(table["formula"].values) == ["Cu2O", "CuO", "CuO2"]


def test_impossible_requests_name_their_cause(copper, regimes):
    with pytest.raises(InputError, match="Xe"):
        generate_compositions(copper, ["Cu", "Xe"])
    with pytest.raises(InputError, match="widen the limits"):
        generate_compositions(copper, ["Cu", "O"])
    with pytest.raises(InputError, match="formulas"):
        generate_compositions(regimes)


def test_ranking_puts_the_richest_in_copper_first(copper):
    predicted = predict_table(copper, generate_compositions(copper, count=200))
    order = ranked(predicted)
    assert "Cu" in predicted.structures[order[0]]
    assert "Cu" not in predicted.structures[ranked(predicted, lowest_first=True)[0]]
    wanted = ranked(predicted, (10, 20), inside_only=True)
    assert set(wanted) == set(np.flatnonzero((abs(predicted.value - 15) <= 5) & predicted.in_domain))
    grid = ranked_grid(predicted, order)
    assert {"prediction", "lower", "upper", "in_domain", "leaf"} <= set(grid.headers)
    assert grid.rows[0][grid.headers.index("prediction")] == predicted.value.max()


def test_sparse_descriptors_are_explained_like_any_others(copper):
    found = with_held_out_importance(copper).held_out_importance
    leading = found.groups[found.overall.values.argmax()][0]
    assert "Cu" in copper.dataset.descriptors[leading].name
    assert partial_dependence(copper, leading).direction == "rises"
    assert "Cu" in explain_compound(copper, copper.dataset.X[[0]]).contributions[0].label
    assert split_candidates(prune(copper, 0), 0)[0].descriptor == leading


def test_elements_that_never_meet_in_training_are_outside_the_domain():
    formulas = [f"{metal}{count}O{40 - count}" for metal in ("Ba", "Cu") for count in range(1, 21)]
    run = trained({"formula": formulas, "y": np.sin(np.arange(40))}, roles={})
    predicted = predict_table(run, table_of({"formula": ["Ba10.5O29.5", "Ba10Cu0.1O30"]}))
    assert predicted.in_domain.tolist() == [True, False]
    assert predicted.note.tolist() == ["", "No training compound contains both Ba and Cu."]
