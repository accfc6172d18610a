"""C5.0's trees, which send a compound with a missing value down every branch, and their boosted vote."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix, dense
from leafwise.cached import cached_property
from leafwise.models.base import Contributions, Importances, Model
from leafwise.models.checks import require, within
from leafwise.models.tree import Condition, Tree

#: Rows followed at a time, which bounds the memory that missing values and sparse matrices take.
_BATCH = 4096


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Return ``start, start + 1, ...`` for each start and length, end to end."""
    found = (starts - lengths.cumsum() + lengths).repeat(lengths)
    found += np.arange(len(found))
    return found


@dataclass(frozen=True, eq=False)
class C50Tree:
    """Nodes in breadth-first order, so that the branches of a split are neighbours."""

    #: Shape (nodes,); 0 for a leaf.
    branches: Ints
    #: The descriptor that each split tests; 0 for a leaf.
    descriptor: Ints
    #: A numeric split's first branch takes the values up to this.
    threshold: Floats
    #: For a categorical split, the descriptor's number of levels; otherwise 0.
    levels: Ints
    #: The branch that each level takes, for one categorical split after another.
    routes: Ints
    #: Shape (nodes, classes): the training weight that reached each node.
    weights: Floats

    @cached_property
    def _first_child(self) -> Ints:
        return np.cumsum(self.branches) - self.branches + 1

    @cached_property
    def _first_route(self) -> Ints:
        return np.cumsum(self.levels) - self.levels

    @cached_property
    def parent(self) -> Ints:
        """The node above each; the root is its own."""
        return np.concatenate([[0], np.repeat(np.arange(len(self.branches)), self.branches)])

    @cached_property
    def share(self) -> Floats:
        """Each node's part of its parent's weight."""
        totals = self.weights.sum(axis=1)
        return totals / totals[self.parent]

    def smoothed(self, weights: Floats) -> Floats:
        """Turn rows of class weights into probabilities, adding one compound with the root's shares."""
        return (weights + self.weights[0] / self.weights[0].sum()) / (weights.sum(axis=1, keepdims=True) + 1)

    def descend(self, X: Matrix) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Yield, depth by depth, rows of ``X``, the nodes that they reach and the fractions that do."""
        tested, columns = np.unique(self.descriptor, return_inverse=True)
        values = dense(X[:, tested])
        rows: Ints = np.arange(len(values))
        nodes, fractions = np.zeros_like(rows), np.ones(len(rows))
        while len(rows):
            yield rows, nodes, fractions
            going = self.branches[nodes].nonzero()[0]
            rows, nodes, fractions = rows[going], nodes[going], fractions[going]
            branch = self._branch(nodes, values[rows, columns[nodes]])
            unknown = branch < 0
            if unknown.any():
                copies = np.where(unknown, self.branches[nodes], 1)
                nodes = ranges(self._first_child[nodes] + np.maximum(branch, 0), copies)
                rows = rows.repeat(copies)
                fractions = fractions.repeat(copies) * np.where(unknown.repeat(copies), self.share[nodes], 1)
            else:
                nodes = self._first_child[nodes] + branch

    def _branch(self, nodes: Ints, values: Floats) -> Ints:
        """Return the branch that each value takes at its node; -1 for a missing value or an unseen level."""
        branch = np.where(np.isnan(values), -1, values > self.threshold[nodes])
        if len(self.routes):
            levels = self.levels[nodes]
            branch[levels > 0] = -1
            seen = (values >= 0) & (values < levels)
            branch[seen] = self.routes[self._first_route[nodes[seen]] + values[seen].astype(np.intp)]
        return branch

    def leaf_weights(self, X: Matrix) -> Floats:
        """Return the class weights of each row's leaf. Of several leaves, mix the shares and the sizes."""
        totals = self.weights.sum(axis=1)
        mixed = []
        for start in range(0, max(X.shape[0], 1), _BATCH):
            batch = X[start : start + _BATCH]
            found = np.zeros((batch.shape[0], self.weights.shape[1]))
            if len(found):
                rows, nodes, fractions = map(np.concatenate, zip(*self.descend(batch), strict=True))
                fractions = fractions * (self.branches[nodes] == 0)
                for index, shares in enumerate(self.weights.T / totals):
                    found[:, index] = np.bincount(rows, fractions * shares[nodes])
                found *= np.bincount(rows, fractions * totals[nodes])[:, None]
            mixed.append(found)
        return np.concatenate(mixed)

    def expected(self, at_leaves: Floats) -> Floats:
        """Return, for each node, the mean over its training weight of a value that the leaves hold."""
        means = np.where(self.branches == 0, at_leaves, 0.0)
        for node in range(len(means) - 1, 0, -1):
            means[self.parent[node]] += self.share[node] * means[node]
        return means

    @cached_property
    def readable(self) -> Tree:
        """The tree as it is shown, in which a missing value takes the heaviest branch alone."""
        order: list[int] = []
        parents: list[int] = []
        conditions: list[Condition | None] = []
        waiting: list[tuple[int, int, Condition | None]] = [(0, -1, None)]
        while waiting:
            node, parent, condition = waiting.pop()
            for branch in reversed(range(self.branches[node])):
                waiting.append((self._first_child[node] + branch, len(order), self._condition(node, branch)))
            order.append(node)
            parents.append(parent)
            conditions.append(condition)
        return Tree(np.array(parents, dtype=np.int32), tuple(conditions), self.smoothed(self.weights[order]))

    def _condition(self, node: int, branch: int) -> Condition:
        descriptor = int(self.descriptor[node])
        heaviest = bool(self.share[self._first_child[node] :][: self.branches[node]].argmax() == branch)
        if self.levels[node]:
            routes = self.routes[self._first_route[node] :][: self.levels[node]]
            taken = routes == branch
            return Condition(descriptor, "in", levels=tuple(taken.nonzero()[0].tolist()), missing=heaviest)
        return Condition(descriptor, ">" if branch else "<=", float(self.threshold[node]), missing=heaviest)

    def check(self, descriptors: int, outputs: int) -> None:
        """Raise ValueError unless the arrays make one tree that every row can descend."""
        count = self.branches.size
        indices = (self.branches, self.descriptor, self.levels, self.routes)
        require(
            all(array.dtype.kind == "i" for array in indices)
            and all(array.shape == (count,) for array in (*indices[:3], self.threshold))
            and self.weights.shape == (count, outputs)
            and within(self.branches, count)
            and self.branches.sum() == count - 1
            and (self._first_child > np.arange(count)).all()
            and within(self.descriptor, descriptors)
            and within(self.levels, self.routes.size + 1)
            and np.isin(self.branches[self.levels == 0], (0, 2)).all()
            and self.routes.shape == (self.levels.sum(),)
            and within(self.routes, self.branches.repeat(self.levels))
            and (np.isfinite(self.weights) & (self.weights >= 0)).all()
            and (self.weights.sum(axis=1) > 0).all(),
            "the nodes of a C5.0 tree",
        )


@dataclass(frozen=True, eq=False)
class C50Model(Model):
    """One tree's probabilities, or the vote of several, each with the probability of the class it chooses."""

    trees: tuple[C50Tree, ...]
    #: Each descriptor's share of the information that the splits gained.
    gained: Importances

    def _scores(self, tree: C50Tree, weights: Floats) -> Floats:
        """Return what one tree adds to the scores, before they are scaled to sum to 1."""
        probabilities = tree.smoothed(weights)
        if len(self.trees) == 1:
            return probabilities
        return probabilities * (weights.argmax(axis=1)[:, None] == np.arange(weights.shape[1]))

    def predict(self, X: Matrix) -> Floats:
        scores = self._scores(self.trees[0], self.trees[0].leaf_weights(X))
        for tree in self.trees[1:]:
            scores += self._scores(tree, tree.leaf_weights(X))
        return scores / scores.sum(axis=1, keepdims=True)

    def check(self, descriptors: int, outputs: int) -> None:
        require(self.trees, "the trees of a C5.0 model")
        self.gained.check(descriptors)
        for tree in self.trees:
            tree.check(descriptors, outputs)

    def readable_tree(self) -> Tree | None:
        return self.trees[0].readable if len(self.trees) == 1 else None

    def tree_count(self) -> int:
        return len(self.trees) if len(self.trees) > 1 else 0

    def member_tree(self, index: int) -> Tree:
        return self.trees[index].readable

    def importances(self) -> Importances:
        return self.gained

    def usage(self) -> Importances | None:
        if len(self.trees) > 1:
            return None
        (tree,) = self.trees
        tested = tree.weights.sum(axis=1) * (tree.branches > 0)
        return Importances.of(np.bincount(tree.descriptor, tested, len(self.gained.values)).astype(float))

    def contributions(self, X: Matrix, output: int) -> Contributions:
        """Credit each step's change in the expected score to the descriptor that was tested."""
        baseline, total, values = np.zeros(X.shape[0]), np.zeros(X.shape[0]), np.zeros(X.shape)
        for tree in self.trees:
            scores = self._scores(tree, tree.leaf_weights(X))
            vote = scores.sum(axis=1)
            at_nodes = self._scores(tree, tree.weights)
            expected = tree.expected(at_nodes[:, output] / at_nodes.sum(axis=1))
            steps, unknown = np.zeros(X.shape), np.zeros(X.shape)
            for rows, nodes, fractions in tree.descend(X):
                above = tree.parent[nodes]
                where = rows, tree.descriptor[above]
                np.add.at(steps, where, fractions * (expected[nodes] - expected[above]))
                # A row is first divided at the split whose value it lacks.
                np.add.at(unknown, where, (fractions < 1) & (unknown.sum(axis=1)[rows] == 0))
            # A mixture of leaves scores other than the mean of their scores: the missing value did that.
            rest = scores[:, output] / vote - expected[0] - steps.sum(axis=1)
            steps += unknown * (rest / np.maximum(unknown.sum(axis=1), 1))[:, None]
            baseline += vote * expected[0]
            values += vote[:, None] * steps
            total += vote
        return Contributions(baseline / total, values / total[:, None])
