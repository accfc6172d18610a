"""Giving each column one name of its own, from however many rows the header has."""

import re
from collections import Counter
from collections.abc import Sequence

from leafwise.data.reading.header import Header
from leafwise.data.reading.profile import Profile, text_at
from leafwise.data.reading.sheet import Row
from leafwise.data.table import Finding
from leafwise.data.wording import finding, quoted

#: A name that means nothing without the heading above it.
_DEPENDENT = re.compile(
    r"(mean|average|avg|median|s\.?d|sem|error|value|expt?l?|experimental|obsd?|observed|calcd?|calculated"
    r"|pred|predicted|min|max)\.?|(ph ?|(rep|run|trial) ?)?-?[\d.]+( ?(°c|k|h|min|nm|%))?",
    re.IGNORECASE,
)


def header_names(rows: Sequence[Row], header: Header, profile: Profile, width: int) -> list[str]:
    """Return each column's name as the header gives it, or ""."""
    if header.names is None:
        return [""] * width
    names = [text_at(rows[header.names], at) for at in range(width)]
    is_count = names[0].startswith("# of ") or (0 in profile.numbers and not names[0].startswith("# "))
    if not is_count:
        names[0] = re.sub(r"^#+ ?(?=[^#])", "", names[0])
    for row in (rows[at] for at in header.continued):
        parts = [text_at(row, at) for at in range(width)]
        names = [
            name if part in name else f"{above} {part}".strip()
            for name, above, part in zip(names, _spread(names), parts, strict=True)
        ]
    if header.groups is not None:
        groups, copies = [text_at(rows[header.groups], at) for at in range(width)], Counter(names)
        names = [
            f"{spread} {name}".strip()
            if name and spread != name and (copies[name] > 1 or _DEPENDENT.fullmatch(name))
            else name or group
            for name, group, spread in zip(names, groups, _spread(groups), strict=True)
        ]
    return names


def header_units(rows: Sequence[Row], header: Header, width: int) -> list[str]:
    texts = [text_at([] if header.units is None else rows[header.units], at) for at in range(width)]
    texts = [re.sub(r"^[(\[](.*)[)\]]$", r"\1", text) for text in texts]
    return ["" if re.fullmatch(r"[-–—]+|(?i:none|units?:?|result_unit)", text) else text for text in texts]


def distinct_names(given: dict[int, str], has_header: bool) -> tuple[list[str], list[Finding]]:
    """Name the blank and number the repeated. ``given`` has the names by position in the file."""
    taken, copies = set(given.values()), Counter[str]()
    names, blank, repeated = [], list[str](), list[str]()
    for position, original in given.items():
        name = base = original or f"Column {position + 1}"
        if copies[base] or not original:
            while name in taken:
                copies[base] = max(copies[base], 1) + 1
                name = f"{base} ({copies[base]})"
            (repeated if original else blank).append(name)
        copies[base] = max(copies[base], 1)
        taken.add(name)
        names.append(name)
    findings = []
    if blank and has_header:
        findings.append(
            finding("blank-name", f"Where the header is blank, names were given: {quoted(blank)}.", blank)
        )
    if repeated:
        findings.append(
            finding("repeated-name", f"Repeated names were numbered: {quoted(repeated)}.", repeated)
        )
    return names, findings


def _spread(texts: list[str]) -> list[str]:
    """Carry each text on to the right, as the eye does with a heading over several columns."""
    spread = texts[:1]
    for text in texts[1:]:
        spread.append(text or spread[-1])
    return spread
