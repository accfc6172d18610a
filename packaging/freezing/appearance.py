"""The icon, and what Windows shows under a program's Properties."""

import sys
from pathlib import Path
from typing import Any

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

COPYRIGHT = "© The Leafwise authors. MIT licence."


def icon(drawing: Path, folder: Path) -> str | None:
    """Write an SVG drawing as this system's kind of icon. On Linux, programs hold none."""
    suffix = {"win32": ".ico", "darwin": ".icns"}.get(sys.platform)
    if suffix is None:
        return None
    image = QImage(1024, 1024, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    path = folder / f"leafwise{suffix}"
    Image.frombytes("RGBA", (1024, 1024), bytes(image.constBits())).save(path)
    return str(path)


def version_information(name: str, version: str) -> Any:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, version.split(".")), 0)
    words = {
        "CompanyName": "The Leafwise authors",
        "FileDescription": "Leafwise",
        "FileVersion": version,
        "LegalCopyright": COPYRIGHT,
        "OriginalFilename": f"{name}.exe",
        "ProductName": "Leafwise",
        "ProductVersion": version,
    }
    english_unicode = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in words.items()])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers),
        [
            info.StringFileInfo([english_unicode]),
            info.VarFileInfo([info.VarStruct("Translation", [1033, 1200])]),
        ],
    )
