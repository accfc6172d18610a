"""Runs one command. A fault in the input ends with one plain message and exit status 2."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import closing

from leafwise.cli.parser import build_parser
from leafwise.cli.terminal import progress_line
from leafwise.errors import Cancelled, InputError
from leafwise.workers import WorkerPool


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = build_parser().parse_args(argv)
        with progress_line() as progress, closing(WorkerPool(options.jobs)) as pool:
            if options.jobs == 1:
                options.command(options, progress)
            else:
                if options.always_parallel:
                    pool.start()  # The workers import their libraries while the file is read.
                with pool.active():
                    options.command(options, progress)
        sys.stdout.flush()
    except InputError as error:
        print(f"leafwise: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("leafwise: The memory ran out. Close other programs, or use fewer --jobs.", file=sys.stderr)
        return 1
    except (KeyboardInterrupt, Cancelled):
        print("leafwise: Cancelled.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
