import errno
import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafwise import InputError, Project, Setup, load_project, predict_table, save_project
from leafwise.data.table import Column, Table
from leafwise.prediction.output import result_table
from leafwise.project.codec import Decoder, Encoder
from leafwise.project.parts import PARTS


@dataclass
class Holder:
    X: Any


@pytest.fixture
def saved(regression_project, tmp_path):
    path = tmp_path / "work.leafwise"
    save_project(regression_project, path)
    return path


def content(project):
    encoder = Encoder()
    return encoder.encode(project), [(array.dtype, array.shape, array.tobytes()) for array in encoder.arrays]


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    change(entries)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)


def test_a_reopened_project_is_whole_and_predicts_exactly_as_before(
    regression_project, classification_project, tmp_path
):
    for project in (regression_project, classification_project):
        save_project(project, tmp_path / "a.leafwise")
        opened = load_project(tmp_path / "a.leafwise")
        assert content(opened) == content(project)
        assert opened.runs[0].dataset is opened.dataset
        assert not opened.is_outdated(opened.runs[0])
        for old, new in zip(project.runs, opened.runs, strict=True):
            before, after = (result_table(predict_table(run, project.test_table)) for run in (old, new))
            assert list(before.rows) == list(after.rows)


@given(st.lists(st.tuples(st.floats(), st.text()), min_size=1, max_size=8), st.text(), st.floats())
def test_any_table_and_setup_survive_the_round_trip(tmp_path_factory, cells, name, threshold):
    numbers, texts = zip(*cells, strict=True)
    columns = (
        Column(name, "number", np.array(numbers), written={0: texts[0]}),
        Column(f"{name}2", "text", np.array(texts, object)),
    )
    project = Project(
        Table(name, columns, np.arange(len(cells))), Setup(roles={name: "ignored"}, class_threshold=threshold)
    )
    path = tmp_path_factory.getbasetemp() / "any.leafwise"
    save_project(project, path)
    assert content(load_project(path)) == content(project)


def test_unfinished_runs_are_not_saved(regression_project, tmp_path):
    save_project(
        regression_project.with_run(replace(regression_project.runs[0], pending=True)), tmp_path / "a"
    )
    assert [run.method for run in load_project(tmp_path / "a").runs] == ["random-forest"]


def test_runs_get_names_of_their_own(regression_project):
    again = regression_project.with_run(replace(regression_project.runs[0], id="new"))
    assert [run.name for run in again.runs] == ["DT-RF", "Random forest", "DT-RF (2)"]


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:900] + bytes(9) + data[909:]],
)
def test_a_truncated_or_corrupted_file_is_refused(saved, spoil):
    saved.write_bytes(spoil(saved.read_bytes()))
    with pytest.raises(InputError, match=r"work\.leafwise is damaged"):
        load_project(saved)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"part":"plan"', b'"part":"os.system"'),
        (b'"probes":[', b'"probes":["C",'),
        (b'"seed":0', b'"seed":"0"'),
        (b'"descriptor":', b'"descriptor":999'),
        (b'"method":"dt-rf"', b'"method":"x"'),
    ],
)
def test_altered_content_is_refused(saved, old, new):
    rewrite(
        saved, lambda entries: entries.update({"project.json": entries["project.json"].replace(old, new)})
    )
    with pytest.raises(InputError, match="damaged"):
        load_project(saved)


def test_a_pickle_is_never_loaded(saved):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], object))
    rewrite(saved, lambda entries: entries.update({"arrays/0.npy": pickled.getvalue()}))
    with pytest.raises(InputError, match="damaged") as refusal:
        load_project(saved)
    assert "allow_pickle" in str(refusal.value.__cause__)


def test_a_newer_format_is_named(saved):
    rewrite(
        saved, lambda entries: entries.update({"format.json": json.dumps({"format": 99, "leafwise": "7.0"})})
    )
    with pytest.raises(InputError, match=r"newer Leafwise \(7\.0\)"):
        load_project(saved)


def test_an_over_expanding_file_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.json", bytes(2**25))
    with pytest.raises(InputError, match="unpacks to far more"):
        load_project(tmp_path / "a")


def test_the_most_compressible_project_is_not_taken_for_over_expanding(tmp_path):
    zeros = np.zeros(6_000_000)
    save_project(Project(Table("t", (Column("a", "number", zeros),), zeros.astype(int))), tmp_path / "a")
    assert len(load_project(tmp_path / "a").table) == len(zeros)


def test_parts_that_multiply_by_referring_to_each_other_are_refused(monkeypatch):
    doubling = [
        {"id": number, "part": "holder", "fields": {"X": [{"same": number - 1}] * 2}}
        for number in range(1, 40)
    ]
    monkeypatch.setitem(PARTS, "holder", Holder)
    with pytest.raises(ValueError, match="too many parts"):
        Decoder(None).decode([{"id": 0, "texts": []}, *doubling])


def test_a_full_disk_leaves_the_old_file_whole(saved, classification_project, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="the disk is full"):
        save_project(classification_project, saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


def test_a_kill_during_a_save_leaves_the_old_file_whole(saved):
    script = (
        "import os, sys, leafwise as lw; project = lw.load_project(sys.argv[1]);"
        "lw.save_project(project, sys.argv[1], lw.Progress(lambda done, _: done > 0.5 and os._exit(9)))"
    )
    before = saved.read_bytes()
    assert subprocess.run([sys.executable, "-c", script, saved]).returncode == 9
    assert saved.read_bytes() == before


def test_a_read_only_file_or_folder_is_named(saved, regression_project, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    saved.chmod(0o444)
    with pytest.raises(InputError, match=r"Cannot save work\.leafwise: it is read-only"):
        save_project(regression_project, saved)
    # Permissions on a folder would not stop a test that runs as root.
    monkeypatch.setattr(type(saved), "touch", refuse)
    with pytest.raises(InputError, match="the folder is read-only"):
        save_project(regression_project, saved.with_name("other.leafwise"))
