# Freezes Leafwise into one folder on Windows and Linux, and into Leafwise.app on macOS:
#   pyinstaller pyinstaller.spec
import runpy
import sys
from pathlib import Path

root = Path(SPECPATH)
sys.path.insert(0, str(root / "packaging"))

from freezing import appearance, licences, pruning

scratch = Path(workpath)
version = runpy.run_path(str(root / "engine/leafwise/__init__.py"))["__version__"]
sources = [root / name for name in ("engine", "gui", "resources")]
resources = root / "resources/leafwise_resources"

# Much of Leafwise is imported by name when first needed, where PyInstaller cannot see it.
modules = [
    ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__")
    for source in sources
    for path in sorted(source.rglob("*.py"))
    if path.stem != "__main__"
]
data = [
    (str(path), str(path.parent.relative_to(resources.parent)))
    for path in sorted(resources.rglob("*"))
    if path.is_file() and path.suffix not in (".py", ".pyc")
]

found = Analysis(
    [str(root / "main.py")],
    pathex=[str(source) for source in sources],
    datas=[*data, (str(root / "docs"), "leafwise_resources/help"), *pruning.version_records()],
    hiddenimports=[*modules, *pruning.HIDDEN_MODULES],
    excludes=pruning.UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    runtime_hooks=[str(root / "packaging/freezing/on_start.py")],
    # python-docx opens parts/../templates, so its folders must exist.
    module_collection_mode={"docx": "pyz+py"},
    # Each of Windows' two programs would carry its own 22 MB archive of the same modules.
    noarchive=sys.platform == "win32",
)
scripts, binaries, datas = pruning.prune(found.scripts, found.binaries, found.datas)
datas += licences.collect(root, [*found.pure, *datas, *binaries])
archive = PYZ(found.pure)
icon = appearance.icon(resources / "icons/leafwise.svg", scratch)


def program(name, console):
    details = appearance.version_information(name, version) if sys.platform == "win32" else None
    return EXE(
        archive, scripts, name=name, console=console, icon=icon, version=details, exclude_binaries=True, upx=False
    )


if sys.platform == "win32":
    # A Windows program either has a console or has none, and file names ignore case.
    programs = [program("Leafwise", console=False), program("leafwise-cli", console=True)]
else:
    programs = [program("leafwise", console=sys.platform != "darwin")]
folder = COLLECT(*programs, binaries, datas, name="Leafwise", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Leafwise.app",
        icon=icon,
        version=version,
        bundle_identifier="org.leafwise.Leafwise",
        info_plist={"NSHighResolutionCapable": True, "NSHumanReadableCopyright": appearance.COPYRIGHT},
    )
