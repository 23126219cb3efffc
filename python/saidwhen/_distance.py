"""What `saidwhen distance` does."""

from __future__ import annotations

from typing import Literal

from . import _native


def distance(
    source: str,
    target: str,
    *,
    sub_cost: float = 1,
    transpose: Literal["osa", "damerau"] | None = None,
    words: bool = False,
) -> float:
    """The edit distance between two texts, in characters or `words`. An `int` when it is whole."""
    found = _native.distance(source, target, sub_cost, transpose, words)
    return int(found) if found.is_integer() else found
