"""Whole-pipeline promises: noise scores as noise, and no table gives anything worse than a plain message."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leafwise.data.building import build_dataset, build_test_set
from leafwise.data.reading import read_table, table_of
from leafwise.data.setup import Setup
from leafwise.data.statistics import column_statistics
from leafwise.errors import InputError
from leafwise.validation.metrics import score
from leafwise.validation.training import train
from tests.data.tables import build, noise

NOISE = {f"d{seed}": noise(seed) for seed in range(1, 200)} | {"y": np.sort(noise(0))}
POOLS = [
    ["1", "2", "2.5", "-3", "0", "", "-999", "8e162", "1e-12", ">100"],
    ["0", "1"],
    ["7"],
    [""],
    ["RB", "NRB", "unknown", ""],
    ["CCO", "c1ccccc1", "CC(=O)[O-].[Na+]", "CCN", "CCCl", "CCCC", "C#CC", "C(", ""],
    ["NbSn2", "MgB2", "YBa2Cu3O7", "Nb3Ge", "NbTi", "FeSe", "Xx", ""],
    ["Train", "Test"],
]


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (NOISE, {"screening": True}),
        ({"q": np.arange(60), "d1": NOISE["d1"], "y": NOISE["y"]}, {}),
        ({name: np.tile(values, 3) for name, values in NOISE.items()}, {}),
    ],
    ids=["screened", "sorted row number", "tripled"],
)
def test_pure_noise_validates_as_noise(columns, options):
    (run,) = train(build(columns), {"random-forest": {"trees": 30} | options})
    assert score(run, "validation")["r2"] < 0.1


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(POOLS), min_size=1, max_size=5),
    st.sampled_from([1, 12, 40, 40]),
    st.builds(
        Setup,
        endpoint=st.sampled_from([None, "k0"]),
        source=st.sampled_from([None, "own", "both", "structures"]),
        roles=st.sampled_from([{}, {}, {"k1": "descriptor"}, {"k1": "structure"}]),
        censored=st.sampled_from(["bound", "missing"]),
        log_endpoint=st.sampled_from([False, False, True]),
    ),
)
def test_any_table_gives_a_dataset_or_a_plain_message(pools, rows, setup):
    random = np.random.default_rng(rows)
    table = table_of(
        {f"k{place}": random.choice(pool, rows).tolist() for place, pool in enumerate([POOLS[0], *pools])}
    )
    try:
        dataset = build_dataset(table, setup)
    except InputError:
        return
    assert dataset.X.shape == (len(dataset), len(dataset.descriptors)) and np.isfinite(dataset.y).all()
    assert len(column_statistics(dataset).rows) == dataset.recipe.width
    assert build_test_set(dataset, table).fingerprint == dataset.fingerprint


@pytest.mark.parametrize(
    ("path", "endpoint", "source", "descriptors", "set_aside"),
    [
        ("papers/biodeg_1055_with_smiles.csv", "Class", "own", 41, []),
        ("papers/lc_clearing_test.csv", "Clearing Temperature", "structures", None, []),
        ("more/bace.csv", "Class", "own", 589, ["pIC50"]),
        ("more/esol.csv", "measured log solubility in mols per litre", "own", 6, []),
        ("messy/alvadesc_cloud_point.csv", "TARGET", "own", 5305, []),
        ("messy/cyclodextrin_decimal_comma.csv", "DeltaG", "own", None, ["K", "logK"]),
        ("messy-made/m10_rowid.csv", "logS", "own", 5, []),
    ],
)
def test_defaults_on_real_files(shared_data, path, endpoint, source, descriptors, set_aside):
    dataset = build_dataset(read_table(shared_data / path), Setup())
    assert (dataset.endpoint.name, dataset.source) == (endpoint, source)
    assert descriptors in (None, len(dataset.descriptors))
    assert [it.columns[0] for it in dataset.findings if it.code == "leak"] == set_aside
