"""The small pieces from which findings are put together."""

from collections.abc import Iterable, Sequence
from typing import Literal

from leafwise.arrays import Ints
from leafwise.data.table import Finding


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(names: Sequence[str], most: int = 5) -> str:
    """Return a list such as “a”, “b” and 3 more."""
    shown = [f"“{name if len(name) <= 70 else name[:67] + '…'}”" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def not_descriptors(names: Sequence[str], likeness: str) -> str:
    if len(names) == 1:
        return f"{quoted(names)} looks like {likeness}, so it is not a descriptor."
    return f"{quoted(names)} each look like {likeness}, so they are not descriptors."


def finding(
    code: str,
    message: str,
    columns: Iterable[str] = (),
    rows: Ints | Sequence[int] = (),
    level: Literal["note", "warning"] = "note",
) -> Finding:
    return Finding(code, message, level, tuple(columns), tuple(int(row) for row in rows))
