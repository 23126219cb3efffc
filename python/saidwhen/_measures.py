"""jiwer's functions, with its arguments and its results."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from html import escape
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import _native
from ._display import Tabular
from ._sides import in_order

Sentences: TypeAlias = str | Iterable[str] | Mapping[Any, str]
Transform: TypeAlias = Callable[[Any], list[list[str]]] | None


@dataclass
class AlignmentChunk:
    """A run of columns whose `type` is equal, substitute, delete or insert."""

    type: str
    ref_start_idx: int
    ref_end_idx: int
    hyp_start_idx: int
    hyp_end_idx: int


@dataclass
class _Output(Tabular):
    references: list[list[str]]
    hypotheses: list[list[str]]
    alignments: list[list[AlignmentChunk]]

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            # Building these costs far more than aligning did, so it waits until they are read.
            if name == "alignments":
                value = [[AlignmentChunk(*it) for it in each] for each in self._aligned.chunks()]
            elif name in ("references", "hypotheses"):
                value = self._aligned.tokens(name == "hypotheses")
            else:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            setattr(self, name, value)
            return value

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def records(self) -> list[dict[str, Any]]:
        """One row for each column of each alignment."""
        return [
            {"sentence": index, "type": kind, "reference": said, "hypothesis": heard}
            for index in range(len(self.alignments))
            for kind, said, heard in self._columns(index)
        ]

    def _columns(self, index: int) -> Iterable[tuple[str, str | None, str | None]]:
        for chunk in self.alignments[index]:
            said = self.references[index][chunk.ref_start_idx : chunk.ref_end_idx]
            heard = self.hypotheses[index][chunk.hyp_start_idx : chunk.hyp_end_idx]
            yield from ((chunk.type, *pair) for pair in zip_longest(said, heard))

    def _repr_html_(self) -> str:
        from ._visualize import preview

        return f"<pre>{escape(preview(self))}</pre>"


@dataclass
class WordOutput(_Output):
    """What `process_words` finds."""

    wer: float
    mer: float
    wil: float
    wip: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


@dataclass
class CharacterOutput(_Output):
    """What `process_characters` finds."""

    cer: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


Output = TypeVar("Output", bound=_Output)


def _output(kind: type[Output], aligned: _native.Aligned, rates: tuple[str, ...]) -> Output:
    output = kind.__new__(kind)
    values = vars(output)
    values["_aligned"] = aligned
    values.update(zip(rates, aligned.rates(), strict=False))
    values.update(
        zip(("hits", "substitutions", "deletions", "insertions"), aligned.counts(), strict=True)
    )
    return output


def _sides(
    reference: Sentences, hypothesis: Sentences, first: Transform, second: Transform
) -> tuple[object, object, tuple[bool, bool]]:
    if type(reference) not in (str, list) or type(hypothesis) not in (str, list):
        reference, hypothesis = in_order(reference, hypothesis)
    if first is None and second is None:
        return reference, hypothesis, (False, False)
    are_divided = first is not None, second is not None
    return _transformed(reference, first), _transformed(hypothesis, second), are_divided


def _transformed(side: Sentences, transform: Transform) -> object:
    if transform is None:
        return side
    return transform([side] if isinstance(side, str) else list(side))


def wer(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = None,
    hypothesis_transform: Transform = None,
) -> float:
    """Word error rate: all errors over all reference words.

    Each side is a string, a list of strings, or a dictionary of them. A transform takes a list of
    strings and gives a list of words for each, as jiwer's do.
    """
    sides = _sides(reference, hypothesis, reference_transform, hypothesis_transform)
    return _native.error_rate(*sides, False)


def cer(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = None,
    hypothesis_transform: Transform = None,
) -> float:
    """Character error rate. Spaces between words count."""
    sides = _sides(reference, hypothesis, reference_transform, hypothesis_transform)
    return _native.error_rate(*sides, True)


def process_words(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = None,
    hypothesis_transform: Transform = None,
) -> WordOutput:
    """Aligns words, and gives every measure, count and alignment."""
    sides = _sides(reference, hypothesis, reference_transform, hypothesis_transform)
    return _output(WordOutput, _native.align_texts(*sides, False), ("wer", "mer", "wil", "wip"))


def process_characters(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = None,
    hypothesis_transform: Transform = None,
) -> CharacterOutput:
    """Aligns characters, and gives the error rate, counts and alignments."""
    sides = _sides(reference, hypothesis, reference_transform, hypothesis_transform)
    return _output(CharacterOutput, _native.align_texts(*sides, True), ("cer",))


def mer(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = None,
    hypothesis_transform: Transform = None,
) -> float:
    """Match error rate: errors over errors and hits."""
    return process_words(reference, hypothesis, reference_transform, hypothesis_transform).mer


def wil(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = None,
    hypothesis_transform: Transform = None,
) -> float:
    """Word information lost."""
    return process_words(reference, hypothesis, reference_transform, hypothesis_transform).wil


def wip(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = None,
    hypothesis_transform: Transform = None,
) -> float:
    """Word information preserved."""
    return process_words(reference, hypothesis, reference_transform, hypothesis_transform).wip
