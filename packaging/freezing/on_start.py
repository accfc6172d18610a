"""Runs first in every frozen process.

PyInstaller would give matplotlib a new temporary folder each time. Every worker would then index all
the computer's fonts before its first figure, and leave the folder behind when it is ended.
"""

import os
import sys
from pathlib import Path


def _font_cache() -> Path:
    if home := os.environ.get("LEAFWISE_HOME"):
        return Path(home)
    usual = {"win32": "~/AppData/Local", "darwin": "~/Library/Caches"}.get(sys.platform, "~/.cache")
    chosen = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(chosen or os.path.expanduser(usual), "Leafwise")  # noqa: PTH111 - pathlib raises without a home.


# Workers inherit the choice.
if "--multiprocessing-fork" not in sys.argv:
    os.environ["MPLCONFIGDIR"] = str(_font_cache() / "matplotlib")
