"""What a competent scikit-learn user would write. It imports nothing of Leafwise.

``python -m benchmarks.speed.scripts SPEC.json`` reads the file, computes descriptors, validates on the folds
that the specification gives, fits on all compounds, and prints its predictions and the time of each part.
"""

from __future__ import annotations

import json
import re
import sys
import time
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from rdkit import Chem
from rdkit.Chem import Descriptors
from sklearn import ensemble
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

TREES = 200
FIVE = KFold(5, shuffle=True, random_state=0)


def from_smiles(texts: Any, names: list[str]) -> np.ndarray:
    functions = [function for name, function in Descriptors.descList if name in names]
    elements = [name[1:] for name in names if re.fullmatch("n[A-Z][a-z]?", name)]
    rows = []
    for molecule in filter(None, map(Chem.MolFromSmiles, texts)):
        atoms = Counter(atom.GetSymbol() for atom in Chem.AddHs(molecule).GetAtoms())
        rows.append([function(molecule) for function in functions] + [atoms[it] for it in elements])
    return np.array(rows, np.float32)


def from_formulas(texts: Any) -> np.ndarray:
    weight = Chem.GetPeriodicTable().GetAtomicWeight
    rows = []
    for text in texts:
        amounts: Counter[str] = Counter()
        for element, amount in re.findall(r"([A-Z][a-z]?)(\d*\.?\d*)", text):
            amounts[{"D": "H", "T": "H"}.get(element, element)] += float(amount or 1)
        shares = {element: amount / amounts.total() for element, amount in sorted(amounts.items())}
        pairs = {a + b + "*": shares[a] * shares[b] for a, b in combinations(shares, 2)}
        rows.append({**shares, **pairs, "weight": sum(weight(it) * shares[it] for it in shares)})
    return pd.DataFrame(rows, dtype=np.float32).fillna(0).to_numpy()


def new_forest(jobs: int) -> Any:
    return ensemble.RandomForestRegressor(TREES, max_features=1 / 3, n_jobs=jobs, random_state=0)


def forest(X: np.ndarray, y: np.ndarray, new: np.ndarray, spec: dict[str, Any], jobs: int) -> np.ndarray:
    return new_forest(jobs).fit(X, y).predict(new)


def dt_rf(X: np.ndarray, y: np.ndarray, new: np.ndarray, spec: dict[str, Any], jobs: int) -> np.ndarray:
    trees = [
        DecisionTreeRegressor(max_depth=depth, min_samples_leaf=spec["min_leaf"], random_state=0)
        for depth in range(1, 11)
    ]
    tree = min(trees, key=lambda it: np.std(y - cross_val_predict(it, X, y, cv=FIVE, n_jobs=jobs))).fit(X, y)
    leaves, reached, predicted = tree.apply(X), tree.apply(new), np.empty(len(new))
    numbers = np.unique(leaves)
    forests = Parallel(jobs)(delayed(new_forest(1).fit)(X[leaves == it], y[leaves == it]) for it in numbers)
    for leaf, model in zip(numbers, forests, strict=True):
        if (reached == leaf).any():
            predicted[reached == leaf] = model.predict(new[reached == leaf])
    return predicted


def blends(X: np.ndarray, y: np.ndarray, new: np.ndarray, spec: dict[str, Any], jobs: int) -> np.ndarray:
    """Return the linear blend. A randomised search is a search of the drawn candidates, which are given."""
    kinds = (
        ensemble.RandomForestRegressor(random_state=0),
        ensemble.ExtraTreesRegressor(random_state=0),
        ensemble.AdaBoostRegressor(DecisionTreeRegressor(), random_state=0),
        ensemble.GradientBoostingRegressor(random_state=0),
    )
    members = [
        GridSearchCV(kind, candidates, scoring="neg_mean_squared_error", cv=FIVE, n_jobs=jobs).fit(X, y)
        for kind, candidates in zip(kinds, spec["candidates"], strict=True)
    ]
    # Stacking, with the members' out-of-fold predictions made once for both blenders.
    held_out = np.column_stack(
        [cross_val_predict(clone(it.best_estimator_), X, y, cv=FIVE, n_jobs=jobs) for it in members]
    )
    scores = np.column_stack([it.predict(new) for it in members])
    ensemble.GradientBoostingRegressor().fit(held_out, y).predict(scores)
    return LinearRegression(positive=True).fit(held_out, y).predict(scores)


def main(spec: dict[str, Any]) -> dict[str, Any]:
    start = time.perf_counter()
    table = pd.read_csv(spec["file"]).iloc[spec["rows"]]
    X = from_smiles(table["SMILES"], spec["names"]) if "SMILES" in table else from_formulas(table["name"])
    y = table[spec["endpoint"]].to_numpy()
    fit = {"dt_rf": dt_rf, "forest": forest, "blends": blends}[spec["script"]]
    described = time.perf_counter()
    # Folds share out the cores best. A search or a forest does so itself, which suits a few folds better.
    outer, inner = (spec["jobs"], 1) if fit is dt_rf else (1, spec["jobs"])
    predicted = Parallel(outer)(
        delayed(fit)(np.delete(X, rows, 0), np.delete(y, rows), X[rows], spec, inner)
        for rows in spec["folds"]
    )
    validated = time.perf_counter()
    fit(X, y, X[:1], spec, spec["jobs"])
    return {
        "predicted": np.concatenate(predicted).tolist(),
        "describing": described - start,
        "validating": validated - described,
        "fitting": time.perf_counter() - validated,
    }


if __name__ == "__main__":
    print(json.dumps(main(json.loads(Path(sys.argv[1]).read_text()))))
