"""SD files: each record's structure as SMILES, its title and its properties."""

import re
from collections.abc import Iterator
from dataclasses import replace

from leafwise.data.reading.sheet import check_size
from leafwise.data.reading.values import table_of
from leafwise.data.table import Table
from leafwise.data.wording import counted, finding
from leafwise.errors import InputError
from leafwise.progress import Progress

_PROPERTY = re.compile(r"^>[^<\n]*<(.*)>[^>\n]*\n((?:(?!>[^<\n]*<).*\S.*\n)*)", re.MULTILINE)
_END = re.compile(r"^M +END.*\n", re.MULTILINE)


def read_sdf(name: str, lines: Iterator[str], progress: Progress) -> Table:
    structures, titles, records = [], [], list[dict[str, str]]()
    names: dict[str, None] = {}
    for text in _records(lines):
        progress.report(len(records) / (len(records) + 5000), "Reading the structures")
        end = _END.search(text)
        structures.append(_smiles(text[: end.end()]) if end else "")
        titles.append(text.partition("\n")[0].strip())
        records.append(dict(_PROPERTY.findall(text, end.end() if end else 0)))
        names |= dict.fromkeys(records[-1])
        check_size(name, len(records), len(names))
    if not any(structures) and not names:
        raise InputError(f"{name} holds no structure that can be read. Export it again as an SD file.")

    taken = {key.lower() for key in names}
    own = {"SMILES (from structure)" if "smiles" in taken else "SMILES": structures}
    if any(titles):
        own["Record title" if "name" in taken else "Name"] = titles
    properties = {key: [record.get(key, "").strip() for record in records] for key in names}
    table = table_of(own | properties, name)
    if unread := [row for row, smiles in enumerate(structures) if not smiles]:
        message = f"The structure is empty or cannot be read in {counted(len(unread), 'record')}."
        doubt = finding("unreadable-record", message, list(own)[:1], unread, "warning")
        table = replace(table, findings=(doubt, *table.findings))
    return table


def _records(lines: Iterator[str]) -> Iterator[str]:
    record: list[str] = []
    for line in lines:
        if line.startswith("$$$$"):
            yield "".join(record)
            record = []
        else:
            record.append(line.rstrip("\r\n") + "\n")
    if any(line.strip() for line in record):
        yield "".join(record)


def _smiles(block: str) -> str:
    """Return "" for an unreadable block. One with a chemical fault is kept, so that the fault is named."""
    from rdkit import Chem, rdBase

    from leafwise.descriptors.molecules import MOST_ATOMS

    counts = re.search(r"^M  V30 COUNTS +(\d{1,18})", block, re.MULTILINE)
    if counts and int(counts[1]) > MOST_ATOMS:
        return ""
    with rdBase.BlockLogs():
        try:
            molecule = Chem.MolFromMolBlock(block, strictParsing=False) or Chem.MolFromMolBlock(
                block, sanitize=False
            )
            return "" if molecule is None else str(Chem.MolToSmiles(molecule))
        except (RuntimeError, ValueError):
            return ""
