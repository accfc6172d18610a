import numpy as np
import pytest

from leafwise.errors import InputError
from tests.data.tables import ROWS, build, found, names, noise, plain

Y = plain()["y"]
CLASSES = np.where(Y > 0, "active", "inactive")
THREE = np.array(["low", "middle", "high"])[np.digitize(Y, [-0.7, 0.7])]


@pytest.mark.parametrize(
    ("y", "column"),
    [
        (Y, 3 - Y + 0.05 * noise(9)),
        (Y, np.exp(-9 * Y)),
        (Y, np.where(np.arange(ROWS) % 2, Y, np.nan)),
        (CLASSES, Y),
        (CLASSES, np.where(Y > 0, noise(9), np.nan)),
        (CLASSES, np.where(Y > 0, "rod", "")),
        (CLASSES, np.where(Y > 0, np.where(Y > 1, "p", "q"), "r")),
        (THREE, Y),
    ],
)
def test_a_leak_is_set_aside_until_included(y, column):
    columns = plain(y=y, other=column)
    dataset = build(columns)
    assert names(dataset) == ["a", "b"] and dataset.roles["other"] == "ignored"
    assert found(dataset, "leak").columns == ("other",)
    assert "other" in names(build(columns, roles={"other": "descriptor"}))


def test_a_leak_need_not_rise_or_fall():
    x = np.random.default_rng(0).uniform(-1, 1, 600)
    assert names(build({"a": noise(1, 600), "x": x, "y": x**2})) == ["a"]


def test_classes_cut_from_a_numeric_endpoint_are_set_aside():
    assert names(build(plain(Class=THREE))) == ["a", "b"]


def test_a_strong_descriptor_stays():
    assert "strong" in names(build(plain(strong=Y + 0.4 * noise(9))))


def test_one_outlier_is_no_leak():
    spike = 1e4 * (np.arange(ROWS) == 0)
    assert "other" in names(build(plain(y=Y + spike, other=noise(9) + spike)))


def test_the_only_descriptor_stays():
    assert names(build({"x": Y, "y": 2 * Y})) == ["x"]
    with pytest.raises(InputError, match="give the endpoint away"):
        build({"x": Y, "w": -Y, "y": 2 * Y})


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("y", [noise(0, 12), [0] * 9 + [1] * 3])
def test_luck_raises_no_alarm_in_a_small_wide_table(y, copies):
    columns = {f"d{seed}": np.repeat(noise(seed, 12), copies) for seed in range(1, 1001)}
    assert len(build(columns | {"y": np.repeat(y, copies)}).descriptors) == 1000


def test_a_label_that_merges_two_rare_classes_is_a_leak():
    y = np.repeat(["inactive", "weak", "strong"], [20_000, 700, 300])
    assert names(build({"a": noise(1, len(y)), "hit": y != "inactive", "y": y})) == ["a"]
