"""What PyInstaller misses, and what it finds that Leafwise never uses. The self-test guards both."""

import re
import subprocess
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import copy_metadata

from freezing import Entry

#: pyqtgraph imports these by name.
HIDDEN_MODULES = ["PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"]
#: Libraries import these only where they are installed, or for features that Leafwise does not call.
UNUSED_MODULES = [
    *("pandas", "IPython", "pytest", "setuptools", "pkg_resources", "distutils", "tkinter", "sqlite3"),
    *("ssl", "_ssl", "_hashlib", "readline", "curses", "matplotlib.pyplot"),
    *("PIL._avif", "PIL._webp", "PIL._imagingtk", "PIL._imagingcms", "PIL._imagingft", "PIL.ImageQt"),
    *("lxml.objectify", "lxml.isoschematron", "rdkit.sping"),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Test", "UiTools", "DBus", "PrintSupport")),
]

_UNUSED_FILES = re.compile(
    r"""PySide6/(Qt/)?translations/
      | PySide6/opengl32sw
      | matplotlib/mpl-data/(images|sample_data|plot_directive|fonts/afm|fonts/ttf/(STIX|cm|DejaVuSerif))
      | sklearn/datasets/
      | pyqtgraph/(colors/maps|icons/peegee)/
      | .*\.(pyx|pxd|pxi|pyi|tp|c|cpp|h|lib|build)$
      | .*\.dist-info/(?!METADATA)
    """,
    re.VERBOSE,
)
_QT_PLUGIN = re.compile(r"PySide6/(Qt/)?plugins/")
_USED_PLUGINS = re.compile(
    r"""/platforms/(lib)?q(windows|cocoa|xcb|offscreen)\.
      | /(imageformats|iconengines)/(lib)?q(svg|svgicon|jpeg|ico)\.
      | /styles/
      | /platforminputcontexts/lib(compose|ibus)
      | /platformthemes/libqxdgdesktopportal
    """,
    re.VERBOSE,
)
#: Libraries that come with the system. Our copy of one would be older, or under Wine a stand-in.
_OF_THE_SYSTEM = re.compile(
    r"icuuc|bcryptprimitives|ucrtbase|api-ms-win-"
    if sys.platform == "win32"
    else r"lib(stdc\+\+|gcc_s|glib-2\.0|gthread-2\.0|dbus-1|fontconfig|freetype"
    r"|X11|X11-xcb|xkbcommon|xkbcommon-x11|z|zstd)\.so",
    re.IGNORECASE,
)
#: The rest of what Windows 10 supplies and the libraries ask for.
_OF_WINDOWS = """
    advapi32 authz bcrypt combase comctl32 comdlg32 crypt32 d2d1 d3d9 d3d11 d3d12 dbghelp dwmapi dwrite dxgi
    gdi32 imm32 iphlpapi kernel32 mpr msimg32 msvcrt netapi32 ntdll ole32 oleaut32 pdh powrprof psapi
    rpcrt4 secur32 setupapi shell32 shlwapi uiautomationcore user32 userenv uxtheme version
    winmm ws2_32 wtsapi32
"""


def version_records() -> list[tuple[str, str]]:
    """Every run records these libraries' versions."""
    return [record for name in ("rdkit", "scikit-learn", "numpy", "scipy") for record in copy_metadata(name)]


def prune(
    scripts: list[Entry], binaries: list[Entry], datas: list[Entry]
) -> tuple[list[Entry], list[Entry], list[Entry]]:
    binaries, datas = list(filter(_is_used, binaries)), list(filter(_is_used, datas))
    if sys.platform != "darwin":
        binaries = _without_orphans(binaries)
        kept = {name for name, _, _ in binaries}
        datas = [entry for entry in datas if entry[2] != "SYMLINK" or entry[1] in kept]
    # on_start.py takes the place of PyInstaller's hook for matplotlib.
    return [entry for entry in scripts if entry[0] != "pyi_rth_mplconfig"], binaries, datas


def _is_used(entry: Entry) -> bool:
    path = Path(entry[0])
    if _QT_PLUGIN.match(path.as_posix()):
        return bool(_USED_PLUGINS.search(path.as_posix()))
    return not (_UNUSED_FILES.match(path.as_posix()) or _OF_THE_SYSTEM.match(path.name))


def _without_orphans(binaries: list[Entry]) -> list[Entry]:
    """Keep Python, its extensions, Qt's plugins and the libraries that those load."""
    by_name: dict[str, list[Entry]] = {}
    for entry in binaries:
        by_name.setdefault(Path(entry[0]).name.lower(), []).append(entry)
    waiting = [
        (name, source, kind)
        for name, source, kind in binaries
        if kind == "EXTENSION" or re.match(r"(lib)?python3|.*plugins", name)
    ]
    reached, absent = set(waiting), set()
    while waiting:
        for name in _needs(waiting.pop()[1]):
            if name not in by_name:
                absent.add(name)
            waiting += (new := [entry for entry in by_name.get(name, ()) if entry not in reached])
            reached.update(new)
    if sys.platform == "win32":
        _check_windows_has(absent)
    return [entry for entry in binaries if entry in reached]


def _needs(library: str) -> list[str]:
    """Return the libraries that this one names itself, in lower case."""
    if sys.platform == "win32":
        return [name.lower() for name, _ in get_imports(library)]
    headers = subprocess.check_output(["objdump", "--private-headers", library], text=True)
    return re.findall(r"needed +(\S+)", headers.lower())


def _check_windows_has(names: set[str]) -> None:
    """Wine has libraries that Windows lacks, such as Visual C++'s, so the self-test would not miss them."""
    known = {f"{name}.dll" for name in _OF_WINDOWS.split()}
    if unknown := sorted(name for name in names - known if not _OF_THE_SYSTEM.match(name)):
        raise SystemExit(f"Neither shipped nor known to be part of Windows: {', '.join(unknown)}")
