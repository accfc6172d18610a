import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafwise.data.dataset import Descriptor
from leafwise.explain.listing import rules_grid, rules_text
from leafwise.explain.rules import _rounded, describe_condition, describe_rule, rule_of
from leafwise.models.tree import Condition, Tree
from leafwise.validation.plan import Plan
from tests.explain.made import trained, two_regimes

DESCRIPTORS = Descriptor("logP"), Descriptor("solvent", levels=("water", "DMSO", "hexane"))


def select_by_hand(rule, columns):
    """Apply a printed rule to the table's own numbers, as a reader would."""
    chosen = np.ones(len(columns["y"]), dtype=bool)
    for phrase in [] if rule == "all compounds" else rule.split(" and "):
        plain = phrase.removesuffix(" or missing")
        low, name, test = re.fullmatch(r"(?:(\S+) < )?(.+?) ((?:is|≤|>) .+)", plain).groups()
        values = np.array(columns[name])
        missing = values == "" if name == "solvent" else np.isnan(values)
        if test.endswith("missing"):
            passed = ~missing if "not" in test else missing
        elif test.startswith("is"):
            passed = np.isin(values, re.findall("“(.+?)”", test))
        else:
            passed = values <= float(test[2:]) if test[0] == "≤" else values > float(test[2:])
        if low:
            passed &= values > float(low)
        chosen &= passed | (missing & (plain != phrase))
    return np.flatnonzero(chosen)


@pytest.mark.parametrize(
    ("method", "settings", "threshold"),
    [
        ("dt-rf", {"trees": 2, "min_leaf": 8}, None),
        ("cart", {}, None),
        ("c50", {}, 5.0),
        ("random-forest", {"trees": 2}, None),
        ("extra-trees", {"trees": 2}, 5.0),
        ("adaboost", {"trees": 3}, 5.0),
        ("gbm", {"trees": 3}, None),
    ],
)
def test_printed_rules_select_exactly_each_leafs_compounds(method, settings, threshold):
    columns, test = two_regimes(gaps=True), two_regimes(50, seed=1, gaps=True)
    run = trained(columns, method, settings, Plan("none"), test, class_threshold=threshold)
    tree = run.model.readable_tree() or run.model.member_tree(1)
    rules = [row[1] for row in rules_grid(run, tree).rows]
    assert len(rules) == len(tree.leaves) > 1
    for table, compounds in ((columns, run.dataset), (test, run.test_set)):
        members = tree.members(compounds.X)
        for rule, leaf in zip(rules, tree.leaves, strict=True):
            assert select_by_hand(rule, table).tolist() == members[leaf].tolist(), rule


def test_conditions_on_one_descriptor_merge():
    edges = (
        None,
        Condition(0, ">", 1.5, missing=True),
        Condition(1, "in", levels=(0, 1)),
        Condition(0, "<=", 4.0),
        Condition(1, "in", levels=(1, 2)),
    )
    chain = Tree(np.arange(-1, 4), edges, np.zeros((5, 1)))
    assert describe_rule(rule_of(chain, 2), DESCRIPTORS) == [
        "logP > 1.5 or missing",
        "solvent is “water” or “DMSO”",
    ]
    assert describe_rule(rule_of(chain, 4), DESCRIPTORS) == ["1.5 < logP ≤ 4", "solvent is “DMSO”"]


def test_a_split_on_missingness_says_so():
    assert describe_condition(Condition(0, ">", np.inf, missing=True), DESCRIPTORS) == "logP is missing"
    assert describe_condition(Condition(0, "<=", np.inf), DESCRIPTORS, named=False) == "not missing"


def test_thresholds_are_short_and_missing_values_go_unmentioned_where_there_are_none(regimes):
    assert re.search(r"IF   switch ≤ 0\.\d{1,3}\n  THEN y: mean 2\.\d+", rules_text(regimes))


@given(
    st.lists(st.floats(width=32, min_value=-(2.0**100), max_value=2.0**100), min_size=2, max_size=6),
    st.booleans(),
)
def test_a_rounded_threshold_parts_the_values_as_before(values, at_a_value):
    threshold = values[0] if at_a_value else (values[0] + values[1]) / 2
    short = _rounded(threshold, np.array(values, dtype=np.float32))
    assert [value <= short for value in values] == [value <= threshold for value in values]
