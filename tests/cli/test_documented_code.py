import re
from pathlib import Path

from tests.samples import compounds, some, write_csv

DOCS = Path(__file__).parents[2] / "docs"


def test_the_library_page_runs_as_written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "solubility.csv", some(compounds(), slice(40)))
    for block in re.findall(r"```python\n(.*?)```", (DOCS / "library.md").read_text("utf-8"), re.S):
        exec(block, {})
    assert 0 < float(capsys.readouterr().out.split()[0]) < 1
    assert (tmp_path / "report.html").exists()


def test_links_between_pages_lead_somewhere():
    pages = [DOCS.parent / "README.md", *DOCS.rglob("*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
