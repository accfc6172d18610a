"""What is known of a column of structures once they have been read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:  # The start page needs `Setup`, and must not wait for NumPy.
    from leafwise.arrays import Matrix, Texts

Notation = Literal["smiles", "formula"]
DescriptorSet = Literal["interpretable", "all", "mesogen", "dye"]


@dataclass(frozen=True, eq=False)
class Batch:
    """One entry for each text. A blank text has neither an identity nor a problem."""

    names: tuple[str, ...]
    #: An unread structure has a row of NaN, or of zeros where the matrix is sparse.
    X: Matrix
    #: Equal for texts that stand for the same compound; "" where unread.
    identities: Texts
    #: Why a text could not be read.
    problems: Texts
