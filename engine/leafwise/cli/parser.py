"""The commands and their options. Nothing heavy is imported until a command runs."""

import argparse
import pkgutil
from pathlib import Path
from typing import NoReturn

from leafwise import __version__
from leafwise.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="leafwise",
        description="Validated, readable structure-property models. “leafwise [FILE]” opens the window.",
        epilog="“leafwise self-test” checks the installation.",
    )
    parser.add_argument("--version", action="version", version=f"Leafwise {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, function, summary, add_options in (
        ("methods", "inspecting:methods", "list the methods and their settings", _json),
        ("inspect", "inspecting:inspect", "show how a file is understood", _inspect),
        ("train", "training:train_models", "train and validate models, and save a project", _train),
        ("predict", "predicting:predict", "predict every row of a file", _predict),
        ("report", "reporting:report", "write a report", _report),
        ("figures", "reporting:figures", "write every figure and its numbers to a folder", _figures),
        ("rules", "reporting:rules", "print a tree as if-then rules", _rules),
        ("explain", "predicting:explain", "predict one compound, and say why", _explain),
        ("screen", "predicting:screen", "rank a library, or generated compositions", _screen),
        ("analyse", "revising:analyse", "add held-out importance or Y-scrambling to a run", _analyse),
        ("steer", "revising:steer", "prune or split a tree by hand, as a new run", _steer),
    ):
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        command.set_defaults(command=_deferred(function), always_parallel=name in ("train", "analyse"))
        add_options(command)
        command.add_argument(
            "--jobs", type=_count, metavar="N", help="processes to use (default: by cores and memory)"
        )
    return parser


def _deferred(function: str) -> object:
    return lambda *arguments: pkgutil.resolve_name(f"leafwise.cli.{function}")(*arguments)


def _count(text: str) -> int | None:
    """Read a number of processes. As in scikit-learn, -1 is all of them."""
    if text != "-1" and not (text.isdecimal() and 1 <= int(text) <= 60):
        raise argparse.ArgumentTypeError("give a whole number from 1 to 60")
    return None if text == "-1" else int(text)


def _json(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON")


def _reading(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("reading the file (guessed unless given)")
    group.add_argument("--sheet", metavar="NAME")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8, cp1252 or shift-jis")
    group.add_argument("--header-row", type=int, metavar="N", help="counted from 1; 0 for no header")
    group.add_argument("--separator", metavar="CHARACTER", help="or “tab”")
    group.add_argument("--compounds-in", choices=("rows", "columns"), help="how the table is laid out")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")


def _project(command: argparse.ArgumentParser) -> None:
    command.add_argument("project", type=Path, metavar="PROJECT")
    command.add_argument(
        "--method", metavar="KEY", help="a method's key or a run's name (default: the best run with a tree)"
    )


def _mapping(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--map", action="append", default=[], metavar="MODEL_NAME=FILE_NAME", help="a renamed column"
    )
    command.add_argument(
        "--threshold", type=float, metavar="P", help="call the positive class from this probability"
    )
    _reading(command)


def _inspect(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE")
    command.add_argument("--target", metavar="COLUMN", help="the endpoint (default: guessed)")
    command.add_argument("--out", type=Path, metavar="CLEAN.csv", help="write the table as understood")
    command.add_argument(
        "--statistics", action="store_true", help="rank the descriptors, with their statistics"
    )
    _json(command)
    _reading(command)


def _train(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE")
    command.add_argument("--target", required=True, metavar="COLUMN", help="the endpoint")
    command.add_argument("--out", required=True, type=Path, metavar="PROJECT.leafwise")
    command.add_argument(
        "--method", action="append", metavar="KEY", help="see “leafwise methods”; may be repeated"
    )
    command.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="for every method that has the setting, or KEY.NAME=VALUE for one",
    )
    command.add_argument("--seed", type=int, default=0, metavar="N")
    _json(command)

    data = command.add_argument_group("data")
    data.add_argument("--task", choices=("regression", "classification"))
    data.add_argument("--positive", metavar="LABEL", help="the positive class")
    for flag, meaning in (
        ("--smiles", "compute descriptors from these SMILES"),
        ("--formula", "compute descriptors from these formulas"),
        ("--ignore", "leave a column out"),
        ("--include", "use a column that the checks set aside"),
        ("--category", "use a column of codes as categories"),
    ):
        data.add_argument(flag, action="append", default=[], metavar="COLUMN", help=meaning)
    data.add_argument(
        "--source",
        choices=("own", "both", "structures"),
        help="which descriptors to use, where the table has its own",
    )
    data.add_argument(
        "--descriptors", choices=("interpretable", "all", "mesogen", "dye"), default="interpretable"
    )
    data.add_argument("--strip-salts", action="store_true", help="remove counter-ions and solvents")
    data.add_argument(
        "--censored", choices=("bound", "missing"), default="bound", help="what >100 stands for"
    )
    data.add_argument("--keep-codes", action="store_true", help="keep -999 and similar as numbers")
    data.add_argument(
        "--filter", action="append", default=[], metavar="RULE", help="keep rows, such as “Tc>0”"
    )
    data.add_argument(
        "--exclude",
        action="append",
        default=[],
        type=int,
        metavar="ROW",
        help="a row of the file to leave out",
    )
    data.add_argument("--log", action="store_true", help="model the endpoint's logarithm")
    data.add_argument("--cut", type=float, metavar="VALUE", help="cut the endpoint into two classes")

    checking = command.add_argument_group("validation")
    checking.add_argument(
        "--validation",
        default="kfold:5",
        metavar="PLAN",
        help="kfold:K, kfold:KxREPEATS, loo, holdout:SHARE or none (default: kfold:5)",
    )
    together = checking.add_mutually_exclusive_group()
    together.add_argument("--no-grouping", action="store_true", help="plain random folds")
    together.add_argument("--scaffold", action="store_true", help="keep each scaffold in one fold")
    together.add_argument("--group-by", metavar="COLUMN", help="keep each value of a column in one fold")
    checking.add_argument("--test", type=Path, metavar="FILE", help="an external test set")
    checking.add_argument(
        "--test-sheet", metavar="NAME", help="the sheet of the test set, in --test or in FILE"
    )
    checking.add_argument("--split", default="", metavar="COLUMN", help="a column that marks the test rows")
    _reading(command)


def _predict(command: argparse.ArgumentParser) -> None:
    _project(command)
    command.add_argument("file", type=Path, metavar="FILE")
    command.add_argument("--out", required=True, type=Path, metavar="RESULT.csv|.xlsx")
    _json(command)
    _mapping(command)


def _report(command: argparse.ArgumentParser) -> None:
    _project(command)
    command.add_argument("--out", required=True, type=Path, metavar="REPORT.docx|.pdf|.html|.xlsx")
    command.add_argument(
        "--section", action="append", metavar="NAME", help="only this section; may be repeated"
    )
    command.add_argument("--qmrf", action="store_true", help="write the QMRF draft")


def _figures(command: argparse.ArgumentParser) -> None:
    command.add_argument("project", type=Path, metavar="PROJECT")
    command.add_argument("--out", required=True, type=Path, metavar="FOLDER")
    command.add_argument("--format", choices=("png", "tiff", "svg", "pdf"), default="png")
    command.add_argument("--dpi", type=int, choices=(150, 300, 600), default=300)


def _rules(command: argparse.ArgumentParser) -> None:
    _project(command)
    command.add_argument("--tree", type=int, metavar="N", help="a member of an ensemble, counted from 1")
    command.add_argument("--out", type=Path, metavar="RULES.csv|.xlsx")


def _explain(command: argparse.ArgumentParser) -> None:
    _project(command)
    command.add_argument("compound", metavar="COMPOUND", help="a SMILES or formula or, with --row, a file")
    command.add_argument("--row", type=int, metavar="N", help="the row of the file")
    command.add_argument("--out", type=Path, metavar="REPORT.docx|.pdf|.html", help="write a one-page report")
    _mapping(command)


def _screen(command: argparse.ArgumentParser) -> None:
    _project(command)
    command.add_argument(
        "--library", type=Path, metavar="FILE", help="the candidates (default: generated compositions)"
    )
    command.add_argument("--out", required=True, type=Path, metavar="RESULT.csv|.xlsx")
    command.add_argument("--range", nargs=2, type=float, metavar=("LOW", "HIGH"), help="the wanted values")
    command.add_argument("--lowest-first", action="store_true")
    command.add_argument("--in-domain", action="store_true", help="only candidates inside the domain")
    generated = command.add_argument_group("generated compositions")
    generated.add_argument(
        "--elements", nargs="+", metavar="SYMBOL", help="default: those of the training set"
    )
    generated.add_argument("--require", nargs="+", default=[], metavar="SYMBOL")
    generated.add_argument(
        "--kinds", nargs=2, type=int, default=(4, 6), metavar=("LEAST", "MOST"), help="different elements"
    )
    generated.add_argument("--atoms", nargs=2, type=int, default=(6, 10), metavar=("LEAST", "MOST"))
    generated.add_argument("--count", type=int, default=10_000, metavar="N")
    generated.add_argument("--seed", type=int, default=0, metavar="N")
    _mapping(command)


def _analyse(command: argparse.ArgumentParser) -> None:
    _project(command)
    command.add_argument(
        "--importance", action="store_true", help="permutation importance on held-out compounds"
    )
    command.add_argument("--scramble", type=int, metavar="ROUNDS", help="Y-scrambling")
    command.add_argument("--dependence", metavar="DESCRIPTOR", help="print which way a descriptor acts")
    command.add_argument("--leaf", type=int, metavar="N", help="with --dependence: within this leaf")


def _steer(command: argparse.ArgumentParser) -> None:
    _project(command)
    action = command.add_mutually_exclusive_group(required=True)
    action.add_argument(
        "--prune",
        type=int,
        nargs="+",
        metavar="LEAF",
        help="undo the split above a leaf, or the one that parts several",
    )
    action.add_argument("--split", type=int, metavar="LEAF", help="list the candidates for splitting a leaf")
    command.add_argument("--on", metavar="DESCRIPTOR", help="with --split: make the split")
