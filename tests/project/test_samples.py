"""Projects that released versions saved must open whole, and predict as they did."""

import json
import re
import zipfile

import pytest

import leafwise as lw
from leafwise.project.file import FORMAT
from leafwise.project.parts import PARTS
from tests.project.make_samples import FOLDER, outcome


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.leafwise")), ids=lambda path: path.stem)
def test_a_released_project_predicts_as_it_did(path):
    project = lw.load_project(path)
    found, expected = outcome(project), json.loads(path.with_suffix(".json").read_text("utf-8"))
    assert list(found) == list(expected)
    for name in expected:
        assert found[name] == pytest.approx(expected[name], abs=1e-6, nan_ok=True), name


def test_the_samples_of_the_present_format_hold_every_part():
    held = set()
    for path in FOLDER.glob(f"format-{FORMAT}-*.leafwise"):
        with zipfile.ZipFile(path) as archive:
            held |= set(re.findall(r'"part": ?"([^"]+)"', archive.read("project.json").decode()))
    assert held == set(PARTS)
