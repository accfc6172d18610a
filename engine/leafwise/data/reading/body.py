"""The rows below the header: leaving out those that are not data, and mending those that were broken."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from leafwise.data.reading.cells import is_blank
from leafwise.data.reading.profile import Profile, filled_texts, is_comment, shape_of, text_at
from leafwise.data.reading.sheet import Row
from leafwise.errors import InputError

#: A row with its number in the file.
Numbered: TypeAlias = tuple[int, Row]

_LONGEST_FOOTER = 40
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|range|variance|s\.?d|sem"
    r"|std?\.? ?(dev)?|standard (deviation|error)|rmse|mae|summe|gesamt|mittelwert|moyenne|somme|promedio"
    r"|合計|合计|平均)\.?( values?| ?± ?sd| ?\(.*\))?:?",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(
    r"[*†‡§ᵃᵇᶜ]+ ?[A-Za-z]{2}[a-z ]|[(\[]?[a-h][)\].]? [A-Z]\S* |\(?\d+ (rows?|records?)\b"
    r"|(\S+ ){3,}\S+\.$|(\S+ ){8}|(?i:notes?|sources?|abbreviations?|legend|exported|generated|end of)\b"
)


@dataclass(eq=False)
class Body:
    """Passes on the rows of data, each at least ``width`` cells long, and records what it did."""

    name: str
    width: int
    profile: Profile
    header_rows: Sequence[Row]
    #: None for a workbook, whose cells cannot slip out of their columns.
    separator: str | None
    #: Row numbers in the file, by what was done.
    done: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    left_out: dict[int, str] = field(default_factory=dict)

    def rows(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        for number, row in self._without_footer(self._joined(self._without_asides(rows))):
            if len(row) < self.width:
                self.done["short-row"].append(number)
                row = row + [""] * (self.width - len(row))
            elif len(row) > self.width:
                row = self._fitted(number, row)
            yield number, row

    def _leave_out(self, code: str, number: int, row: Row) -> None:
        self.done[code].append(number)
        self.left_out[number] = filled_texts(row)[0]

    def _without_asides(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        headers = [(row[:2], filled_texts(row)) for row in self.header_rows]
        for number, row in rows:
            if any(row[:2] == start and filled_texts(row) == texts for start, texts in headers):
                self._leave_out("repeated-header", number, row)
            elif str(row[0]).startswith(("#", "/", "`")) and is_comment(row) and self._is_remark(row):
                self._leave_out("comment-row", number, row)
            else:
                yield number, row

    def _is_remark(self, row: Row) -> bool:
        is_numbered = re.fullmatch(r"#\w*\d\w*", text_at(row, 0))
        return not is_numbered and (len(filled_texts(row)) == 1 or not self.profile.tally(row)[0])

    def _joined(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        """Join a record that stops in the middle of a text to the line on which it goes on."""
        held: Numbered | None = None
        for number, row in rows:
            if held and number == held[0] + 1 and (whole := self._whole(held[1], row)):
                self.done["joined-rows"].append(held[0])
                held = held[0], whole
                continue
            if held:
                yield held
            held = number, row
        if held:
            yield held

    def _whole(self, first: Row, second: Row) -> Row | None:
        if len(first) >= self.width and first[self.width - 1] != "":
            return None
        last = next(at for at in reversed(range(len(first))) if not is_blank(first[at]))
        if last in self.profile.numbers or last >= max(self.profile.typed, default=0):
            return None
        fitting, misfitting = self.profile.tally(second)
        if not misfitting and (len(second) >= self.width or len(first) + len(second) != self.width + 1):
            return None
        joint = "" if last in self.profile.smiles else " "
        whole = [*first[:last], text_at(first, last) + joint + text_at(second, 0), *second[1:]]
        for at in reversed(range(last, len(whole))):
            if len(whole) > self.width and is_blank(whole[at]):
                del whole[at]
        now_fitting, now_misfitting = self.profile.tally(whole)
        is_better = now_fitting > fitting + self.profile.tally(first)[0] or len(second) < self.width
        return (
            whole if len(whole) <= self.width and is_better and now_fitting and not now_misfitting else None
        )

    def _without_footer(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        tail: deque[Numbered] = deque()
        for row in rows:
            tail.append(row)
            if len(tail) > _LONGEST_FOOTER:
                yield tail.popleft()
        gaps = [at for at in range(1, len(tail)) if tail[at][0] > tail[at - 1][0] + 1]
        is_spaced = len(gaps) > len(tail) / 3
        while len(tail) > 1:
            is_apart = bool(gaps) and not is_spaced and len(tail) > gaps[0]
            if not self._is_footer(tail[-1][1], is_apart):
                break
            self._leave_out("footer", *tail.pop())
        yield from tail

    def _is_footer(self, row: Row, is_apart: bool) -> bool:
        texts, fitting = filled_texts(row), self.profile.tally(row)[0]
        labels = [text for text in texts if shape_of(text) == "word"]
        if labels and _SUMMARY.fullmatch(labels[0]) and self._is_summary(labels, row):
            return self.width > 1
        if fitting or not self.profile.typed or self.width == 1:
            return False
        return bool(_FOOTNOTE.match(texts[0])) or (is_apart and len(texts) == 1)

    def _is_summary(self, labels: list[str], row: Row) -> bool:
        """A word such as "Average" may also be a row's class, so it must come first and stand alone."""
        before = filled_texts(row)[: filled_texts(row).index(labels[0])]
        return not before and not Profile((), self.profile.smiles).tally(row)[0]

    def _fitted(self, number: int, row: Row) -> Row:
        """Fit a row with too many cells, of which the usual cause is a name such as 2,4-D without quotes."""
        while len(row) > self.width and is_blank(row[-1]):
            row = row[:-1]
        extra = len(row) - self.width
        if not extra:
            return row
        for at in self._text_columns(row, extra):
            mended = [
                *row[:at],
                (self.separator or " ").join(row[at : at + extra + 1]),
                *row[at + extra + 1 :],
            ]
            if not self.profile.tally(mended)[1]:
                self.done["rejoined-cell"].append(number)
                return mended
        if not self.profile.tally(row)[1] and all(
            shape_of(text) != "number" for text in filled_texts(row[self.width :])
        ):
            return row  # A remark beside the table.
        raise InputError(
            f"Row {number} of {self.name} has {len(row)} cells where the table has {self.width}, so its "
            "values cannot be matched to their columns. Put quotes around any cell that holds the separator, "
            "such as a number with a decimal comma, or choose another separator or header row."
        )

    def _text_columns(self, row: Row, extra: int) -> list[int]:
        """Return the columns that a split text might belong to, those with a locant such as 2,4- first."""
        columns = {*range(min(self.width, 40)), self.width - 1} - set(self.profile.typed)
        ending_in_words = [at for at in columns if shape_of(text_at(row, at + extra)) == "word"]
        return sorted(ending_in_words, key=lambda at: (not re.match(r"[\dN]'?[-)]", row[at + extra]), at))
