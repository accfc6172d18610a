"""The program's entry point. Worker processes import it too, so it imports nothing heavy."""

import io
import multiprocessing
import sys
from collections.abc import Sequence
from pathlib import Path


def main(argv: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    _prepare_streams()
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments[:1] == ["self-test"]:  # It draws the window, which the engine's commands never do.
        from leafwise_gui.self_test.command import main as run_self_test

        return run_self_test(arguments[1:])
    if arguments and not _names_a_file(arguments[0]):
        from leafwise.cli.main import main as run_command

        return run_command(arguments)

    from leafwise_gui.application import run_window

    return run_window(Path(arguments[0]) if arguments else None)


def _prepare_streams() -> None:
    """On Windows a windowed program has no standard streams, and a redirected one has a narrow code page."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _names_a_file(argument: str) -> bool:
    """Any bare word is taken for a command, so that a mistyped one gets the usage and not a window."""
    path = Path(argument)
    return not argument.startswith("-") and bool(path.suffix or path.name != argument)
