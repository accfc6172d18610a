"""The sentences that tell the user what was done with whole rows."""

from collections.abc import Mapping, Sequence

import numpy as np

from leafwise.arrays import Ints
from leafwise.data.reading.body import Body
from leafwise.data.reading.header import Header
from leafwise.data.reading.profile import filled_texts
from leafwise.data.reading.sheet import Numbered
from leafwise.data.table import Finding
from leafwise.data.wording import counted, finding, quoted

_LEFT_OUT = {
    "repeated-header": "repeating the header",
    "comment-row": "a comment",
    "footer": "a summary or note below the data",
    "subtotal": "a summary of other rows",
    "second-table": "another table, with a header of its own",
}
_MENDED = {
    "joined-rows": "A record that was broken over two lines was joined again",
    "rejoined-cell": "A text that holds the separator, without quotes around it, was put together again",
    "short-row": "Cells are lacking at the end of the line, and were read as missing",
}


def header_findings(head: Sequence[Numbered], header: Header, is_optional: bool) -> list[Finding]:
    """``is_optional`` says that files of this format seldom have a header."""
    numbers, findings = [number for number, _ in head], []
    parts = [at for at in (header.groups, header.names, *header.continued) if at is not None]
    if header.names is None and not is_optional:
        message = "No header was found, so the columns are numbered. If there is one, choose its row."
        findings.append(Finding("no-header", message))
    if len(parts) > 1:
        findings.append(
            Finding("header", f"The names are joined from {_rows([numbers[at] for at in parts])}.")
        )
    if header.units is not None:
        parts.append(header.units)
        findings.append(Finding("unit-row", f"Row {numbers[header.units]} holds the units, and is not data."))
    if others := [at for at in range(header.start) if at not in parts]:
        message = (
            f"Left out as titles, comments or other headings: {_rows([numbers[at] for at in others])} "
            f"({quoted([filled_texts(head[at][1])[0] for at in others], 2)})."
        )
        findings.append(Finding("title-rows", message))
    return findings


def row_findings(body: Body, numbers: Ints, merged: Mapping[str, Sequence[int]]) -> list[Finding]:
    """``numbers`` are the table's rows in the file; ``merged`` has those filled from merged cells."""
    findings = []
    for code, reason in _LEFT_OUT.items():
        if rows := sorted(body.done[code]):
            texts = quoted(list(dict.fromkeys(body.left_out[row] for row in rows)), 3)
            message = f"Left out as {reason}: {_rows(rows)} ({texts})."
            findings.append(Finding(code, message, "warning" if code == "second-table" else "note"))
    for code, sentence in _MENDED.items():
        if rows := body.done[code]:
            places = np.flatnonzero(np.isin(numbers, rows))
            findings.append(finding(code, f"{sentence}: {_rows(rows)}.", rows=places, level="warning"))
    used = [*numbers.tolist(), *body.left_out, *(row + 1 for row in body.done["joined-rows"])]
    if len(blank := np.setdiff1d(np.arange(numbers[0], numbers[-1]), used)):
        findings.append(Finding("blank-rows", f"Left out, being blank: {_rows(blank.tolist())}."))
    names = [name for name, rows in merged.items() if rows and max(rows) >= numbers[0]]
    if len(places := np.flatnonzero(np.isin(numbers, [row for name in names for row in merged[name]]))):
        message = f"{counted(len(places), 'row')} took values from merged cells that begin higher up."
        findings.append(finding("merged-cells", message, names, places))
    return findings


def _rows(numbers: Sequence[int]) -> str:
    shown = [str(number) for number in numbers[:6]] + (
        [f"{len(numbers) - 6:,} more"] if len(numbers) > 6 else []
    )
    return f"row {shown[0]}" if len(shown) == 1 else f"rows {', '.join(shown[:-1])} and {shown[-1]}"
