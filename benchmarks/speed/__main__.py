"""Times each job beside its baseline, in one run. Leave the computer idle meanwhile."""

import argparse

from benchmarks.common import run
from benchmarks.speed import pieces, training, whole
from benchmarks.speed.jobs import JOBS

TABLES = {
    "training": training.training,
    "forest": training.forest,
    "pieces": pieces.pieces,
    "predicting": pieces.predicting,
    "whole": whole.whole,
    "window": whole.window,
    "dask": training.dask,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--job", action="append", choices=JOBS, help="only this row of the training table")
    run("benchmarks/speed.md", TABLES, parser)
