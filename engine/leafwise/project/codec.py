"""Turning the project's values into JSON and plain arrays, and back. Decoding runs nothing from the file."""

from __future__ import annotations

import dataclasses
import math
import types
import typing
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from leafwise.project.parts import PARTS

_NAMES = {kind: name for name, kind in PARTS.items()}
#: Counted with every shared part written out, so that parts that refer to each other cannot multiply.
_MOST_PARTS = 20_000_000
_DTYPE_KINDS = {np.floating: "f", np.integer: "iu", np.bool_: "b", np.object_: "O"}


class Encoder:
    """Collects ``arrays`` while it encodes. A part or array that is used twice is written once."""

    def __init__(self) -> None:
        self.arrays: list[NDArray[Any]] = []
        # Holding each value keeps its id from being used again.
        self._seen: dict[int, tuple[int, Any]] = {}

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, tuple | list):
            return [self.encode(item) for item in value]
        if isinstance(value, Mapping):
            return {"map": [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        if id(value) in self._seen:
            return {"same": self._seen[id(value)][0]}
        number = len(self._seen)
        self._seen[id(value)] = number, value
        return {"id": number, **self._content(value)}

    def _content(self, value: Any) -> dict[str, Any]:
        if sparse.issparse(value):
            return {"sparse": self.encode((value.data, value.indices, value.indptr, value.shape))}
        if not isinstance(value, np.ndarray):
            fields = {
                field.name: self.encode(getattr(value, field.name)) for field in dataclasses.fields(value)
            }
            return {"part": _NAMES[type(value)], "fields": fields}
        if value.dtype.kind in "OU":
            return {"texts": value.tolist()}
        self.arrays.append(value)
        return {"array": len(self.arrays) - 1}


class Decoder:
    """Rebuilds values, checking each field against its annotation."""

    def __init__(self, read_array: Callable[[int], NDArray[Any]]) -> None:
        self._read_array = read_array
        self._seen: dict[int, tuple[Any, int]] = {}
        self._parts = 0

    def decode(self, node: Any) -> Any:
        match node:
            case list():
                return tuple(map(self.decode, node))
            case {"float": str(text)}:
                return float(text)
            case {"map": list(pairs)}:
                return {self.decode(key): self.decode(item) for key, item in pairs}
            case {"same": int(number)}:
                value, parts = self._seen[number]
                self._count(parts)
                return value
            case {"id": int(number)}:
                before = self._parts
                self._count(1)
                value = self._content(node)
                self._seen[number] = value, self._parts - before
                return value
            case dict():
                raise ValueError("unknown entry")
        return node

    def _count(self, parts: int) -> None:
        self._parts += parts
        if self._parts > _MOST_PARTS:
            raise ValueError("too many parts")

    def _content(self, node: dict[str, Any]) -> Any:
        match node:
            case {"array": int(number)}:
                return self._read_array(number)
            case {"texts": list(texts)} if all(isinstance(text, str) for text in texts):
                return np.array(texts, dtype=object)
            case {"sparse": list(pieces)}:
                data, indices, starts, shape = self.decode(pieces)
                matrix = sparse.csr_array((data, indices, starts), shape=shape)
                matrix.check_format(full_check=True)
                return matrix
            case {"part": str(name), "fields": dict(encoded)}:
                fields = {field: self.decode(item) for field, item in encoded.items()}
                for field, value in fields.items():
                    if not _test_for(_hints(name)[field])(value):
                        raise ValueError(f"{name}.{field} has the wrong type")
                return PARTS[name](**fields)
        raise ValueError("unknown entry")


@cache
def _hints(name: str) -> dict[str, Any]:
    return typing.get_type_hints(PARTS[name], localns={kind.__name__: kind for kind in PARTS.values()})


@cache
def _test_for(hint: Any) -> Callable[[Any], bool]:
    """Return a function that tells whether a decoded value fits an annotation."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is Any:
        return lambda _: True
    if origin is None:
        kinds = (int, float) if hint is float else hint
        return lambda value: isinstance(value, kinds)
    if origin is Literal:
        return lambda value: isinstance(value, str | int) and value in arguments
    if origin in (np.ndarray, NDArray):
        scalar = arguments[0] if origin is NDArray else typing.get_args(arguments[1])[0]
        codes = _DTYPE_KINDS.get(typing.get_origin(scalar) or scalar, "fiubO")
        return lambda value: isinstance(value, np.ndarray) and value.dtype.kind in codes
    tests = [_test_for(argument) for argument in arguments if argument is not ...]
    if origin in (types.UnionType, typing.Union):
        return lambda value: any(test(value) for test in tests)
    if origin is not tuple:
        return lambda value: (
            isinstance(value, dict) and all(map(tests[0], value)) and all(map(tests[1], value.values()))
        )
    if arguments[-1] is ...:
        return lambda value: isinstance(value, tuple) and all(map(tests[0], value))
    return lambda value: (
        isinstance(value, tuple) and all(test(item) for test, item in zip(tests, value, strict=True))
    )
