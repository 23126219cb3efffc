"""Transcripts, and reading and writing them in every format."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from . import _native
from ._display import Tabular, table

Path: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Word:
    """One word, as written. Times are in seconds."""

    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    status: Literal["aligned", "estimated", "unaligned"] | None = None

    def __post_init__(self) -> None:
        if self.status is None:
            object.__setattr__(self, "status", "unaligned" if self.start is None else "aligned")


@dataclass(frozen=True)
class Utterance:
    """A line, turn, cue or segment."""

    words: tuple[Word, ...]
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    id: str | None = None
    recording: str | None = None
    channel: str | None = None

    @property
    def text(self) -> str:
        """Its words as running text."""
        return " ".join(word.text for word in self.words)


@dataclass(frozen=True)
class Transcript(Tabular):
    """What was said, by whom and when.

    One that came from CHAT remembers every tier and header, and writes them back. One made from
    it by `dataclasses.replace` does not.
    """

    utterances: tuple[Utterance, ...]
    language: str | None = None
    report: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """How it went, if `align`, `utr`, `compare` or `retokenize` made it."""
    _chat: str | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def words(self) -> list[Word]:
        """Every word, in order."""
        return [word for utterance in self.utterances for word in utterance.words]

    @property
    def text(self) -> str:
        """One line for each utterance."""
        return "\n".join(utterance.text for utterance in self.utterances)

    def records(self) -> list[dict[str, Any]]:
        """One row for each word."""
        return [
            {"utterance": index, "speaker": utterance.speaker, **vars(word)}
            for index, utterance in enumerate(self.utterances)
            for word in utterance.words
        ]

    def to_dict(self) -> dict[str, Any]:
        """It as saidwhen's timed JSON holds it."""
        utterances = [
            {**vars(it), "words": [dict(vars(word)) for word in it.words]} for it in self.utterances
        ]
        return {"format": "saidwhen/1", "language": self.language, "utterances": utterances}

    def render(self, format: str, recording: str = "recording") -> str:
        """Its text in a format, named by extension. CTM, STM and CHAT name the `recording`."""
        return _native.render(source(self), format, recording)

    def write(self, path: Path, format: str | None = None) -> None:
        """Writes it, whole or not at all, in `format` or the one that its extension names."""
        _native.write(source(self), path, format)

    def _repr_html_(self) -> str:
        rows = (
            {"speaker": it.speaker, "start": it.start, "end": it.end, "text": it.text}
            for it in self.utterances
        )
        return table(rows, len(self.utterances))


def read(path: Path, format: str | None = None) -> Transcript:
    """Reads a file of any format. `format`, an extension, overrides its name and contents."""
    return from_parts(_native.read((path, format)))


def parse(text: str, format: str | None = None) -> Transcript:
    """Reads a file's text. Without `format`, an extension, the text itself tells."""
    return from_parts(_native.read((text, format, "the text")))


def source(transcript: Transcript | Path) -> _native._Source:
    """A transcript, or the path of one, as the native module takes it."""
    if not isinstance(transcript, Transcript):
        return transcript, None
    if transcript._chat is not None:
        return transcript._chat, "cha", "the transcript"
    # NumPy's numbers are not JSON's, but convert to them.
    return json.dumps(transcript.to_dict(), default=float), "json", "the transcript"


def name_of(*given: object) -> str:
    """The stem of the first that is a path, as the name of a recording."""
    paths = (os.fspath(it) for it in given if isinstance(it, str | os.PathLike))
    return os.path.splitext(os.path.basename(next(paths, "recording")))[0]


def from_parts(parts: _native._Parts, report: str = "{}") -> Transcript:
    """A transcript as the native module gives it."""
    fields = json.loads(parts[0])
    utterances = (
        Utterance(**{**it, "words": tuple(Word(**word) for word in it["words"])})
        for it in fields["utterances"]
    )
    transcript = Transcript(tuple(utterances), fields.get("language"), json.loads(report))
    object.__setattr__(transcript, "_chat", parts[1])
    return transcript
