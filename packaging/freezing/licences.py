"""The licence of everything that ships, gathered into one folder of the bundle."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from freezing import Entry

_LICENCE = re.compile(r"licen[cs]e|copying|notice|\.cyclonedx\.json", re.IGNORECASE)
#: Qt's wheels hold no licence text, so packaging/licences does.
_QT = ("pyside6", "shiboken6")


def collect(root: Path, shipped: list[Entry]) -> list[Entry]:
    """Return the entries of the folder ``licences``. Fail if a library has no licence to ship."""
    files = {path.name: path for path in (root / "packaging/licences").iterdir()}
    files["Leafwise.txt"] = root / "LICENSE"
    files |= {f"example data/{path.name}": path for path in root.glob("resources/*/examples/LICENSE*")}
    files[f"Python {platform.python_version()}/LICENSE.txt"] = _of_python()
    files |= dict(_of_wheels(shipped))
    sources = {Path(source) for _, source, kind in shipped if kind in ("BINARY", "EXTENSION")}
    files |= dict(_of_conda_packages(sources)) | dict(_of_debian_packages(sources))
    return [(str(Path("licences", name)), str(path), "DATA") for name, path in sorted(files.items())]


def _of_python() -> Path:
    folders = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    return next(path for folder in folders for path in folder.glob("LICENSE*.txt"))


def _of_wheels(shipped: list[Entry]) -> Iterator[tuple[str, Path]]:
    owners = packages_distributions()
    packages = {re.split(r"[./\\]", name)[0] for name, _, _ in shipped} | {"PyInstaller"}
    for name in sorted({name for package in packages for name in owners.get(package, ())} - {"leafwise"}):
        library = distribution(name)
        paths = [
            path for path in library.files or () if _LICENCE.search(path.name) and ".py" not in path.suffixes
        ]
        paths = [path for path in paths if ".dist-info" in path.parts[0] or "fonts" in path.parts]
        if not paths and not name.lower().startswith(_QT):
            raise SystemExit(f"{name} has no licence file to ship.")
        for path in paths:
            # Flat names keep within Windows' limit on the length of a path.
            flat = "-".join(part for part in path.parts[1:][-3:] if part != "licenses")
            yield f"{name} {library.version}/{flat}", Path(str(path.locate()))


def _of_conda_packages(sources: set[Path]) -> Iterator[tuple[str, Path]]:
    """These are what conda-forge's Python is linked with, such as zlib and the Visual C++ runtime."""
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_text(encoding="utf-8"))
        if package["name"] != "python" and sources & {Path(sys.base_prefix, it) for it in package["files"]}:
            for path in Path(package["extracted_package_dir"]).resolve().glob("info/licenses/*"):
                yield f"{package['name']} {package['version']}/{path.name}", path


def _of_debian_packages(sources: set[Path]) -> Iterator[tuple[str, Path]]:
    """These are the small libraries that Qt and Python need, and that a desktop may not have."""
    names = [f"*/{path.resolve().name}" for path in sources if re.match(r"(/usr)?/lib/\w+-linux", str(path))]
    if names and shutil.which("dpkg-query"):
        owners = subprocess.check_output(["dpkg-query", "--search", *names], text=True)
        for package in set(re.findall(r"^[^:\s]+", owners, re.MULTILINE)):
            yield f"{package}/copyright", Path("/usr/share/doc", package, "copyright")
