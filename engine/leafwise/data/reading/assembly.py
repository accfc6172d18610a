"""From a sheet's rows to a `Table`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from leafwise.data.reading.body import Body
from leafwise.data.reading.cells import text_of
from leafwise.data.reading.columns import gather, joined
from leafwise.data.reading.companions import qualify
from leafwise.data.reading.findings import cell_findings
from leafwise.data.reading.header import Header, find_header, header_at
from leafwise.data.reading.kinds import read_column
from leafwise.data.reading.layout_findings import header_findings, row_findings
from leafwise.data.reading.names import distinct_names, header_names, header_units
from leafwise.data.reading.numbers import decimals_of
from leafwise.data.reading.profile import HEAD, Profile, profile_of, text_at
from leafwise.data.reading.sheet import Numbered, Row, Sheet, check_size
from leafwise.data.table import Finding, Table
from leafwise.data.wording import counted
from leafwise.errors import InputError
from leafwise.progress import Progress


def assemble(sheet: Sheet, progress: Progress) -> Table:
    rows = numbered_rows(sheet)
    head = list(islice(rows, HEAD + (sheet.options.header_row or 0)))
    if not head:
        raise InputError(f"{sheet.name} is empty. Choose a file or sheet that holds a table.")
    top = [row for _, row in head]
    header, profile = locate_header(sheet, head)
    width = _settle_width(sheet, top, header)
    names, units = header_names(top, header, profile, width), header_units(top, header, width)

    if names == header_names(top, replace(header, groups=None), profile, width):
        header.groups = None

    header_rows = [] if header.names is None else top[header.names : header.start]
    labels = [text_at(row, 0) for row in top[header.start :]]
    is_labelled = 0 not in profile.numbers and len(set(labels)) >= 0.8 * len(labels)
    body = Body(sheet.name, width, profile, header_rows, sheet.options.separator, is_labelled)
    numbers, blocks = gather(sheet, body.rows(chain(head[header.start :], rows)), progress)
    if not len(numbers):
        raise InputError(
            f"{sheet.name} has a header but no rows of data. Check the sheet and the header row."
        )

    names, units = (texts + [""] * (len(blocks) - width) for texts in (names, units))
    kept = [at for at, name in enumerate(names) if name or any(joined(blocks[at]).as_texts())]
    defaults = dict(enumerate(sheet.default_names if header.names is None else ()))
    names, findings = distinct_names(
        {at: defaults.get(at, names[at]) for at in kept}, header.names is not None
    )
    if len(kept) < len(blocks):
        message = (
            f"Left out, having neither a name nor a value: {counted(len(blocks) - len(kept), 'column')}."
        )
        findings.append(Finding("blank-column", message))

    decimals = decimals_of(sheet.options, top[header.start :], profile.numbers)
    readings = []
    for at, name in zip(kept, names, strict=True):
        progress.report(0.5 + 0.5 * at / len(blocks), "Reading the columns")
        readings.append(read_column(name, joined(blocks[at]), decimals, units[at]))
        blocks[at] = []
    qualifications = qualify(readings)
    findings = [
        *sheet.findings,
        *header_findings(head, header, bool(sheet.default_names)),
        *row_findings(
            body, numbers, {name: sheet.merged.get(at, []) for at, name in zip(kept, names, strict=True)}
        ),
        *findings,
        *cell_findings(readings),
        *qualifications,
    ]
    options = replace(sheet.options, header_row=0 if header.names is None else head[header.names][0])
    return Table(
        sheet.name, tuple(it.column for it in readings), numbers, tuple(findings), options, sheet.sheets
    )


def numbered_rows(sheet: Sheet) -> Iterator[Numbered]:
    """Yield the rows that are not blank."""
    for number, row in enumerate(sheet.rows, 1):
        if any(map(text_of, row)):
            yield number, row


def locate_header(sheet: Sheet, head: Sequence[Numbered]) -> tuple[Header, Profile]:
    """Return the header, which the user may have chosen, and the profile of the data below it."""
    rows, chosen = [row for _, row in head], sheet.options.header_row
    if chosen is None:
        header = find_header(rows)
    elif chosen == 0:
        found = find_header(rows)
        header = Header(found.start if found.names is None else found.names)
    elif chosen in (numbers := [number for number, _ in head]):
        at = numbers.index(chosen)
        header = header_at(rows, profile_of(rows[at + 1 :]), at)
    else:
        raise InputError(
            f"Row {chosen} of {sheet.name} is empty, so it cannot be the header. Choose another row."
        )
    data = rows[header.start :]
    lengths = (_usual_length(data), len(rows[header.names]) if header.names is not None else 0)
    return header, profile_of([row for row in data if len(row) in lengths], all_data=True)


def _usual_length(rows: Sequence[Row]) -> int:
    lengths = Counter(map(len, rows))
    return max(lengths, key=lambda length: (lengths[length], -length), default=0)


def _settle_width(sheet: Sheet, rows: list[Row], header: Header) -> int:
    """Return the number of columns, after lining up a header as R or NumPy write it."""
    check_size(sheet.name, 1, max(map(len, rows)))
    data, separator = rows[header.start :], sheet.options.separator
    if header.names is None:
        return _usual_length(data or rows)
    names = rows[header.names]
    if separator == " " and names[0] == "#" and len(names) == _usual_length(data) + 1:
        del names[0]
    if set(map(len, data)) == {len(names) + 1} and any(text_at(row, len(names)) for row in data):
        is_split = separator == "," and all(re.fullmatch(r"-?\d+,\d+", ",".join(row[-2:])) for row in data)
        if not is_split and len({text_at(row, 0) for row in data}) == len(data):
            names.insert(0, "")  # R gives its column of row names no name.
    return max(len(row) for row in rows[header.names : header.start])
