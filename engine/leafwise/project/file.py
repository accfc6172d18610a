"""The ``.leafwise`` file: a ZIP of JSON and ``.npy`` arrays, with no pickle."""

import json
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leafwise import __version__
from leafwise.errors import Cancelled, InputError
from leafwise.files import replacing
from leafwise.progress import SILENT, Progress
from leafwise.project.codec import Decoder, Encoder
from leafwise.project.soundness import check_project
from leafwise.project.state import Project

SUFFIX = ".leafwise"
FORMAT = 1

_MOST_BYTES = 8 * 2**30
_MOST_JSON_BYTES = 2**29
#: We deflate at level 1, which shrinks even a run of zeros less than this.
_MOST_EXPANSION = 250


def save_project(project: Project, path: str | Path, progress: Progress = SILENT) -> None:
    """Save the data and every finished run. If saving fails, an older file stays whole."""
    encoder = Encoder()
    content = encoder.encode(replace(project, runs=tuple(run for run in project.runs if not run.pending)))
    text = json.dumps(content, allow_nan=False, separators=(",", ":"))
    if (
        len(text) > _MOST_JSON_BYTES
        or len(text) + sum(array.nbytes for array in encoder.arrays) > 0.99 * _MOST_BYTES
    ):
        raise InputError("This project is too large to save. Delete some runs, and save again.")
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("format.json", json.dumps({"format": FORMAT, "leafwise": __version__}))
        archive.writestr("project.json", text)
        for number, array in enumerate(encoder.arrays):
            progress.report(number / len(encoder.arrays), "Saving")
            with archive.open(f"arrays/{number}.npy", "w", force_zip64=array.nbytes > 2**30) as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)


def load_project(path: str | Path, progress: Progress = SILENT) -> Project:
    path = Path(path)
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {str(error.strerror).lower()}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            _check_sizes(archive, path)
            _check_format(json.loads(archive.read("format.json")), path)
            return _read(archive, progress)
    except (InputError, Cancelled):
        raise
    except Exception as error:  # An altered file can trip any of the readers and checks, in any way.
        raise InputError(
            f"{path.name} is damaged, or is not a Leafwise project. "
            "Open another copy of it, or train again from the table."
        ) from error


def _check_sizes(archive: zipfile.ZipFile, path: Path) -> None:
    """zipfile never yields more than an entry's stated size, so bounding those bounds the memory."""
    entries = archive.infolist()
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise ValueError("unknown compression")
    most = min(_MOST_BYTES, 2**24 + _MOST_EXPANSION * path.stat().st_size)
    texts = sum(entry.file_size for entry in entries if entry.filename.endswith(".json"))
    if sum(entry.file_size for entry in entries) > most or texts > _MOST_JSON_BYTES:
        raise InputError(
            f"{path.name} unpacks to far more than a Leafwise project can hold, so it was not opened."
        )


def _check_format(header: dict[str, Any], path: Path) -> None:
    if header["format"] > FORMAT:
        raise InputError(
            f"{path.name} was saved by a newer Leafwise ({str(header.get('leafwise'))[:20]}). "
            "Install that version to open it."
        )
    if header["format"] != FORMAT:
        raise ValueError("unknown format")


def _read(archive: zipfile.ZipFile, progress: Progress) -> Project:
    entries = len(archive.infolist())

    @cache
    def read_array(number: int) -> NDArray[Any]:
        progress.report(number / entries, "Opening")
        with archive.open(f"arrays/{number}.npy") as entry:
            array = np.lib.format.read_array(entry, allow_pickle=False)
            # Reading to the end is what makes zipfile compare the checksum.
            if entry.read(1) or array.dtype.kind not in "fiub" or not array.dtype.isnative:
                raise ValueError("not a plain array")
        return array

    project = Decoder(read_array).decode(json.loads(archive.read("project.json")))
    if not isinstance(project, Project):
        raise ValueError("not a project")
    check_project(project)
    return project
