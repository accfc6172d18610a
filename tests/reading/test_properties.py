import csv
import io
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from leafwise.data.reading import read_pasted, table_of, with_kind
from leafwise.errors import InputError
from tests.reading.looks import contents

numbers = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(10**6), 10**6)
names = st.text("abcdefg,;\"'|é化", min_size=1, max_size=8).map("compound {}".format)
rows = st.lists(st.tuples(names, numbers, numbers | st.none()), min_size=1, max_size=8)
junk = st.lists(
    st.sampled_from(
        [*',;\t\n\n\r "#.-<>1209e', "CCO", "c1ccccc1", "na", "Mean", "SMILES", "sep=", "±", "%", "\0"]
    )
).map("".join)


@given(rows, st.sampled_from([",.", ";,", ";.", "\t.", "\t,", "|."]), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_written_table_is_read_back(rows, marks, end):
    separator, decimal = marks
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=end)
    writer.writerow(["Name", "x", "y"])
    for name, *cells in rows:
        writer.writerow([name, *("" if cell is None else repr(cell).replace(".", decimal) for cell in cells)])
    assert contents(read_pasted(text.getvalue())) == [["Name", "x", "y"], *map(list, rows)]


@given(junk | st.text())
def test_any_text_gives_a_sound_table_or_a_plain_refusal(text):
    with suppress(InputError):
        table = read_pasted(text)
        assert len({column.name for column in table.columns}) == len(table.columns) > 0
        assert {len(column.values) for column in table.columns} == {len(table)}
        assert all(0 <= row < len(table) for finding in table.findings for row in finding.rows)


@given(st.lists(numbers | st.sampled_from([">5", "n.d.", "1-3", "oil", "", "2 ± 1", "Na"]), min_size=1))
def test_a_cell_reads_alone_as_it_does_among_others(cells):
    def as_numbers(cells):
        return contents(with_kind(table_of({"x": cells}), ["x"], "number"))[1:]

    assert as_numbers(cells) == [as_numbers([cell])[0] for cell in cells]


@given(
    st.lists(numbers | junk, min_size=1), st.sampled_from(["category", "text", "smiles", "formula", "empty"])
)
def test_a_change_of_kind_can_be_taken_back(cells, kind):
    table = with_kind(table_of({"x": cells}), ["x"], "number")
    assert contents(with_kind(with_kind(table, ["x"], kind), ["x"], "number")) == contents(table)
