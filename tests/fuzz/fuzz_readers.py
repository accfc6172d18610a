"""Feed one reader damaged files: ``python -m tests.fuzz.fuzz_readers csv 600``. Needs Linux or macOS.

A reader must give a sound result or a plain refusal, within limits on time and memory. It runs in a child
process, so that a crash is a finding like any other. One input is kept for each kind of fault.
"""

import argparse
import io
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
import zipfile
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path

from openpyxl import Workbook
from rdkit import Chem

from leafwise import Setup, build_dataset, load_project, predict_table, save_project
from leafwise.data.reading import clean_grid, preview, read_table, sheet, with_kind
from leafwise.data.table import ReadOptions
from leafwise.descriptors.composition import describe_formulas
from leafwise.descriptors.computing import describe_smiles
from leafwise.errors import InputError
from tests.samples import trained_project

MOST_SECONDS = 5
MOST_MEMORY = 3 * 2**30
ROWS = [
    ["Table 1"],
    ["Name", "SMILES", "Formula", "Relation", "IC50 (nM)", "logP", "Class"],
    ["", "", "", "", "nM", "-", ""],
    ["ethanol", "CCO", "C2H6O", "=", 12.5, -0.31, "Active"],
    ["benzene", "c1ccccc1", "C6H6", ">", "1,000", "2.1 ± 0.1", "active"],
    ["2,4-D", "OC(=O)COc1ccc(Cl)cc1Cl", "C8H6Cl2O3", "=", "3 µM", "n.d.", "inactive"],
    ["acetic acid", "CC(=O)O", "C2H4O2", "<", "5-7", -0.17, "inactive"],
    *([f"no. {n}", "C" * n + "N", f"C{n}H9N", "=", n * 3.5, n % 4 / 3, "active"] for n in range(1, 9)),
    ["Mean", "", "", "", 250, 0.5, ""],
]
PIECES = [
    *(bytes([byte]) for byte in b",;\t|\n\r\"'#.-<>()[]/%*= 019eCc\0\xff"),
    *(text.encode() for text in ("−", "±", "×10⁻³", "\ufeff", "$$$$\n", "M  END\n", "sep=", "inf", "1e308")),
    *(b"9" * length for length in (3, 6, 10, 400)),
]


def delimited():
    return ["\n".join(mark.join(map(str, row)) for row in ROWS).encode() for mark in ",;\t "]


def smi():
    return ["\n".join(f"{row[1]}{mark}{row[0]}" for row in ROWS[3:7]).encode() for mark in " \t"]


def sdf():
    molecules = [Chem.MolFromSmiles(row[1]) for row in ROWS[3:7]]
    writers = (Chem.MolToMolBlock, Chem.MolToV3KMolBlock)
    return ["".join(f"{write(it)}> <logP>\n1.5\n\n$$$$\n" for it in molecules).encode() for write in writers]


def xlsx():
    book, data = Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.active.merge_cells("G4:G5")
    book.save(data)
    return [data.getvalue()]


def ods():
    cell = (
        '<table:table-cell table:number-columns-repeated="1" office:value-type="string"><text:p>{}</text:p>'
    )
    rows = "".join(
        '<table:table-row table:number-rows-repeated="1">'
        + "".join(cell.format(str(it).strip("<>")) + "</table:table-cell>" for it in row)
        + "</table:table-row>"
        for row in ROWS
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:spreadsheet><table:table table:name="S">{rows}</table:table>'
        "</office:spreadsheet>",
    }
    return [packed(parts)]


def formulas():
    return ["La1.85Sr0.15CuO4\nK4[Fe(CN)6]·3H2O\nNi1/3Mn2/3O2\nCuSO4.5H2O\nH₂O½\nPdD0,8".encode()]


def projects():
    path = Path(tempfile.mkdtemp()) / "seed.leafwise"
    seeds = []
    for classes in (False, True):
        save_project(trained_project(classes), path)
        seeds.append(path.read_bytes())
    return seeds


#: No library of ours writes .xls, so its seeds come from --sample.
SEEDS = {"csv": delimited, "smi": smi, "sdf": sdf, "xlsx": xlsx, "ods": ods, "xls": list}
SEEDS |= {"formula": formulas, "leafwise": projects}


def packed(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def damaged(data, rng):
    """Damage the bytes or, in an archive, mostly one of its parts, so as to get past the checksum."""
    if data.startswith(b"PK") and rng.random() < 0.9:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        wanted = "sheet|content|workbook|Strings|styles|" + rng.choice(["project", "arrays"])
        name = rng.choice([name for name in parts if re.search(wanted, name)])
        return packed(parts | {name: damaged(parts[name], rng)})
    data, keeps_length = bytearray(data), data.startswith((b"\xd0\xcf", b"\x93NUMPY"))
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        at = rng.randrange(len(data) + 1)
        end, way = at + rng.choice([0, 1, 1, 5, 60]), rng.random()
        if keeps_length or way < 0.05:
            data[at : at + 1] = rng.randbytes(1)
        elif way < 0.3 and (numbers := list(re.finditer(rb"\d+", bytes(data)))):
            data[slice(*rng.choice(numbers).span())] = b"%d" % rng.randrange(10 ** rng.randrange(1, 11))
        elif way < 0.75:
            data[at:end] = rng.choice(PIECES)
        elif way < 0.97:
            data[at:end] = data[at:end] * rng.choice([0, 0, 2, 300])
        else:
            del data[at:]
    return bytes(data)


def check_table(path, rng):
    options = ReadOptions()
    if rng.random() < 0.2:
        options = ReadOptions(
            None, rng.choice([None, 0, 1, 2, 8]), rng.choice([None, ",", " "]), None, rng.choice(".,")
        )
        preview(path, options)
    table = read_table(path, options)
    names = [column.name for column in table.columns]
    assert len(set(names)) == len(names) > 0
    assert len(clean_grid(table).rows) == len(table) > 0
    for finding in table.findings:
        assert set(finding.columns) <= set(names) and all(0 <= row < len(table) for row in finding.rows)
    with_kind(table, names, rng.choice(["number", "category", "smiles", "formula"]))
    for column in table.columns:
        if column.kind == "smiles":
            describe_smiles(list(column.values), rng.choice(["interpretable", "mesogen"]), rng.random() < 0.5)
    build_dataset(table, Setup())


def check_formulas(path, rng):
    batch = describe_formulas(path.read_text("utf-8", "replace").splitlines())
    assert ((batch.X.data >= 0) & (batch.X.data < 300)).all()


def check_project(path, rng):
    project = load_project(path)
    for run in project.runs:
        predict_table(run, project.test_table or project.table)


CHECKS = {".formula": check_formulas, ".leafwise": check_project}


def attempt(path, seed):
    """Return the fault, if any, and the processor time taken. Past the limit, the signal ends the process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    # A table within the real limits may rightly take longer than that.
    sheet.MOST_ROWS, sheet.MOST_COLUMNS = 2000, 300
    start, fault = time.process_time(), ""
    try:
        with suppress(InputError):
            CHECKS.get(path.suffix, check_table)(path, random.Random(seed))
    except Exception as error:
        fault = type(error).__name__ + traceback.format_tb(error.__traceback__)[-1]
    return fault, time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=SEEDS)
    parser.add_argument("seconds", type=float, help="of processor time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=Path, action="append", default=[], help="a file to start from")
    arguments = parser.parse_args()
    seeds = SEEDS[arguments.kind]() + [path.read_bytes() for path in arguments.sample]
    if not seeds:
        parser.error("this kind needs a --sample")
    path = Path(tempfile.mkdtemp(prefix="leafwise-fuzz-")) / f"current.{arguments.kind}"
    cases, spent, faults, child = 0, 0.0, set(), ProcessPoolExecutor(1)
    with suppress(KeyboardInterrupt):
        while spent < arguments.seconds:
            cases += 1
            rng = random.Random(seed := f"{arguments.seed} {cases}")
            path.write_bytes(damaged(rng.choice(seeds), rng))
            try:
                fault, seconds = child.submit(attempt, path, seed).result()
            except BrokenProcessPool:
                fault, seconds, child = f"crash or timeout in case {cases}", 1, ProcessPoolExecutor(1)
            spent += seconds
            if fault and fault not in faults:
                faults.add(fault)
                print(f"{path.rename(path.with_stem(str(cases)))}: {fault}", flush=True)
    print(f"{cases:,} cases in {spent:.0f} s, {len(faults)} distinct faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
