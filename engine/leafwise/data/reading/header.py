"""Finding the header among the titles, comments, type rows and unit rows above the data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from leafwise.data.reading.chemistry import holds_formulas
from leafwise.data.reading.numerals import plain_signs, read_numeral
from leafwise.data.reading.profile import Profile, filled_texts, is_comment, profile_of, shape_of, text_at
from leafwise.data.reading.sheet import Row
from leafwise.data.reading.units import is_unit

_TYPE = re.compile(
    r"(str|string|text|char|character|int|integer|float|double|real|numeric|number|bool|boolean|object|date)(32|64)?"
    r"|continuous|discrete|categorical|nominal|factor|input|output|target|meta|class|feature|ignore|[cds]|result_\w+",
    re.IGNORECASE,
)
_USUAL_NAME = re.compile(r"#? ?(smiles|name|id|no\.?|compounds?|molecule|cas|formula|entry)", re.IGNORECASE)
#: PubChem puts these rows between the header and the data.
_PUBCHEM_ROW = re.compile(r"RESULT_[A-Z_]+")


@dataclass
class Header:
    """Positions among the rows that are not blank."""

    #: The first row of data.
    start: int
    #: The row of names, if there is one.
    names: int | None = None
    #: A row just above it, with names for groups of columns.
    groups: int | None = None
    #: Rows below it that go on with the names.
    continued: list[int] = field(default_factory=list)
    units: int | None = None


def find_header(rows: Sequence[Row]) -> Header:
    settings = _settings_above(rows)
    profile = profile_of(rows[settings:])
    rows = [*([text_at(row, 0) + ":"] for row in rows[:settings]), *rows[settings:]]
    if not profile.typed:
        return _header_of_texts(rows)
    start = _first_data_row(rows, profile)
    candidates = [at for at in range(start) if _could_name(rows[at], profile) and rows[at] not in rows[:at]]
    named = [
        at
        for at in candidates
        if not _is_types(rows[at]) and (at == candidates[0] or not _is_units(rows[at]))
    ]
    if candidates:
        best = max(named or candidates[:1], key=lambda at: (*_merit(rows[at]), at))
        return header_at(rows, profile, best)
    while start and not is_comment(rows[start - 1]) and _could_be_data(rows[start - 1], profile):
        start -= 1
    return Header(start)


def header_at(rows: Sequence[Row], profile: Profile, names: int) -> Header:
    """Return the header whose names are in a known row, with the rows around it that belong to it."""
    header = Header(names + 1, names)
    if names and not is_comment(above := rows[names - 1]) and not _is_types(above):
        header.groups = names - 1 if any(text_at(above, at) for at in range(1, len(above))) else None
    for at, row in enumerate(rows[names + 1 : names + 8], names + 1):
        texts = [text_at(row, column) for column in profile.numbers]
        shapes = [shape_of(text) for text in texts if text != "1"]
        first = next((column for column in range(len(rows[-1])) if text_at(rows[-1], column)), 0)
        is_unlabelled = text_at(row, first) in ("", text_at(rows[names], first))
        if _PUBCHEM_ROW.fullmatch(text_at(row, 0)):
            header.units = at if row[0] == "RESULT_UNIT" else header.units
        elif "number" in shapes or any(
            shape_of(text) == "number" for text in filled_texts(row) if text != "1"
        ):
            break
        elif all(re.fullmatch(r":?[-=]{3,}:?", text) for text in filled_texts(row)):
            pass
        elif is_unlabelled and header.units is None and set(filled_texts(row)) <= set("-–—"):
            header.units = at
        elif "word" not in shapes or (
            profile.smiles and Profile((), profile.smiles).tally(row)[0] and not is_unlabelled
        ):
            break
        elif _is_types(row):
            pass
        elif header.units is None and _is_units(row, profile):
            header.units = at
        elif is_unlabelled:
            header.continued.append(at)
        else:
            break
        header.start = at + 1
    return header


def _settings_above(rows: Sequence[Row]) -> int:
    """Return the length of an instrument's long list of names and values above a wider table, or 0."""
    is_wide = [len(filled_texts(row[:100])) > 2 for row in rows]
    first = is_wide.index(True) if any(is_wide) else 0
    return first if first >= 10 and all(is_wide[first : first + 5]) and len(rows) >= first + 3 else 0


def _first_data_row(rows: Sequence[Row], profile: Profile) -> int:
    """Return the first of a few rows of data in succession: a lone one may be a detail of the export."""
    filled = [len(filled_texts(row[:100])) for row in rows]
    is_data = [_is_data(row, profile) for row in rows]
    if not any(is_data):
        return min(len(rows), 1 + next((at for at, row in enumerate(rows) if _could_name(row, profile)), 0))
    usual = median(count for count, flag in zip(filled, is_data, strict=True) if flag)
    is_data = [flag and (count > 2 or count > usual - 1) for count, flag in zip(filled, is_data, strict=True)]
    start = next((at for at in range(len(rows)) if all(is_data[at : at + 3])), is_data.index(True))
    is_named = start > 0 and filled[start - 1] >= filled[start] - 1 and _could_name(rows[start - 1], profile)
    return start + (not is_named and _is_numbered_header(rows[start : start + 4], profile))


def _is_data(row: Row, profile: Profile) -> bool:
    fitting, misfitting = profile.tally(row)
    return (
        fitting > misfitting and not text_at(row, 0).endswith(":") and not (is_comment(row) and fitting < 2)
    )


def _could_be_data(row: Row, profile: Profile) -> bool:
    return len(filled_texts(row)) > 1 and profile.tally(row)[0] > 0 and not text_at(row, 0).endswith(":")


def _could_name(row: Row, profile: Profile) -> bool:
    fitting, misfitting = profile.tally(row)
    is_wide = 2 * (fitting + misfitting) > len(profile.typed) or len(filled_texts(row)) > 2
    is_wide |= misfitting > 0 and len(row) == len(filled_texts(row)) == 2
    return (is_wide and misfitting >= max(fitting, 1)) or _is_numbered_header([row], profile)


def _is_numbered_header(rows: Sequence[Row], profile: Profile) -> bool:
    """Tell whether the first row names its columns by numbers: wavelengths, or the bits of a fingerprint."""
    if any(text.lower() in ("smiles", "name", "id", "formula") for text in filled_texts(rows[0][:5])):
        return True
    is_series = []
    for row in rows:
        values = [
            read_numeral(text).value
            for at in profile.numbers[:40]
            if shape_of(text := text_at(row, at)) == "number"
        ]
        steps = [after - before for before, after in pairwise(values)]
        is_even = len(steps) >= 2 and steps[0] != 0 and max(steps) - min(steps) <= 0.02 * abs(steps[0])
        is_series.append(is_even and (len(steps) >= 3 or values[:2] == [0, 1] or profile.tally(row)[1] > 0))
    return is_series[0] and not any(is_series[1:])


def _merit(row: Row) -> tuple[int, bool, bool, int]:
    texts = filled_texts(row)
    has_usual = any(map(_USUAL_NAME.fullmatch, texts[:20]))
    return len(set(texts)) + has_usual, has_usual, not is_comment(row), -sum(map(len, texts))


def _is_types(row: Row) -> bool:
    texts = filled_texts(row)
    return sum(_TYPE.fullmatch(text) is not None for text in texts) > 0.7 * len(texts)


def _is_units(row: Row, profile: Profile | None = None) -> bool:
    texts = filled_texts(row if profile is None else [text_at(row, at) for at in profile.numbers])
    return sum(is_unit(plain_signs(text)) for text in texts) >= 0.5 * len(texts)


def _header_of_texts(rows: Sequence[Row]) -> Header:
    """Without numbers or SMILES to go by, take the first full row, unless it holds a formula."""
    filled = [len(filled_texts(row)) for row in rows]
    first = next(at for at, count in enumerate(filled) if count >= median(filled))
    while first + 1 < len(rows) and is_comment(rows[first]) and filled[first] == 1:
        first += 1
    columns = ([text_at(row, at) for row in rows[first:]] for at in range(min(len(rows[first]), 10)))
    if any(holds_formulas("", texts[:1], 1) and holds_formulas("", texts, 1) for texts in columns):
        return Header(first)
    return Header(first + 1, first)
