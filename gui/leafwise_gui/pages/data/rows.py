"""A table's cells row by row, for copying and saving. Workers load this module, so it must not import Qt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from leafwise.arrays import Ints
from leafwise.data.table import Column

_CELLS_AT_A_TIME = 20_000


@dataclass(frozen=True, eq=False)
class Rows(Sequence[Any]):
    """Makes each row only when it is read, so that the window's thread never visits every cell."""

    columns: Sequence[Column]
    order: Ints

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return list(Rows(self.columns, self.order[place]))
        return tuple(column.values.item(self.order[place]) for column in self.columns)

    def __iter__(self) -> Iterator[Any]:
        step = max(_CELLS_AT_A_TIME // max(len(self.columns), 1), 1)
        for start in range(0, len(self), step):
            rows = self.order[start : start + step]
            yield from zip(*(column.values[rows].tolist() for column in self.columns), strict=True)
