"""The rows below the header: leaving out those that are not data, and mending those that were broken."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from leafwise.data.reading.cells import is_blank
from leafwise.data.reading.labels import label_key
from leafwise.data.reading.profile import Profile, filled_texts, is_comment, shape_of, text_at
from leafwise.data.reading.sheet import Numbered, Row
from leafwise.errors import InputError

_LONGEST_FOOTER = 40
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|range|variance|s\.?d|sem"
    r"|std?\.? ?(dev)?|standard (deviation|error)|rmse|mae|summe|gesamt|mittelwert|moyenne|somme|promedio"
    r"|合計|合计|平均)\.?( values?| ?± ?sd| ?\(.*\))?:?",
    re.IGNORECASE,
)
#: These may also be compounds, so they count only below a row that is surely a summary.
_STATISTIC = re.compile(
    r"n|%? ?(rsd|cv|se)( ?\(?%\)?)?|q[13]|iqr|r[2²]|mode|skew\w*|kurtosis|\d\d%", re.IGNORECASE
)
_SUBTOTAL = re.compile(r"((sub)?total|mean|average|median)( of .*| ?\(.*\))?:?", re.IGNORECASE)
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
    #: Whether the first column tells the compounds apart, so that "Average" or a blank stands out in it.
    is_labelled: bool = False
    #: Row numbers in the file, by what was done.
    done: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    left_out: dict[int, str] = field(default_factory=dict)

    def rows(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        rows = self._without_footer(self._joined(self._without_asides(rows)))
        for number, row in self._without_subtotals(rows):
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
        starts, headers = [row[:2] for row in self.header_rows], list(map(filled_texts, self.header_rows))
        last, run, is_apart = 0, 0, False
        for number, row in rows:
            is_apart |= number > last + 1 and run > 1
            last, run = number, run + 1 if number == last + 1 else 1
            if row[:2] in starts and filled_texts(row) in headers:
                self._leave_out("repeated-header", number, row)
            elif is_apart and self._is_header(row):
                if self._is_retyped_header(row):
                    self._leave_out("repeated-header", number, row)
                    continue
                for other in chain([(number, row)], rows):
                    self._leave_out("second-table", *other)
            elif str(row[0]).startswith(("#", "/", "`")) and is_comment(row) and self._is_remark(row):
                self._leave_out("comment-row", number, row)
            else:
                is_apart = is_apart and len(filled_texts(row)) == 1  # A title may come before a header.
                yield number, row

    def _is_header(self, row: Row) -> bool:
        """Tell a row of names from a compound that has a remark, such as "insoluble", in place of values."""
        fitting, misfitting = self.profile.tally(row)
        texts = filled_texts(row)
        return (
            not fitting
            and (misfitting > 1 or (misfitting == 1 and len(row) < self.width))
            and len(set(texts)) == len(texts) > 1
            and all(shape_of(text) == "word" and len(text) < 40 for text in texts)
        )

    def _is_retyped_header(self, row: Row) -> bool:
        return any(
            2
            * sum(label_key(text_at(row, at)) == label_key(text_at(old, at)) != "" for at in range(len(old)))
            > len(filled_texts(old))
            for old in self.header_rows
        )

    def _without_subtotals(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        for number, row in rows:
            if self.is_labelled and _SUBTOTAL.fullmatch(str(row[0])) and not self._has_smiles(row):
                self._leave_out("subtotal", number, row)
            else:
                yield number, row

    def _has_smiles(self, row: Row) -> bool:
        return bool(Profile((), self.profile.smiles).tally(row)[0])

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
            is_after_summary = any(self._is_summary(row, _SUMMARY) for _, row in list(tail)[-8:-1])
            if not self._is_footer(tail[-1][1], is_apart, is_after_summary):
                break
            self._leave_out("footer", *tail.pop())
        yield from tail

    def _is_footer(self, row: Row, is_apart: bool, is_after_summary: bool) -> bool:
        if self.width == 1:
            return False
        if self._is_summary(row, _SUMMARY) or (is_after_summary and self._is_summary(row, _STATISTIC)):
            return True
        if is_apart and self.is_labelled and is_blank(row[0]) and not self._has_smiles(row):
            return True
        if self.profile.tally(row)[0] or not self.profile.typed:
            return False
        texts = filled_texts(row)
        return bool(_FOOTNOTE.match(texts[0])) or (is_apart and len(texts) == 1)

    def _is_summary(self, row: Row, label: re.Pattern[str]) -> bool:
        """A word such as "Average" may also be a row's class, so it must come first and stand alone."""
        return bool(label.fullmatch(filled_texts(row)[0])) and not self._has_smiles(row)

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
