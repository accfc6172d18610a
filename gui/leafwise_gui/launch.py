"""The program's entry point. Worker processes import it too, so it imports nothing heavy."""

import multiprocessing
import sys
from collections.abc import Sequence
from pathlib import Path


def main(argv: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments and not _names_a_file(arguments[0]):
        from leafwise.cli.main import main as run_command

        return run_command(arguments)

    from leafwise_gui.application import run_window

    return run_window(Path(arguments[0]) if arguments else None)


def _names_a_file(argument: str) -> bool:
    """Any bare word is taken for a command, so that a mistyped one gets the usage and not a window."""
    path = Path(argument)
    return not argument.startswith("-") and bool(path.suffix or path.name != argument)
