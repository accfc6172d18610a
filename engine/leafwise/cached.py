"""A cached property for values that one thread reads while another sends them to a worker."""

import functools
from typing import Any, TypeVar

T = TypeVar("T", covariant=True)


class cached_property(functools.cached_property[T]):
    """Its class is pickled from a copy of ``__dict__``, since a first read adds to that at any moment."""

    def __set_name__(self, owner: type[Any], name: str) -> None:
        super().__set_name__(owner, name)
        owner.__getstate__ = _snapshot  # type: ignore[assignment]


def _snapshot(value: object) -> dict[str, Any]:
    return vars(value).copy()
