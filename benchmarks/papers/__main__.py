"""Reproduce the papers' tables: ``python -m benchmarks.papers [TABLE ...]``."""

import argparse

from joblib import parallel_config

from benchmarks import c50
from benchmarks.common import Measure, run
from benchmarks.papers import biodegradation, blending, dt_rf
from leafwise.tabular import Grid


def on_chosen_cores(measure: Measure) -> Measure:
    def measured(options: argparse.Namespace) -> Grid:
        with parallel_config(n_jobs=options.jobs):
            return measure(options)

    return measured


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("--jobs", type=int, default=-1, help="worker processes; they change no result")
    parser.add_argument("--rscript", default="Rscript", help="the Rscript of an R that has C50")
    tables = dt_rf.TABLES | biodegradation.TABLES | blending.TABLES | c50.TABLES
    run("benchmarks/papers.md", {name: on_chosen_cores(it) for name, it in tables.items()}, parser)


if __name__ == "__main__":
    main()
