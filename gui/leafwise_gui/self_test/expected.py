"""What a sound installation finds."""

#: From the definitions of the descriptors, so the same on every system.
ASPIRIN = "CC(=O)Oc1ccccc1C(=O)O"
ASPIRIN_DESCRIPTORS = {"MolWt": 180.159, "MolLogP": 1.3101, "TPSA": 63.6, "nO": 4, "fr_ester": 1}
FORMULA, FORMULA_FRACTIONS = "MgB2", {"Mg fraction": 1 / 3, "B fraction": 2 / 3}

#: The table is every `STRIDE`th compound of the solubility example.
STRIDE = 10
COMPOUNDS, MEAN_LOG_S = 129, -2.71147

#: Each method's cross-validated R² on that table, and its AUC for whether logS exceeds `CUT`.
#: Systems round differently, which can tip a tie between two splits, and so grow another tree.
CUT = -3.0
R2_TOLERANCE, AUC_TOLERANCE = 0.1, 0.06
R2 = {
    "dt-rf": 0.78,
    "dt-rf-plus": 0.8,
    "cart": 0.74,
    "random-forest": 0.81,
    "extra-trees": 0.82,
    "adaboost": 0.8,
    "gbm": 0.79,
    "blend-uniform": 0.83,
    "blend-linear": 0.83,
    "blend-any": 0.83,
    "blend-best": 0.85,
    "pls": 0.71,
    "svm": 0.79,
    "knn": 0.63,
}
AUC = {
    "dt-rf": 0.9,
    "dt-rf-plus": 0.9,
    "cart": 0.85,
    "random-forest": 0.9,
    "extra-trees": 0.9,
    "adaboost": 0.91,
    "gbm": 0.91,
    "blend-uniform": 0.91,
    "blend-linear": 0.91,
    "blend-any": 0.9,
    "blend-best": 0.93,
    "balanced-rt": 0.92,
    "c50": 0.89,
    "pls": 0.88,
    "svm": 0.92,
    "knn": 0.85,
    "da": 0.89,
}


class Mismatch(Exception):
    """A result is not what it should be."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Mismatch(otherwise)


def require_close(name: str, found: float, expected: float, tolerance: float) -> None:
    require(
        abs(found - expected) <= tolerance,
        f"{name} is {found:.5g}, and should be {expected:g} ± {tolerance:g}",
    )
