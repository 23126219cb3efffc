"""The page in which to check times by ear."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace

from . import _native
from ._audio import SAMPLE_RATE, Audio, sound
from ._display import frame
from ._transcript import Path, Transcript, name_of, source

NOTEBOOK_BYTES = 10_000_000
"""About a quarter of an hour. A larger page would swell the notebook."""


@dataclass(frozen=True)
class Review:
    """A page that holds a transcript and a copy of its recording. It displays in a notebook."""

    html: str = field(repr=False)
    _inputs: tuple[str, ...] = field(default=(), repr=False)

    def write(self, path: Path) -> None:
        """Writes it, whole or not at all."""
        if os.path.realpath(path) in self._inputs:
            raise ValueError(f"{path} is also an input; choose another output path")
        _native.write_text(path, self.html)

    def _repr_html_(self) -> str:
        if len(self.html) > NOTEBOOK_BYTES:
            return "<p>Too long for a notebook. Use <code>.write('talk.html')</code>.</p>"
        return frame(self.html)


def review(
    audio: Audio, transcript: Transcript | Path, *, sample_rate: float = SAMPLE_RATE
) -> Review:
    """The page of `saidwhen align -o talk.html`, for word times from `align` or from elsewhere."""
    report = transcript.report if isinstance(transcript, Transcript) else {}
    if isinstance(transcript, Transcript):
        stretches = report.get("untranscribed", transcript.untranscribed)
        # CHAT has no place for them.
        transcript = replace(transcript, untranscribed=stretches, _chat=None)
    given = sound(audio, sample_rate), source(transcript)
    page = _native.review(*given, name_of(audio), report.get("warnings", []))
    paths = (it for it in (audio, transcript) if isinstance(it, str | os.PathLike))
    return Review(page, tuple(map(os.path.realpath, paths)))
