"""The words of a column's name, and the small pieces from which findings are put together."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from leafwise.arrays import Ints
from leafwise.data.table import Finding

_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def words(name: str) -> str:
    """Return a name as lower-case words with single spaces: ``CompoundID`` gives "compound id"."""
    return " ".join(re.findall(r"[^\W_]+|[#±№]", _WORD_BREAK.sub(" ", name).lower()))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(names: Sequence[str], most: int = 5) -> str:
    """Return a list such as “a”, “b” and 3 more."""
    shown = [f"“{name if len(name) <= 70 else name[:67] + '…'}”" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def finding(
    code: str,
    message: str,
    columns: Iterable[str] = (),
    rows: Ints | Sequence[int] = (),
    level: Literal["note", "warning"] = "note",
) -> Finding:
    return Finding(code, message, level, tuple(columns), tuple(int(row) for row in rows))
