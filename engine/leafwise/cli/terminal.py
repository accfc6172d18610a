"""Results on standard output, progress on standard error."""

import json
import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from leafwise.progress import Progress

if TYPE_CHECKING:
    from leafwise.tabular import Grid

_LINE = 70


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Yield a `Progress` that keeps one line up to date on a terminal, and is silent in a log."""
    shown = ""

    def show(fraction: float, step: str) -> None:
        nonlocal shown
        if step and (line := f"{fraction:4.0%} {step}"[:_LINE]) != shown:
            shown = line
            print(f"{line:{_LINE}}", end="\r", file=sys.stderr, flush=True)

    try:
        yield Progress(show if sys.stderr.isatty() else None)
    finally:
        _clear()


def say(*lines: str) -> None:
    _clear()
    print(*lines, sep="\n")


def remark(lines: Iterable[str]) -> None:
    """Write what is not a result to standard error."""
    _clear()
    for line in lines:
        print(line, file=sys.stderr)


def say_json(content: Any) -> None:
    """Write strict JSON, in which an undefined statistic is null."""
    say(json.dumps(_without_nan(content), indent=2, allow_nan=False))


def say_grid(grid: "Grid") -> None:
    from leafwise.tabular import format_cell

    rows = [list(grid.headers), *([format_cell(cell) for cell in row] for row in grid.rows)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    is_text = [any(isinstance(row[index], str) for row in grid.rows) for index in range(len(widths))]
    layout = "  ".join(
        f"{{:{'<' if text else '>'}{width}}}" for text, width in zip(is_text, widths, strict=True)
    )
    say(grid.title, *(f"  {layout.format(*row)}".rstrip() for row in rows), "")


def _clear() -> None:
    if sys.stderr.isatty():
        print(" " * _LINE, end="\r", file=sys.stderr, flush=True)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
