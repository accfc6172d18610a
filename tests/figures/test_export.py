import io
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from openpyxl import load_workbook
from PIL import Image

from leafwise.descriptors.depiction import depict
from leafwise.errors import InputError
from leafwise.figures.accuracy import measured_figure
from leafwise.figures.export import export_all, page_size, render, save_figure
from leafwise.figures.importance import importance_figure
from leafwise.figures.marks import Drawing, Figure, Picture
from leafwise.figures.painter import paint
from leafwise.figures.tree import tree_figures
from tests.figures import awkward


@pytest.fixture(scope="module")
def figure():
    return importance_figure(awkward.project().runs[0])


def svg_texts(content):
    return [element.text for element in ElementTree.fromstring(content).iterfind(".//{*}text")]


@pytest.mark.parametrize("name", ["figure.png", "figure.TIF"])
def test_pictures_have_the_chosen_width_and_resolution(figure, tmp_path, name):
    (path,) = save_figure(figure, tmp_path / name, width_mm=127, dpi=200)
    with Image.open(path) as image:
        assert (image.format, image.mode) == ("PNG" if name.endswith("png") else "TIFF", "RGB")
        assert image.width == 1000
        assert image.height == pytest.approx(page_size(figure, 127)[1] / 25.4 * 200, abs=1)
        assert image.info["dpi"] == pytest.approx((200, 200), abs=0.1)
        assert (0, 0x72, 0xB2) in {colour for _, colour in image.getcolors(1 << 20)}


def test_an_svg_keeps_users_text_as_editable_text(figure):
    content = render(figure.reworded("Cost in $ and $ \\frac", "x\x00y", "=1+1"), "svg")
    texts = svg_texts(content)
    assert {"Cost in $ and $ \\frac", "x y", "=1+1", awkward.MATHS, awkward.MARKUP, awkward.JAPANESE} <= set(
        texts
    )
    assert awkward.LONG.replace(" ", "") in "".join(texts).replace(" ", "")
    assert b"font-family: 'Arial'" in content
    assert figure.title not in svg_texts(render(figure, "svg", titled=False))


@pytest.mark.parametrize("format", ["svg", "pdf"])
def test_the_same_figure_gives_the_same_file(figure, format):
    assert render(figure, format) == render(figure, format)


def test_a_pdf_embeds_truetype_unless_it_needs_an_east_asian_font(figure):
    assert b"/CIDFontType2" in render(Figure("R² ≤ μ"), "pdf")
    assert b"/CIDFontType2" not in render(figure, "pdf")


def test_structures_are_the_right_way_up():
    drawing = Drawing(100, 100, (Picture(0, 0, 100, 100, "CC(N)=O"),))
    page = Image.open(
        io.BytesIO(render(Figure("", drawings=(drawing,)), width_mm=108 / 72 * 25.4 + 2, dpi=72))
    )
    expected = np.asarray(Image.open(io.BytesIO(depict("CC(N)=O", 100, 100))).convert("RGBA"))[..., 3].sum(
        axis=1
    )
    ink = (255 - np.asarray(page.convert("L"))).sum(axis=1)[4:104]
    assert np.corrcoef(ink, expected)[0, 1] > max(np.corrcoef(ink[::-1], expected)[0, 1], 0.7)


def test_a_tree_continues_in_numbered_files_or_on_further_pages(tmp_path):
    pages = tree_figures(awkward.project().runs[1], width_mm=70, pages=2)
    assert [path.name for path in save_figure(pages, tmp_path / "tree.svg")] == ["tree.svg", "tree-2.svg"]
    (pdf,) = save_figure(pages, tmp_path / "tree.pdf")
    assert b"/Count 2" in pdf.read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("old.jpg", {}, "End the name in"),
        ("old.png", {"width_mm": 5}, "width must lie"),
        ("old.png", {"dpi": 0}, "resolution must lie"),
        ("old.png", {"width_mm": 1000, "dpi": 1200}, "too large"),
    ],
)
def test_a_bad_request_leaves_the_old_file_whole(tmp_path, name, options, words):
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=words):
        save_figure(measured_figure(awkward.project().runs[0]), tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_export_all_writes_every_figure_with_its_numbers(tmp_path):
    project = awkward.project(classes=True)
    run = replace(project.runs[1], name='../a/b: "c"?')
    paths = export_all(replace(project, runs=(run,)), tmp_path / "new", "svg")
    assert sorted(paths) == sorted((tmp_path / "new").iterdir())
    for words in ("each class", "The tree", "Confusion table, test set", "ROC", "Importances", "domain"):
        assert {path.suffix for path in paths if words in path.name} == {".svg", ".xlsx"}, words
    (book,) = (path for path in paths if path.name.endswith("Importances.xlsx"))
    _, *rows = load_workbook(book).active.values
    assert [row[1] for row in rows] == pytest.approx(
        sorted(filter(None, run.model.importances().values))[::-1]
    )
    with pytest.raises(InputError, match="Cannot make the folder"):
        export_all(project, book)


def test_describing_figures_loads_no_painter():
    code = "import sys, leafwise.figures.catalogue, leafwise.figures.export; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"matplotlib", "sklearn", "PySide6"} & set(loaded.split())


def test_a_structure_is_the_right_way_up():
    smiles, size = "Ic1ccccc1C(C)(C)C", (240, 180)
    page = Drawing(*size, (Picture(0, 0, *size, smiles),))
    painted = np.asarray(Image.open(io.BytesIO(paint([page], "png", 72))).convert("L")) < 200
    drawn = np.asarray(Image.open(io.BytesIO(depict(smiles, *size))).getchannel("A")) > 60
    assert (painted & drawn).sum() > 0.8 * painted.sum() > (painted & drawn[::-1]).sum()
