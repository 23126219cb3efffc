"""Transcripts, and reading and writing them in every format."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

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
    joined: bool = field(default=False, repr=False)
    """Whether no space parts it from the word before, as for `come` in `wait—come`."""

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
        spaced = (word.text if word.joined else f" {word.text}" for word in self.words)
        return "".join(spaced).removeprefix(" ")


class _Chat(NamedTuple):
    """The CHAT that a transcript came from, and what was read from it."""

    text: str
    utterances: tuple[Utterance, ...]
    language: str | None


@dataclass(frozen=True)
class Transcript(Tabular):
    """What was said, by whom and when.

    One that came from CHAT remembers every tier and header, and writes them back. One made from
    it by `dataclasses.replace` cannot, and so is refused as CHAT.
    """

    utterances: tuple[Utterance, ...]
    language: str | None = None
    report: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """How it went, if `align`, `utr`, `compare` or `retokenize` made it."""
    untranscribed: tuple[tuple[float, float], ...] | None = field(
        default=None, repr=False, compare=False
    )
    """The start and end of each stretch of speech that it leaves out, if that is known."""
    _chat: _Chat | None = field(default=None, kw_only=True, repr=False, compare=False)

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
            {"utterance": index, "speaker": utterance.speaker, **_fields(word)}
            for index, utterance in enumerate(self.utterances)
            for word in utterance.words
        ]

    def to_dict(self) -> dict[str, Any]:
        """It as saidwhen's timed JSON holds it."""
        utterances = [
            {**vars(it), "words": [dict(vars(w)) if w.joined else _fields(w) for w in it.words]}
            for it in self.utterances
        ]
        stored: dict[str, Any] = {
            "format": "saidwhen/1",
            "language": self.language,
            "utterances": utterances,
        }
        if self.untranscribed is not None:
            stored["untranscribed"] = [{"start": a, "end": b} for a, b in self.untranscribed]
        return stored

    def render(self, format: str, recording: str = "recording") -> str:
        """Its text in a format, named by extension. CTM, STM and CHAT name the `recording`."""
        is_chat = _native.format_of("", format) == "cha"
        return _native.render(chat_source(self) if is_chat else source(self), format, recording)

    def write(self, path: Path, format: str | None = None) -> None:
        """Writes it, whole or not at all, in `format` or the one that its extension names."""
        _native.write_text(path, self.render(_native.format_of(path, format), name_of(path)))

    def _repr_html_(self) -> str:
        rows = (
            {"speaker": it.speaker, "start": it.start, "end": it.end, "text": it.text}
            for it in self.utterances
        )
        return table(rows, len(self.utterances))


def _fields(word: Word) -> dict[str, Any]:
    return {name: value for name, value in vars(word).items() if name != "joined"}


def read(
    path: Path,
    format: str | None = None,
    *,
    encoding: str | None = None,
    column: str | None = None,
    tiers: str | Iterable[str] = (),
) -> Transcript:
    """Reads a file of any format. `format`, an extension, overrides its name and contents.

    `encoding` is for a file that is not Unicode. `column` or `tiers` say where its speech is.
    """
    return from_parts(_native.read((path, format), (encoding, column, listed(tiers))))


def parse(
    text: str,
    format: str | None = None,
    *,
    column: str | None = None,
    tiers: str | Iterable[str] = (),
) -> Transcript:
    """Reads a file's text. Without `format`, an extension, the text itself tells."""
    return from_parts(_native.read((text, format, "the text"), (None, column, listed(tiers))))


def listed(names: str | Iterable[str]) -> list[str]:
    """Names, given one by one or parted by commas."""
    return names.split(",") if isinstance(names, str) else list(names)


def edited_chat(transcript: object) -> _Chat | None:
    """The CHAT that a transcript came from, if the two no longer agree."""
    if not isinstance(transcript, Transcript) or transcript._chat is None:
        return None
    is_same = (tuple(transcript.utterances), transcript.language) == transcript._chat[1:]
    return None if is_same else transcript._chat


def source(transcript: Transcript | Path) -> _native._Source:
    """A transcript, or the path of one, as the native module takes it."""
    if not isinstance(transcript, Transcript):
        return transcript, None
    if transcript._chat is not None and not edited_chat(transcript):
        return transcript._chat.text, "cha", "the transcript"
    # NumPy's numbers are not JSON's, but convert to them.
    return json.dumps(transcript.to_dict(), default=float), "json", "the transcript"


def chat_source(transcript: Transcript | Path) -> _native._Source:
    """`source`, for a transcript that is about to become CHAT."""
    if edited_chat(transcript):
        raise ValueError(
            "this transcript was changed after it was read from CHAT, and would lose that file's "
            "other tiers and headers; edit the CHAT text, or make new CHAT from "
            "`Transcript(it.utterances, it.language)`"
        )
    return source(transcript)


def name_of(*given: object) -> str:
    """The stem of the first that is a path, as the name of a recording."""
    paths = (os.fspath(it) for it in given if isinstance(it, str | os.PathLike))
    return os.path.splitext(os.path.basename(next(paths, "recording")))[0]


def from_parts(parts: _native._Parts, report: str = "{}") -> Transcript:
    """A transcript as the native module gives it."""
    fields = json.loads(parts[0])
    utterances = tuple(
        Utterance(**{**it, "words": tuple(Word(**word) for word in it["words"])})
        for it in fields["utterances"]
    )
    language, gaps = fields.get("language"), fields.get("untranscribed")
    untranscribed = None if gaps is None else tuple((it["start"], it["end"]) for it in gaps)
    chat = None if parts[1] is None else _Chat(parts[1], utterances, language)
    return Transcript(utterances, language, json.loads(report), untranscribed, _chat=chat)
