"""A tree's if-then rules, as a table and as text."""

from leafwise.explain.nodes import NodeSummary, summarise_leaves
from leafwise.models.tree import Tree
from leafwise.tabular import Cell, Grid
from leafwise.validation.run import Run


def rules_grid(run: Run, tree: Tree | None = None) -> Grid:
    """Return a row for each leaf. Each rule selects exactly the leaf's compounds."""
    endpoint = run.dataset.endpoint
    then = [f"Mean {endpoint.name}", "SD"]
    if endpoint.classes:
        then = ["Class", *(f"Number of {label}" for label in endpoint.classes)]
    rows = [
        [leaf.number, leaf.rule_text, len(leaf.rows), *_then(leaf)] for leaf in summarise_leaves(run, tree)
    ]
    return Grid("Rules", ["Leaf", "Rule", "Compounds", *then], rows)


def rules_text(run: Run, tree: Tree | None = None) -> str:
    """Return the rules as plain text, a paragraph for each leaf."""
    return "\n".join(
        f"{leaf.title} ({len(leaf.rows)} compound{'s' * (len(leaf.rows) != 1)})\n  IF   "
        + "\n  AND  ".join(leaf.rule or ["any compound"])
        + f"\n  THEN {run.dataset.endpoint.name}: {leaf.outcome}\n"
        for leaf in summarise_leaves(run, tree)
    )


def _then(leaf: NodeSummary) -> list[Cell]:
    if classes := leaf.run.dataset.endpoint.classes:
        return [classes[int(leaf.value)], *leaf.counts.tolist()]
    return [leaf.value, float(leaf.y.std(ddof=1)) if len(leaf.rows) > 1 else None]
