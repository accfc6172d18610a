"""The public sets on which accuracy and trust are measured: each a file, and the choices about it."""

from collections.abc import Iterator
from pathlib import Path

from leafwise.data.building import build_dataset
from leafwise.data.dataset import Dataset
from leafwise.data.reading import read_table
from leafwise.data.setup import RowFilter, Setup

VALUES = {
    "Boiling point": ("papers/bp_294_smiles.csv", Setup(endpoint="boiling point")),
    "Solubility": ("papers/logs_1290_smiles.csv", Setup(endpoint="logS")),
    "Fish toxicity": ("more/fish_toxicity.csv", Setup(endpoint="LC50")),
    "Clearing point": (
        "papers/lc_clearing_train.csv",
        Setup(endpoint="Clearing Temperature", source="structures"),
    ),
    "BACE pIC50": ("more/bace.csv", Setup(endpoint="pIC50", source="structures")),
    "Tc": ("papers/supercon_stanev.csv", Setup(endpoint="Tc", filters=(RowFilter("Tc", ">", 0),))),
}
CLASSES = {
    "Biodegradation": ("papers/biodeg_1055_with_smiles.csv", Setup(endpoint="Class")),
    "BACE class": ("more/bace.csv", Setup(endpoint="Class", source="structures")),
    "ClinTox": ("more/clintox.csv", Setup(endpoint="CT_TOX", source="structures")),
}
MORE_VALUES = {
    "Bioconcentration": ("messy/bcf_kow.csv", Setup(endpoint="logBCF", source="structures")),
    "Photoswitches": (
        "messy/photoswitches.csv",
        Setup(endpoint="E isomer pi-pi* wavelength in nm", source="structures"),
    ),
    "AqSolDB": ("more/aqsoldb.csv", Setup(endpoint="Solubility", source="structures")),
}
MORE_CLASSES = {
    "Liquid crystals": ("papers/lc_class_train.csv", Setup(endpoint="Label-1", source="structures")),
}


def load(folder: Path, sets: dict[str, tuple[str, Setup]]) -> Iterator[tuple[str, Dataset]]:
    for name, (file, setup) in sets.items():
        yield name, build_dataset(read_table(folder / file), setup)
