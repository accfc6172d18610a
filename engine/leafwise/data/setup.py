"""The user's choices about a table. Undo is a return to an earlier `Setup`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from leafwise.descriptors.batch import DescriptorSet

Task = Literal["regression", "classification"]
#: A "structure" column holds SMILES or formulas; a "split" column marks training and test rows.
Role = Literal["endpoint", "descriptor", "structure", "identifier", "split", "ignored"]
#: Where descriptors come from: the table's own columns, those and its structures, or its structures alone.
Source = Literal["own", "both", "structures"]
#: Use a censored cell's bound (and a range's middle), or treat the cell as missing.
Censoring = Literal["bound", "missing"]


@dataclass(frozen=True)
class RowFilter:
    """Keeps the rows where ``column operator value`` holds."""

    column: str
    operator: Literal["<", "<=", "=", "!=", ">=", ">"]
    value: float | str


@dataclass(frozen=True)
class Setup:
    """Everything that turns a `Table` into a `Dataset`. What is left unsaid is guessed."""

    endpoint: str | None = None
    task: Task | None = None
    positive: str | None = None
    #: Only the roles that the user has set. They outrank every guess and check.
    roles: Mapping[str, Role] = field(default_factory=dict)
    #: Where descriptors come from when the table has both structures and descriptors of its own.
    source: Source | None = None
    descriptor_set: DescriptorSet = "interpretable"
    #: Describe a salt's parent compound, in place of everything that its SMILES holds.
    strip_salts: bool = False
    censored: Censoring = "bound"
    #: Take an outlying -999 or 9999 as a measurement, in place of a code for "missing".
    keep_codes: bool = False
    excluded_rows: tuple[int, ...] = ()
    filters: tuple[RowFilter, ...] = ()
    log_endpoint: bool = False
    #: Cuts a numeric endpoint into two classes; values at or above it are the positive one.
    class_threshold: float | None = None
