"""Gathering rows into columns, in forms that take little memory."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.data.reading.cells import text_of
from leafwise.data.reading.sheet import Numbered, Row, Sheet, check_size
from leafwise.progress import Progress

#: A block's cells are still in the processor's cache when they are packed.
_BLOCK_CELLS = 50_000
_JOINT = "\x1f"


class Cells(NamedTuple):
    """A column, with the numbers that its source stored as such kept apart from its texts."""

    #: NaN in each row that has a text.
    numbers: Floats
    texts: list[str]

    def as_texts(self) -> list[str]:
        texts = map(text_of, self.texts)
        if len(self.texts) == len(self.numbers):
            return list(texts)
        return [next(texts) if value != value else text_of(value) for value in self.numbers.tolist()]


#: Part of a column. Text from a text file is packed into one string.
Block: TypeAlias = Cells | str


def cells_of(values: Sequence[Any]) -> Cells:
    objects = np.fromiter(values, object, len(values))
    objects[~np.frombuffer(bytes(map(float.__instancecheck__, values)), bool)] = np.nan
    numbers, texts = objects.astype(float), []
    for row in np.flatnonzero(~np.isfinite(numbers)).tolist():
        # A very long whole number is a code, whose last digits a float would lose.
        if type(value := values[row]) is int and abs(value) < 2**53:
            numbers[row] = value
        else:
            numbers[row] = np.nan
            texts.append(value if value == "" else text_of(value))
    return Cells(numbers, texts)


def gather(sheet: Sheet, rows: Iterator[Numbered], progress: Progress) -> tuple[Ints, list[list[Block]]]:
    """Return the rows' numbers, and each column in blocks."""
    numbers: list[int] = []
    columns: list[list[Block]] = []
    pack = _text_blocks if sheet.options.separator else _stored_blocks
    while block := list(islice(rows, max(_BLOCK_CELLS // len(columns), 250) if columns else 100)):
        width = max(len(columns), *(len(row) for _, row in block))
        check_size(sheet.name, len(numbers) + len(block), width)
        progress.report(0.5 * len(numbers) / (len(numbers) + 20_000), "Reading the rows")
        columns += [[_JOINT * (len(numbers) - 1)] if numbers else [] for _ in range(width - len(columns))]
        full = [row if len(row) == width else row + [""] * (width - len(row)) for _, row in block]
        for column, packed in zip(columns, pack(full), strict=True):
            column.append(packed)
        numbers += [number for number, _ in block]
    return np.array(numbers, np.int64), columns


def joined(blocks: Sequence[Block]) -> Cells:
    numbers, texts = [], []
    for block in blocks:
        if isinstance(block, str):
            split = block.split(_JOINT)
            block = Cells(np.full(len(split), np.nan), split)
        numbers.append(block.numbers)
        texts += block.texts
    return Cells(np.concatenate(numbers), texts)


def _text_blocks(rows: list[Row]) -> Iterator[Block]:
    for texts in zip(*rows, strict=True):
        packed = _JOINT.join(texts)
        yield packed if packed.count(_JOINT) == len(texts) - 1 else cells_of(texts)


def _stored_blocks(rows: list[Row]) -> Iterator[Block]:
    flat = cells_of(list(chain.from_iterable(rows)))
    numbers = flat.numbers.reshape(len(rows), -1)
    texts: list[list[str]] = [[] for _ in rows[0]]
    for column, text in zip(np.nonzero(np.isnan(numbers))[1].tolist(), flat.texts, strict=True):
        texts[column].append(text)
    return map(Cells, numbers.T, texts)
