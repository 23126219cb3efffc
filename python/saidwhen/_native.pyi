import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Path: TypeAlias = str | os.PathLike[str]
_Source: TypeAlias = tuple[_Path, str | None] | tuple[str, str | None, str]
_Reading: TypeAlias = tuple[str | None, str | None, list[str]]
_Parts: TypeAlias = tuple[str, str | None]

_Reported: TypeAlias = tuple[_Parts, str]
_Floats: TypeAlias = NDArray[np.float32]
_Sound: TypeAlias = _Path | tuple[_Floats, int]
_Network: TypeAlias = tuple[list[str], int, float, Callable[[_Floats], _Floats]]
_Job: TypeAlias = tuple[_Path, _Path, _Path]

__all__ = [
    "Aligned",
    "Aligner",
    "Batch",
    "CTC_MODEL",
    "Evaluation",
    "Transcriber",
    "VERSION",
    "align_texts",
    "compare",
    "distance",
    "dtw",
    "error_rate",
    "fingerprint",
    "forced_align",
    "format_of",
    "is_file_name",
    "normalize",
    "output_extension",
    "pair_recordings",
    "pair_transcripts",
    "put_text",
    "read",
    "read_text",
    "render",
    "retokenize",
    "review",
    "run",
    "score",
    "score_pairs",
    "set_threads",
    "utr",
    "write_text",
]

VERSION: str
CTC_MODEL: str

def run(args: list[str]) -> int: ...
def set_threads(threads: int | None) -> None: ...

@final
class Aligned:
    def counts(self) -> tuple[int, int, int, int]: ...
    def rates(self) -> tuple[float, float, float, float]: ...
    def tokens(self, of_hypotheses: bool) -> list[list[str]]: ...
    def chunks(self) -> list[list[tuple[str, int, int, int, int]]]: ...

def error_rate(
    reference: object, hypothesis: object, is_divided: tuple[bool, bool], by_character: bool
) -> float: ...
def align_texts(
    reference: object, hypothesis: object, is_divided: tuple[bool, bool], by_character: bool
) -> Aligned: ...

@final
class Evaluation:
    def json(self) -> str: ...
    def warnings(self) -> list[str]: ...
    def failures(self) -> list[str]: ...
    def summary(self) -> str: ...
    def page(self) -> str: ...

def score(inputs: tuple[object, object], settings: dict[str, Any]) -> Evaluation: ...
def normalize(text: str, preset: str) -> str: ...
def is_file_name(text: str) -> bool: ...
def read(source: _Source, reading: _Reading) -> _Parts: ...
def render(source: _Source, to: str, recording: str) -> str: ...
def format_of(path: _Path, to: str | None) -> str: ...
def forced_align(
    log_probs: NDArray[np.float32], targets: NDArray[np.int64], blank: int
) -> tuple[NDArray[np.uint32], _Floats]: ...
def dtw(cost: _Floats) -> NDArray[np.int64]: ...
def distance(
    source: str, target: str, sub_cost: float, transpose: str | None, by_words: bool
) -> float: ...
def utr(
    source: _Source,
    recognised: _Source,
    name: str,
    method: str,
    tuning: tuple[bool | None, float | None, int | None, float | None],
) -> _Reported: ...
def compare(gold: _Source, hypothesis: _Source, name: str, exact: bool) -> _Reported: ...
def retokenize(
    source: _Source, tokens: _Path | list[list[str]], name: str, analysis: bool
) -> _Reported: ...

@final
class Aligner:
    def __new__(
        cls,
        engine: str | None,
        model: str | None,
        language: str | None,
        allow_mismatch: bool,
        channel: str | None,
        reading: _Reading,
        network: _Network | None,
    ) -> Aligner: ...
    def load(self) -> None: ...
    def align(self, audio: _Sound, source: _Source, name: str) -> _Reported: ...
    def align_emissions(
        self,
        emissions: tuple[_Floats, list[str], int, float],
        audio: _Sound | None,
        source: _Source,
        name: str,
    ) -> _Reported: ...

def output_extension(to: str) -> str: ...
def pair_recordings(
    folder: _Path, output: _Path, to: str
) -> tuple[list[tuple[Path, Path, Path]], list[Path], list[str]]: ...

@final
class Batch:
    def __new__(
        cls, aligner: Aligner, output: _Path, to: str, redo: bool, overwrite: bool
    ) -> Batch: ...
    def plan(self, jobs: Sequence[_Job]) -> list[tuple[str, str]]: ...
    def run(self, paths: _Job) -> tuple[str | None, str, list[str]]: ...

def put_text(
    folder: _Path, name: str, text: str, inputs: Sequence[_Path], leave: tuple[bool, bool]
) -> bool: ...
def fingerprint(paths: Sequence[_Path]) -> str: ...
def pair_transcripts(
    reference: _Path, hypothesis: _Path
) -> tuple[list[tuple[str, list[Path], list[Path]]], list[str]]: ...
def score_pairs(
    pairs: list[tuple[str, list[str], list[str]]], settings: dict[str, Any]
) -> Evaluation: ...
def review(audio: _Sound, source: _Source, name: str, warnings: list[str]) -> str: ...
def read_text(path: _Path, encoding: str | None) -> str: ...
def write_text(path: _Path, text: str) -> None: ...

@final
class Transcriber:
    def __new__(
        cls, model: str | None, language: str | None, channel: str | None
    ) -> Transcriber: ...
    def transcribe(self, audio: _Sound) -> _Reported: ...
