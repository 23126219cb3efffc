"""What `saidwhen wer` does: files of any format, normalisers, breakdowns and tests."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from . import _native
from ._display import Tabular, frame
from ._sides import check
from ._transcript import Path, listed

if TYPE_CHECKING:
    from typing_extensions import Unpack

Preset: TypeAlias = Literal["none", "basic", "english"]
Side: TypeAlias = Path | Iterable[str] | Mapping[Any, str]


NOTEBOOK_TOKENS = 200_000
"""The page of a larger corpus would swell the notebook by megabytes."""


class Options(TypedDict, total=False):
    """The options of `saidwhen wer`."""

    pair: Literal["ids", "lines", "whole"] | None
    encoding: str | None
    ref_column: str | None
    hyp_column: str | None
    tiers: str | Iterable[str]
    language: str | None
    unit: Literal["word", "char", "mixed"]
    costs: Literal["unit", "sclite"]
    normalize: Preset
    substitutions: Mapping[str, str]
    ignore: Iterable[str]
    cpwer: bool
    interval: bool
    rounds: int
    seed: int
    top: int


@dataclass(frozen=True)
class _Rendered:
    """Stands in for the native result in a pickled report."""

    _summary: str
    _page: str

    def summary(self) -> str:
        return self._summary

    def page(self) -> str:
        return self._page


class _Report(Tabular):
    failures: list[str]
    """Files and recordings that could not be scored, and are in no total."""

    def __init__(self, native: _native.Evaluation, fields: dict[str, Any]) -> None:
        self._native: _native.Evaluation | _Rendered = native
        self._fields, self.failures = fields, native.failures()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": _Rendered(self._native.summary(), self._native.page())}

    def to_dict(self) -> dict[str, Any]:
        """What `saidwhen wer --json` gives."""
        return self._fields

    def write_html(self, path: Path) -> None:
        """Writes the page of `saidwhen wer -o report.html`."""
        _native.write_text(path, self._native.page())

    def __repr__(self) -> str:
        return self._native.summary().rstrip()

    def _repr_html_(self) -> str:
        scores = self._fields.get("systems", [self._fields])
        if sum(score["ref_length"] for score in scores) > NOTEBOOK_TOKENS:
            return f"<pre>{escape(repr(self))}</pre>"
        return frame(self._native.page())


class Score(_Report):
    """One hypothesis, scored. Each field of `to_dict()` is also an attribute."""

    wer: float
    errors: int
    ref_length: int
    hits: int
    substitutions: int
    deletions: int
    insertions: int
    items: list[dict[str, Any]]

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["_fields"][name]
        except KeyError:
            raise AttributeError(f"this score has no {name!r}") from None

    def records(self) -> list[dict[str, Any]]:
        """The counts of each item."""
        return self.items


class Evaluation(_Report):
    """Several hypotheses, scored and tested against each other."""

    @property
    def systems(self) -> list[dict[str, Any]]:
        """Each one's score."""
        return list(self._fields["systems"])

    @property
    def comparisons(self) -> list[dict[str, Any]]:
        """The paired test of each two."""
        return list(self._fields["comparisons"])

    def records(self) -> list[dict[str, Any]]:
        """The counts of each item of each system."""
        return [
            {"hypothesis": it["hypothesis"], **item} for it in self.systems for item in it["items"]
        ]


def score(reference: Side, hypothesis: Side, **options: Unpack[Options]) -> Score:
    """Scores a file or folder against another, or a list or dictionary of texts against another."""
    native = _evaluate(reference, [hypothesis], options)
    return Score(native, json.loads(native.json())["systems"][0])


def score_systems(
    reference: Side, hypotheses: Sequence[Side], **options: Unpack[Options]
) -> Evaluation:
    """Scores several hypotheses as `score` does, and tests each two against each other."""
    native = _evaluate(reference, hypotheses, options)
    return Evaluation(native, json.loads(native.json()))


def normalize(text: str, preset: Preset = "basic") -> str:
    """The words of `text` as they are scored, parted by single spaces."""
    return _native.normalize(text, preset)


def settings_of(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as the native module takes them."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    settings: dict[str, Any] = {name: options.get(name) for name in Options.__annotations__}
    settings.update({name: listed(options.get(name, ())) for name in ("ignore", "tiers")})
    settings["substitutions"] = list(options.get("substitutions", {}).items())
    return settings


def _evaluate(reference: Side, hypotheses: Sequence[Side], options: Options) -> _native.Evaluation:
    settings = settings_of(options)
    sides: list[Any] = [reference, *hypotheses]
    if check(sides):
        texts = [text for side in sides for text in side.values()]
        sides = [[(str(key), text) for key, text in side.items()] for side in sides]
    else:
        sides = [it if isinstance(it, str | os.PathLike) else list(it) for it in sides]
        texts = [text for side in sides if isinstance(side, list) for text in side]
    kinds = {isinstance(side, list) for side in sides}
    if len(kinds) > 1 or not all(isinstance(text, str) for text in texts):
        raise ValueError("give a path for every side, or a list of strings for every side")
    native = _native.score((sides[0], sides[1:]), settings)
    for message in native.warnings() + native.failures():
        warnings.warn(message, stacklevel=3)
    return native
