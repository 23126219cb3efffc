"""What `saidwhen utr`, `compare` and `retokenize` do. Each gives CHAT, and changes no file."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native
from ._display import Tabular
from ._transcript import Path, Transcript, chat_source, from_parts, name_of, source


def utr(
    transcript: Transcript | Path,
    recognised: Transcript | Path,
    strategy: Literal["auto", "global", "two-pass"] = "auto",
    *,
    ca_markers: bool | None = None,
    density_threshold: float | None = None,
    tight_buffer: int | None = None,
    fuzzy: float | None = None,
) -> Transcript:
    """Gives a transcript utterance times from timed recognised words.

    The keywords tune two-pass. The result's `report` is what `saidwhen utr --json` gives.
    """
    tuning = (ca_markers, density_threshold, tight_buffer, fuzzy)
    name = name_of(transcript, recognised)
    return from_parts(
        *_native.utr(chat_source(transcript), source(recognised), name, strategy, tuning)
    )


@dataclass(frozen=True)
class Comparison(Tabular):
    """How a transcript differs from a gold one."""

    wer: float
    ref_length: int
    hits: int
    substitutions: int
    deletions: int
    insertions: int
    transcript: Transcript = field(repr=False)
    """The gold one, with the differences in `%xsrep` and `%xsmor` tiers."""

    @property
    def report(self) -> dict[str, Any]:
        """Every figure, as `saidwhen compare --json` gives them."""
        return self.transcript.report

    def records(self) -> list[dict[str, Any]]:
        """The marks on the words of each part of speech."""
        return [{"tag": tag, **marks} for tag, marks in self.report["tags"].items()]

    def _repr_html_(self) -> str:
        return f"<p>WER {self.wer:.2%} of {self.ref_length} words</p>{super()._repr_html_()}"


def compare(
    gold: Transcript | Path, hypothesis: Transcript | Path, *, exact: bool = False
) -> Comparison:
    """Marks where `hypothesis` differs from `gold`. `exact` folds case and nothing else."""
    marked = from_parts(
        *_native.compare(chat_source(gold), source(hypothesis), name_of(gold), exact)
    )
    figures = ("wer", "ref_length", "hits", "substitutions", "deletions", "insertions")
    return Comparison(**{name: marked.report[name] for name in figures}, transcript=marked)


def retokenize(
    transcript: Transcript | Path,
    tokens: Path | Iterable[str | Iterable[str]],
    *,
    analysis: bool = False,
) -> Transcript:
    """Splits and joins words as a tagger does.

    `tokens` is a file of token lines or CoNLL-U, or else each utterance's tokens. `analysis`
    writes CoNLL-U's `%mor` and `%gra` for every utterance, not only in place of stale ones.
    """
    given = (
        tokens
        if isinstance(tokens, str | os.PathLike)
        else [[it] if isinstance(it, str) else list(it) for it in tokens]
    )
    result = from_parts(
        *_native.retokenize(chat_source(transcript), given, name_of(transcript), analysis)
    )
    for remark in result.report["diagnostics"]:
        warnings.warn(f"line {remark['line']}: {remark['message']}", stacklevel=2)
    return result
