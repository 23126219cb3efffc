"""What a side of a score may be, so that no key or column name is ever scored as its words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from typing import Any


def check(sides: Sequence[Any]) -> bool:
    """Whether the sides are mappings. Raises unless each holds texts that can be paired."""
    for side in sides:
        if hasattr(side, "columns"):
            raise ValueError("a side is a whole table; give its column, as in `table['text']`")
        if isinstance(side, Set):
            raise ValueError("a side is a set, which has no order; give a list, or a dictionary")
    # pandas' columns: in another order, their rows could pair by place or by label.
    labels = [list(it.index) for it in sides if hasattr(it, "iloc")]
    if any(it != labels[0] and set(it) == set(labels[0]) for it in labels[1:]):
        raise ValueError(
            "the columns have the same labels in another order; "
            "use `.to_dict()` to pair them by label, or `.tolist()` by place"
        )
    mappings = sum(isinstance(side, Mapping) for side in sides)
    if mappings not in (0, len(sides)):
        raise ValueError("only one side is a dictionary; give both as dictionaries, or as lists")
    return mappings > 0


def in_order(reference: Any, hypothesis: Any) -> tuple[Any, Any]:
    """Two sides whose texts pair by place. Mappings must have the same keys."""
    if not check([reference, hypothesis]):
        return reference, hypothesis
    if lone := reference.keys() ^ hypothesis.keys():
        raise ValueError(f"only one side has the key {min(map(repr, lone))}")
    return list(reference.values()), [hypothesis[key] for key in reference]
