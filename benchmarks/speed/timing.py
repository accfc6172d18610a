"""Timing a whole process, with the memory of all that it starts."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil

from benchmarks.common import ROOT

_LOOK_SECONDS = 0.5


@dataclass(frozen=True)
class Timed:
    seconds: float
    #: The peak over time of all the processes together, counting a shared page once.
    gigabytes: float
    output: str

    @property
    def answer(self) -> Any:
        return json.loads(self.output)


def timed(module: str, *arguments: object) -> Timed:
    """Run ``python -m module`` to its end."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        command = [sys.executable, "-m", module, *map(str, arguments)]
        process = subprocess.Popen(command, cwd=ROOT, stdout=output, stderr=errors)
        while process.poll() is None:
            peak = max(peak, _memory(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(_LOOK_SECONDS)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read().decode()}")
        return Timed(seconds, peak / 1e9, output.read().decode())


def _memory(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        for process in (leader, *leader.children(recursive=True)):
            usage = process.memory_full_info()
            total += getattr(usage, "pss", usage.uss)
    return total
