import re
import shutil
import subprocess
from html.parser import HTMLParser

import docx
import openpyxl
import pytest

from leafwise.errors import Cancelled, InputError
from leafwise.progress import Progress
from leafwise.reports.document import Document, Heading, Illustration, Paragraph, Table
from leafwise.reports.saving import FORMATS, as_html, save_document
from leafwise.reports.typesetting import set_table
from leafwise.tabular import Grid
from tests.reports.awkward import LONG

EXPECTED = ["=1+1", "<b>x</b> & #y", LONG, "溶解度 $a^2$", '#set page(width: 1pt) "*run*" \\ @ref']
BRIEF = Document("Title", "", (Paragraph("Words"),), (Grid("Sheet", ["a"], [[1]]),))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.addresses = "", []
        self.feed(html)

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attrs):
        self.addresses += [value for name, value in attrs if name in ("src", "href")]


def blocks(document, kind):
    return [block for block in document.blocks if isinstance(block, kind)]


def test_word_has_real_headings_tables_and_captions(awkward_files):
    document, files = awkward_files
    word = docx.Document(files[".docx"])
    styled = [(paragraph.style.name, paragraph.text) for paragraph in word.paragraphs]
    assert [pair for pair in styled if pair[0].startswith("Heading")] == [
        (f"Heading {heading.level}", heading.text) for heading in blocks(document, Heading)
    ]
    assert len(word.tables) == len(blocks(document, Table))
    assert len(word.inline_shapes) == len(document.figures)
    numbers = [
        text.split(".")[0] for style, text in styled if style == "Caption" and text.startswith("Figure")
    ]
    assert numbers == [f"Figure {n}" for n in range(1, len(blocks(document, Illustration)) + 1)]
    assert "SEQ Table" in word.element.xml
    text = "".join(word.element.xpath("//w:t/text()"))
    assert [name for name in EXPECTED if name not in text] == []


def test_html_is_self_contained_and_escaped(awkward_files):
    document, files = awkward_files
    page = Page(files[".html"].read_text(encoding="utf-8"))
    assert [name for name in EXPECTED if name not in page.text] == []
    assert "\x07" not in page.text
    assert [address[:18] for address in page.addresses] == ["data:image/svg+xml"] * len(document.figures)


def test_the_preview_has_pixel_pictures(awkward_files):
    document = Document("", "", tuple(blocks(awkward_files[0], Illustration)[1:2]))
    assert Page(as_html(document)).addresses[0].startswith("data:image/png")


def test_pdf_figures_are_vectors(awkward_files):
    content = awkward_files[1][".pdf"].read_bytes()
    assert content.startswith(b"%PDF")
    assert not re.search(rb"/Subtype\s*/Image", content)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
def test_pdf_keeps_names_and_numbers_its_pages(awkward_files):
    text = subprocess.check_output(["pdftotext", awkward_files[1][".pdf"], "-"], encoding="utf-8")
    pages = text.count("\f")
    assert f"Page {pages} of {pages}" in text
    # Japanese needs a font that the computer may lack.
    assert [name for name in EXPECTED if name.isascii() and name not in " ".join(text.split())] == []


def test_excel_has_numbers_as_numbers_and_no_formulas(awkward_files):
    book = openpyxl.load_workbook(awkward_files[1][".xlsx"])
    assert {"Summary", "Statistics", "Predictions", "Importances", "Rules", "Settings"} <= set(
        book.sheetnames
    )
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert book["Importances"]["A2"].value == "=1+1"
    assert sum(cell.value for cell in book["Importances"]["B"][1:]) == pytest.approx(1)
    assert book["Predictions"].max_row == 1 + 2 * 90


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_old_file_survives_protection_and_cancelling(tmp_path, suffix):
    path = tmp_path / f"old{suffix}"
    path.write_text("old")
    with pytest.raises(Cancelled):
        save_document(BRIEF, path, Progress(cancelled=lambda: True))
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only or open in another program"):
        save_document(BRIEF, path)
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.docx, \.pdf"):
        save_document(BRIEF, tmp_path / "report.odt")


def test_long_text_never_squeezes_out_a_number():
    table = set_table(Grid("", ["SMILES", "Value", "Words"], [["C" * 300, -1234.5, "word " * 90]]))
    assert sum(table.widths_mm) == pytest.approx(170)
    assert table.widths_mm[1] > 12
    assert (table.numeric, table.rows[0][1]) == ([False, True, False], "−1234")
