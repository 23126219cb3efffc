"""Stand-ins for torchaudio's `forced_align` and openai-whisper's `dtw`.

NumPy is imported on first use, so that scoring text does not wait for it.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def is_tensor(values: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(values, torch.Tensor)


def as_array(values: Any) -> NDArray[Any]:
    """An array, a list or a tensor as an array, without a copy where it can be."""
    import numpy as np

    if is_tensor(values):
        # NumPy lacks bfloat16 and its like.
        is_narrow = values.is_floating_point() and values.element_size() < 4
        values = (values.float() if is_narrow else values).numpy(force=True)
    return np.asarray(values)


def as_floats(array: NDArray[Any]) -> _native._Floats:
    """An array laid out as the native module needs it."""
    import numpy as np

    floats = np.ascontiguousarray(array, np.float32)
    return floats if floats.flags.aligned else floats.copy()


def forced_align(
    log_probs: ArrayLike,
    targets: ArrayLike,
    input_lengths: ArrayLike | None = None,
    target_lengths: ArrayLike | None = None,
    blank: int = 0,
) -> tuple[Any, Any]:
    """The best CTC path that spells `targets`: each frame's label, and its log-probability.

    Shapes (T, C) and (L,) give (T,) and (T,). A batch, (B, T, C) and (B, L), gives (B, T) twice;
    frames past `input_lengths` get the blank and 0. A tensor gives tensors.
    """
    scores, wanted = as_array(log_probs), as_array(targets)
    if scores.ndim == 2 and isinstance(input_lengths, int) and target_lengths is None:
        # One sequence has no lengths, so a number in third place is the blank.
        blank, input_lengths = input_lengths, None
    if (scores.ndim, wanted.ndim) not in ((2, 1), (3, 2)) or scores.shape[:-2] != wanted.shape[:-1]:
        raise ValueError(
            f"log_probs and targets must be (T, C) and (L,), or (B, T, C) and (B, L), "
            f"not {scores.shape} and {wanted.shape}"
        )
    if not 0 <= blank < 2**32:
        raise ValueError(f"the blank is {blank}, which is no class")
    if scores.ndim == 3 and len(scores) == 1 and input_lengths is None and target_lengths is None:
        labels, found = _best_path(scores[0], wanted[0], blank)
        labels, found = labels[None], found[None]
    elif scores.ndim == 3:
        labels, found = _best_paths(scores, wanted, input_lengths, target_lengths, blank)
    else:
        (frames,) = _lengths("input_lengths", input_lengths, scores[None])
        (tokens,) = _lengths("target_lengths", target_lengths, wanted[None])
        labels, found = _best_path(scores[:frames], wanted[:tokens], blank)
    labels = labels.astype("int32" if wanted.dtype == "int32" else "int64")
    if is_tensor(log_probs):
        torch = sys.modules["torch"]
        return torch.from_numpy(labels), torch.from_numpy(found).to(log_probs)
    return labels, found


def _best_path(scores: NDArray[Any], wanted: NDArray[Any], blank: int) -> tuple[Any, Any]:
    import numpy as np

    ids = wanted.astype(np.int64)
    if wanted.dtype.kind != "i" and (ids != wanted).any():
        raise ValueError("targets must be whole numbers")
    labels, found = _native.forced_align(as_floats(scores), ids, blank)
    return labels, found if scores.dtype == found.dtype else scores[np.arange(len(labels)), labels]


def _best_paths(
    scores: NDArray[Any],
    wanted: NDArray[Any],
    input_lengths: ArrayLike | None,
    target_lengths: ArrayLike | None,
    blank: int,
) -> tuple[Any, Any]:
    import numpy as np

    labels, found = np.full(scores.shape[:2], blank), np.zeros(scores.shape[:2], scores.dtype)
    lengths = zip(
        _lengths("input_lengths", input_lengths, scores),
        _lengths("target_lengths", target_lengths, wanted),
        strict=True,
    )
    for index, (frames, tokens) in enumerate(lengths):
        path = _best_path(scores[index, :frames], wanted[index, :tokens], blank)
        labels[index, :frames], found[index, :frames] = path
    return labels, found


def dtw(cost: ArrayLike) -> NDArray[Any]:
    """The cheapest monotonic path through (N, M): its text indices, and its time indices."""
    matrix = as_array(cost)
    if matrix.ndim != 2 or matrix.size == 0:
        raise ValueError(f"cost must be (N, M) and not empty, not {matrix.shape}")
    return _native.dtw(as_floats(matrix)).reshape(2, -1)


def _lengths(name: str, given: ArrayLike | None, batch: NDArray[Any]) -> list[int]:
    count, longest = batch.shape[:2]
    lengths = [longest] * count if given is None else [int(it) for it in as_array(given).flat]
    if len(lengths) != count or not all(0 <= length <= longest for length in lengths):
        raise ValueError(f"{name} must be {count} numbers from 0 to {longest}")
    return lengths
