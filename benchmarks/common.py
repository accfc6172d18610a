"""What every benchmark shares: its options, and the way its tables reach the manual."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from leafwise.tabular import Grid, format_cell

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"

#: Measures one table, given the parsed options.
Measure = Callable[[argparse.Namespace], Grid]


def markdown(grid: Grid) -> str:
    rows = [grid.headers, ["---"] * len(grid.headers), *(map(format_cell, row) for row in grid.rows)]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in rows)


def publish(page: Path, name: str, grid: Grid) -> None:
    """Replace the table that follows ``<!-- name -->`` on a page."""
    marked = re.compile(rf"(<!-- {re.escape(name)} -->\n\n)(?:\|.*\n)*")
    text, found = marked.subn(lambda match: match[1] + markdown(grid), page.read_text(encoding="utf-8"))
    if not found:
        raise SystemExit(f"{page} has no line “<!-- {name} -->” followed by an empty one")
    page.write_text(text, encoding="utf-8")


def run(page: str, tables: Mapping[str, Measure], parser: argparse.ArgumentParser) -> None:
    """Measure and print the tables that the command line names, or all of them."""
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(tables)}")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of papers/, more/ and messy/")
    parser.add_argument("--write", action="store_true", help=f"also put the tables into docs/{page}")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(tables):
        parser.error(f"there is no table {', '.join(sorted(unknown))}")
    if not options.data.is_dir():
        parser.error(f"{options.data} was not found: give --data. docs/benchmarks.md lists the sources")
    for name in options.tables or tables:
        grid = tables[name](options)
        print(grid.title, markdown(grid), sep="\n\n", flush=True)
        if options.write:
            publish(ROOT / "docs" / page, name, grid)
