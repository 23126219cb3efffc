"""What `saidwhen align` does."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

from . import _native
from ._arrays import as_array, as_floats
from ._transcript import Path, Transcript, edited_chat, from_parts, listed, name_of, source

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

Audio: TypeAlias = "Path | ArrayLike"
Channel: TypeAlias = int | Literal["mix"] | None
SAMPLE_RATE = 16_000


class Options(TypedDict, total=False):
    """The options of `saidwhen align`."""

    engine: Literal["ctc", "whisper"] | None
    model: Path | None
    language: str | None
    allow_mismatch: bool
    channel: Channel
    device: str | None
    encoding: str | None
    tiers: str | Iterable[str]


class Aligner:
    """Aligns any number of recordings, from any number of threads, loading each model once.

    With a `device`, such as `"cuda"`, PyTorch loads the CTC model at once and runs it there.
    """

    def __init__(
        self,
        *,
        engine: Literal["ctc", "whisper"] | None = None,
        model: Path | None = None,
        language: str | None = None,
        allow_mismatch: bool = False,
        channel: Channel = None,
        device: str | None = None,
        encoding: str | None = None,
        tiers: str | Iterable[str] = (),
    ) -> None:
        name = None if model is None else os.fspath(model)
        network = None
        if device is not None:
            if engine == "whisper":
                raise ValueError("`device` runs only the CTC engine")
            from . import _torch

            network = _torch.load(name or _native.CTC_MODEL, device)
        reading = encoding, None, listed(tiers)
        self._native = _native.Aligner(
            engine, name, language, allow_mismatch, channel_name(channel), reading, network
        )
        self._copy = partial(
            type(self),
            engine=engine,
            model=name,
            language=language,
            allow_mismatch=allow_mismatch,
            channel=channel,
            device=device,
            encoding=encoding,
            tiers=reading[2],
        )

    def __reduce__(self) -> tuple[Callable[[], Aligner], tuple[()]]:
        """Only its options are pickled. The copy loads the model again."""
        return self._copy, ()

    def load(self) -> None:
        """Loads the model now, and not on first use."""
        self._native.load()

    def align(
        self, audio: Audio, transcript: Transcript | Path, *, sample_rate: float = SAMPLE_RATE
    ) -> Transcript:
        """Times each word of `transcript`: a `Transcript`, a file, or the words as a string.

        `audio` is a file, or samples at `sample_rate`. The result's `report` says how it went.
        """
        given = sound(audio, sample_rate), _script(transcript)
        return _timed(self._native.align(*given, name_of(audio)), transcript)

    def align_emissions(
        self,
        log_probs: ArrayLike,
        vocabulary: Sequence[str] | Mapping[str, int],
        transcript: Transcript | Path,
        *,
        blank: int = 0,
        audio: Audio | None = None,
        sample_rate: float = SAMPLE_RATE,
        frame_seconds: float = 0.02,
    ) -> Transcript:
        """`align`, on the (T, C) output of your own CTC model, with a row each `frame_seconds`.

        `vocabulary` names the classes: letters, where `|` or a space parts words, or word pieces,
        where `▁` starts one. Boundaries are more exact with the `audio`.
        """
        scores = _frames(log_probs)
        if isinstance(vocabulary, Mapping):
            names = {index: token for token, index in vocabulary.items()}
            vocabulary = [names.get(index, "") for index in range(max(names, default=-1) + 1)]
        if len(vocabulary) != scores.shape[1] or not 0 <= blank < len(vocabulary):
            raise ValueError(
                f"log_probs has {scores.shape[1]} classes, the vocabulary has {len(vocabulary)}, "
                f"and the blank is {blank}"
            )
        emissions = (scores, list(vocabulary), blank, frame_seconds)
        given = None if audio is None else sound(audio, sample_rate), _script(transcript)
        return _timed(self._native.align_emissions(emissions, *given, name_of(audio)), transcript)


def align(
    audio: Audio,
    transcript: Transcript | Path,
    *,
    sample_rate: float = SAMPLE_RATE,
    **options: Unpack[Options],
) -> Transcript:
    """`Aligner(**options).align(audio, transcript)`. For many recordings, keep the `Aligner`."""
    return Aligner(**options).align(audio, transcript, sample_rate=sample_rate)


def channel_name(channel: Channel) -> str | None:
    return None if channel is None else str(channel)


def sound(audio: Audio, sample_rate: float) -> _native._Sound:
    """A path, or samples with channels along either axis, as the native module takes it."""
    if isinstance(audio, str | os.PathLike):
        return audio
    samples = as_array(audio)
    if samples.ndim not in (1, 2) or samples.dtype.str[1:] not in ("f2", "f4", "f8", "i2", "i4"):
        raise ValueError(
            "audio must be a path, or float, int16 or int32 samples with one or two axes, "
            f"not {samples.dtype} of shape {samples.shape}"
        )
    if samples.dtype.kind == "i":
        samples = as_floats(samples) / 2 ** (8 * samples.itemsize - 1)
    if not float(sample_rate).is_integer() or not 0 <= sample_rate < 2**32:
        raise ValueError(f"sample_rate must be a whole number of hertz, not {sample_rate}")
    if samples.ndim == 1:
        samples = samples[:, None]
    elif samples.shape[0] <= samples.shape[1]:
        samples = samples.T
    return as_floats(samples), int(sample_rate)


def _script(transcript: Transcript | Path) -> _native._Source:
    """A string is the words themselves, unless it names a file or is shaped like a file's name."""
    if (
        isinstance(transcript, str)
        and not os.path.exists(transcript)
        and not _native.is_file_name(transcript)
    ):
        return transcript, None, "the transcript"
    return source(transcript)


def _frames(values: ArrayLike) -> _native._Floats:
    array = as_array(values)
    if array.ndim == 3 and len(array) == 1:
        array = array[0]
    if array.ndim != 2:
        raise ValueError(f"log_probs must have one row for each frame, not the shape {array.shape}")
    return as_floats(array)


def _timed(reported: _native._Reported, given: Transcript | Path) -> Transcript:
    timed = from_parts(*reported)
    for message in timed.report["warnings"]:
        warnings.warn(message, stacklevel=3)
    chat = edited_chat(given)
    return replace(timed, _chat=chat) if chat else timed
