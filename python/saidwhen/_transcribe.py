"""What `saidwhen transcribe` does."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from functools import partial

from . import _native
from ._audio import SAMPLE_RATE, Audio, Channel, channel_name, sound
from ._transcript import Path, Transcript, from_parts


class Transcriber:
    """A loaded Whisper model, for any number of recordings. Without `language`, it is detected."""

    def __init__(
        self, *, model: Path | None = None, language: str | None = None, channel: Channel = None
    ) -> None:
        name = None if model is None else os.fspath(model)
        self._native = _native.Transcriber(name, language, channel_name(channel))
        self._copy = partial(type(self), model=model, language=language, channel=channel)

    def __reduce__(self) -> tuple[Callable[[], Transcriber], tuple[()]]:
        """Only its options are pickled. The copy loads the model again."""
        return self._copy, ()

    def transcribe(self, audio: Audio, *, sample_rate: float = SAMPLE_RATE) -> Transcript:
        """The timed words of a file, or of samples at `sample_rate`."""
        heard = from_parts(*self._native.transcribe(sound(audio, sample_rate)))
        for start, end in heard.report["stopped"]:
            message = f"the model looped at {start:.0f}-{end:.0f} s, so words may be missing"
            warnings.warn(message, stacklevel=2)
        return heard


def transcribe(
    audio: Audio,
    *,
    sample_rate: float = SAMPLE_RATE,
    model: Path | None = None,
    language: str | None = None,
    channel: Channel = None,
) -> Transcript:
    """`Transcriber(…).transcribe(audio)`. For many recordings, keep the `Transcriber`."""
    transcriber = Transcriber(model=model, language=language, channel=channel)
    return transcriber.transcribe(audio, sample_rate=sample_rate)
