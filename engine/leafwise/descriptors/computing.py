"""Describing many SMILES: each distinct one once, spread over the workers, and remembered between calls."""

from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np

from leafwise.arrays import Floats
from leafwise.descriptors.batch import Batch, DescriptorSet
from leafwise.parallel import run_tasks, worker_progress
from leafwise.progress import SILENT, Progress

#: Values are clipped here, well inside the range of float32, so that sums of them stay finite.
LARGEST_VALUE = 1e30
_CHUNK = 128
_CACHE_BYTES = 100_000_000


class _Entry(NamedTuple):
    identity: str
    problem: str
    #: float32 as bytes, which take less room than as many small arrays. Empty where there are none.
    values: bytes = b""


class _Cache:
    """Entries by SMILES, for each way of describing them. Emptied when it outgrows its budget."""

    def __init__(self) -> None:
        self._entries: dict[object, dict[str, _Entry]] = {}
        self._bytes = 0
        self._lock = Lock()

    def find(self, way: object, texts: Sequence[str]) -> dict[str, _Entry]:
        """Return what is known. A ``way`` of None wants only identities, which every way has."""
        with self._lock:
            shelves = list(self._entries.values()) if way is None else [self._entries.get(way, {})]
            return {text: shelf[text] for shelf in shelves for text in texts if text in shelf}

    def keep(self, way: object, entries: dict[str, _Entry]) -> None:
        size = sum(300 + 2 * len(text) + len(entry.values) for text, entry in entries.items())
        with self._lock:
            if self._bytes + size > _CACHE_BYTES:
                self._entries, self._bytes = {}, 0
            self._entries.setdefault(way, {}).update(entries)
            self._bytes += size

    def clear(self) -> None:
        with self._lock:
            self._entries, self._bytes = {}, 0


CACHE = _Cache()


def as_float32(values: Floats) -> Floats:
    """Return values fit for ``X``: infinities are missing, and huge values are clipped."""
    finite = np.where(np.isfinite(values), values, np.nan)
    return np.clip(finite, -LARGEST_VALUE, LARGEST_VALUE).astype(np.float32)


def describe_smiles(
    texts: Sequence[str],
    descriptor_set: DescriptorSet | None,
    strip_salts: bool = False,
    progress: Progress = SILENT,
) -> Batch:
    """Return the descriptors of each SMILES or, with no set, only its identity."""
    from leafwise.descriptors.molecular import names_of

    way = descriptor_set and (descriptor_set, strip_salts)
    distinct = [text for text in dict.fromkeys(texts) if text]
    known = CACHE.find(way, distinct)
    new = [text for text in distinct if text not in known]
    tasks = [
        (new[start : start + _CHUNK], descriptor_set, strip_salts) for start in range(0, len(new), _CHUNK)
    ]
    step = "Computing descriptors" if descriptor_set else "Reading structures"
    for entries in run_tasks(_describe_chunk, tasks, progress, step) if tasks else ():
        CACHE.keep(way, entries)
        known |= entries

    names = names_of(descriptor_set) if descriptor_set else ()
    missing = np.full(len(names), np.nan, np.float32).tobytes()
    found = [known.get(text, _Entry("", "")) for text in texts]
    packed = bytearray().join(entry.values or missing for entry in found if names)
    return Batch(
        names,
        np.frombuffer(packed, np.float32).reshape(len(texts), len(names)),
        np.array([entry.identity for entry in found], object),
        np.array([entry.problem for entry in found], object),
    )


def _describe_chunk(
    texts: Sequence[str], descriptor_set: DescriptorSet | None, strip_salts: bool
) -> dict[str, _Entry]:
    from rdkit import rdBase

    from leafwise.descriptors.molecular import describe_molecules
    from leafwise.descriptors.molecules import identity, parent_of, read_smiles

    entries, molecules = {}, {}
    for text in texts:
        try:
            molecules[text] = read_smiles(text)
        except ValueError as error:
            entries[text] = _Entry("", f"The SMILES cannot be read: {error}.")
    try:
        with rdBase.BlockLogs(), np.errstate(all="ignore"):
            identities = [identity(molecule) for molecule in molecules.values()]
            rows: Floats = np.empty((len(molecules), 0))
            if descriptor_set and molecules:
                described = [
                    parent_of(it) if strip_salts and "." in text else it for text, it in molecules.items()
                ]
                rows = describe_molecules(described, descriptor_set, worker_progress())
    except (ValueError, RuntimeError):
        if len(texts) == 1:
            return {texts[0]: _Entry("", "RDKit cannot compute descriptors for this structure.")}
        return {text: _describe_chunk([text], descriptor_set, strip_salts)[text] for text in texts}
    found = zip(molecules, identities, as_float32(rows), strict=True)
    return entries | {text: _Entry(key, "", row.tobytes()) for text, key, row in found}
