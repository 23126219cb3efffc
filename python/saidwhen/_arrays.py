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

    return np.require(array, np.float32, ["C", "A"])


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
    import numpy as np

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
    batch = scores if scores.ndim == 3 else scores[None]
    rows = wanted if wanted.ndim == 2 else wanted[None]
    labels = np.full(batch.shape[:2], blank, wanted.dtype if wanted.dtype == np.int32 else np.int64)
    found = np.zeros(batch.shape[:2], scores.dtype if scores.dtype.kind == "f" else np.float32)
    lengths = zip(
        _lengths("input_lengths", input_lengths, batch),
        _lengths("target_lengths", target_lengths, rows),
        strict=True,
    )
    for index, (frames, tokens) in enumerate(lengths):
        ids = rows[index, :tokens].astype(np.uint32)
        if (ids != rows[index, :tokens]).any():
            raise ValueError("targets must be whole numbers, and not negative")
        path = _native.forced_align(as_floats(batch[index, :frames]), ids, blank)
        labels[index, :frames] = path
        found[index, :frames] = batch[index, np.arange(frames), path]
    if scores.ndim == 2:
        labels, found = labels[0], found[0]
    if is_tensor(log_probs):
        torch = sys.modules["torch"]
        return torch.from_numpy(labels), torch.from_numpy(found).to(log_probs)
    return labels, found


def _lengths(name: str, given: ArrayLike | None, batch: NDArray[Any]) -> list[int]:
    count, longest = batch.shape[:2]
    lengths = [longest] * count if given is None else [int(it) for it in as_array(given).flat]
    if len(lengths) != count or not all(0 <= length <= longest for length in lengths):
        raise ValueError(f"{name} must be {count} numbers from 0 to {longest}")
    return lengths
