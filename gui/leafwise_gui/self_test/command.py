"""Runs the checks, and prints a line for each. Exits 1 if any fails."""

import argparse
import os
import platform
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from leafwise import __version__
from leafwise.errors import InputError
from leafwise.workers import WorkerPool
from leafwise_gui.self_test.expected import Mismatch


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="leafwise self-test", description="Check this installation.")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the files that it makes here")
    kept = parser.parse_args(argv).keep
    try:
        if kept:
            kept.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"cannot make {kept}: {error.strerror}")
    print(f"Leafwise {__version__} on {platform.platform()}", flush=True)
    with (
        TemporaryDirectory(prefix="leafwise-", ignore_cleanup_errors=True) as scratch,
        _home_in(scratch),
        closing(WorkerPool(2)) as pool,
        pool.active(),
    ):
        pool.start()
        try:
            outcomes = [_attempt(title, check) for title, check in _checks(kept or Path(scratch))]
        except KeyboardInterrupt:
            return 130
    failed = outcomes.count(False)
    print(f"{failed} of {len(outcomes)} checks failed." if failed else f"All {len(outcomes)} checks passed.")
    return int(failed > 0)


def _checks(folder: Path) -> Iterator[tuple[str, Callable[[], str]]]:
    from leafwise_gui.self_test.checks import Checks

    checks = Checks(folder)

    def pages() -> str:
        from leafwise_gui.self_test.pages import show_pages

        return show_pages(checks.project, folder)

    yield "Reading CSV and Excel", checks.reading
    yield "Descriptors", checks.descriptors
    yield "Worker processes", checks.workers
    yield "Regression", checks.regression
    yield "Classification", checks.classification
    yield "Saving and reopening", checks.reopening
    yield "Figures", checks.figures
    yield "Reports", checks.reports
    yield "The window", pages


def _attempt(title: str, check: Callable[[], str]) -> bool:
    try:
        passed, words = True, check()
    except (Mismatch, InputError) as error:
        passed, words = False, str(error)
    except Exception:
        passed, words = False, traceback.format_exc()
    print(f"{'passed' if passed else 'FAILED'}  {title}: {words}", flush=True)
    return passed


@contextmanager
def _home_in(folder: str) -> Iterator[None]:
    """Keep the test's window away from the user's preferences and recovery files."""
    usual = os.environ.get("LEAFWISE_HOME")
    os.environ["LEAFWISE_HOME"] = folder
    try:
        yield
    finally:
        if usual is None:
            del os.environ["LEAFWISE_HOME"]
        else:
            os.environ["LEAFWISE_HOME"] = usual
