"""All that we use of scikit-learn's tree code below its public interface.

Its estimators spend longer checking their input than growing a tree of 50 compounds, and cannot be made
from saved arrays. The release range in pyproject.toml is the one that the parity tests have passed on.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix


def grow_tree(
    Z: Matrix,
    y: Floats,
    weights: Floats | None,
    random: np.random.RandomState,
    *,
    columns_tried: int | None = None,
    min_leaf: int = 1,
    max_depth: int = 2**31 - 1,
    random_cuts: bool = False,
    criterion: str = "squared_error",
) -> Any:
    """Return the ``tree_`` that ``DecisionTreeRegressor`` would grow. A row of weight 0 is left out.

    ``Z`` is finite float32, dense or CSC; ``y`` is float64, shape (rows, outputs).
    """
    from sklearn.tree import _classes

    rows, width = Z.shape
    if len(y) != rows or (weights is not None and len(weights) != rows):
        raise ValueError("the rows do not match")
    splitters = _classes.DENSE_SPLITTERS if isinstance(Z, np.ndarray) else _classes.SPARSE_SPLITTERS
    splitter = splitters["random" if random_cuts else "best"](
        _classes.CRITERIA_REG[criterion](y.shape[1], rows),
        columns_tried or width,
        min_leaf,
        0.0,
        random,
        None,
    )
    kind, arguments, _ = _form(width, y.shape[1])
    tree = kind(*arguments)
    builder = _classes.DepthFirstTreeBuilder(splitter, 2 * min_leaf, min_leaf, 0.0, max_depth, 0.0)
    builder.build(tree, Z, y, weights)
    return tree


def nodes_of(trees: list[Any]) -> tuple[Any, Floats]:
    """Return the trees' node records end to end, and their values, shape (nodes, values)."""
    states = [tree.__getstate__() for tree in trees]
    nodes = np.frombuffer(b"".join(state["nodes"].tobytes() for state in states), states[0]["nodes"].dtype)
    return nodes, np.concatenate([state["values"] for state in states]).reshape(len(nodes), -1)


def rebuild_tree(column: Ints, threshold: Floats, jump: Ints, width: int) -> Any:
    """Return a tree whose ``apply`` follows one of `PackedTrees`. It trusts the indices: check them first."""
    kind, arguments, state = _form(width, 1)
    count = len(jump)
    numbers = np.arange(count)
    nodes = np.zeros(count, dtype=state["nodes"].dtype)
    nodes["left_child"] = np.where(jump, numbers + 1, -1)
    nodes["right_child"] = np.where(jump, numbers + jump, -1)
    nodes["feature"], nodes["threshold"] = column, threshold
    tree = kind(*arguments)
    tree.__setstate__({**state, "node_count": count, "nodes": nodes, "values": np.zeros((count, 1, 1))})
    return tree


@lru_cache(maxsize=512)
def _form(width: int, outputs: int) -> Any:
    """Return how a tree of this shape is unpickled, since its constructor differs between releases."""
    from sklearn.tree import DecisionTreeRegressor

    Z, y = np.zeros((1, width), dtype=np.float32), np.zeros((1, outputs))
    return DecisionTreeRegressor(random_state=0).fit(Z, y, check_input=False).tree_.__reduce__()
