"""Feed one reader damaged files: ``python tests/fuzz/fuzz_readers.py csv 600``.

A reader must give a sound table or an `InputError`, and quickly. Each input is on disk before it is read, so
one that kills the process is left behind as ``current``. Other failures are kept under their case numbers.
"""

import argparse
import io
import random
import re
import sys
import tempfile
import time
import traceback
import zipfile
from pathlib import Path

from openpyxl import Workbook
from rdkit import Chem

from leafwise.data.reading import clean_grid, preview, read_table, with_kind
from leafwise.data.table import ReadOptions
from leafwise.errors import InputError

SLOWEST = 5
ROWS = [
    ["Table 1"],
    ["Name", "SMILES", "Formula", "Relation", "IC50 (nM)", "logP", "Class"],
    ["", "", "", "", "nM", "-", ""],
    ["ethanol", "CCO", "C2H6O", "=", 12.5, -0.31, "Active"],
    ["benzene", "c1ccccc1", "C6H6", ">", "1,000", "2.1 ± 0.1", "active"],
    ["2,4-D", "OC(=O)COc1ccc(Cl)cc1Cl", "C8H6Cl2O3", "=", "3 µM", "n.d.", "inactive"],
    ["acetic acid", "CC(=O)O", "C2H4O2", "<", "5-7", -0.17, "inactive"],
    ["Mean", "", "", "", 250, 0.5, ""],
]
PIECES = [
    *(bytes([byte]) for byte in b",;\t|\n\r\"'#.-<> 019e\0\xff"),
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
        "content.xml": f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>',
    }
    return [packed(parts)]


#: No library of ours writes .xls, so its seeds come from --sample.
SEEDS = {"csv": delimited, "smi": smi, "sdf": sdf, "xlsx": xlsx, "ods": ods, "xls": list}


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
        name = rng.choice(
            [name for name in parts if re.search("sheet|content|workbook|Strings|styles", name)]
        )
        return packed(parts | {name: damaged(parts[name], rng)})
    data, keeps_length = bytearray(data), data.startswith(b"\xd0\xcf")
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


def check(path, rng):
    options = ReadOptions()
    if rng.random() < 0.2:
        options = ReadOptions(
            None, rng.choice([None, 0, 1, 2, 8]), rng.choice([None, ",", " "]), None, rng.choice(".,")
        )
        preview(path, options)
    try:
        table = read_table(path, options)
    except InputError:
        return
    names = [column.name for column in table.columns]
    assert len(set(names)) == len(names) > 0
    assert len(clean_grid(table).rows) == len(table) > 0
    for finding in table.findings:
        assert set(finding.columns) <= set(names) and all(0 <= row < len(table) for row in finding.rows)
    with_kind(table, names, rng.choice(["number", "category", "smiles", "formula"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=SEEDS)
    parser.add_argument("seconds", type=float)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=Path, action="append", default=[], help="a file to start from")
    arguments = parser.parse_args()
    seeds = SEEDS[arguments.kind]() + [path.read_bytes() for path in arguments.sample]
    if not seeds:
        parser.error("this kind needs a --sample")
    path = Path(tempfile.mkdtemp(prefix="leafwise-fuzz-")) / f"current.{arguments.kind}"
    print(f"Inputs go to {path.parent}", flush=True)
    cases, faults, end = 0, set(), time.monotonic() + arguments.seconds
    while time.monotonic() < end:
        cases += 1
        rng = random.Random(f"{arguments.seed} {cases}")
        path.write_bytes(damaged(rng.choice(seeds), rng))
        start = time.process_time()
        try:
            check(path, rng)
            assert time.process_time() - start < SLOWEST, "too slow"
        except Exception as error:
            if (place := traceback.format_tb(error.__traceback__)[-1]) not in faults:
                faults.add(place)
                print(f"{path.rename(path.with_stem(str(cases)))}: {error!r}\n{place}", flush=True)
    print(f"{cases:,} cases, {len(faults)} distinct faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
