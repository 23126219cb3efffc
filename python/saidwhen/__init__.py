"""Scores transcripts and times them to audio.

>>> import saidwhen
>>> saidwhen.wer("shut the gate", "shut a gate")
0.3333333333333333
"""

from ._arrays import dtw, forced_align
from ._audio import Aligner, align
from ._chat import Comparison, compare, retokenize, utr
from ._distance import distance
from ._measures import (
    AlignmentChunk,
    CharacterOutput,
    WordOutput,
    cer,
    mer,
    process_characters,
    process_words,
    wer,
    wil,
    wip,
)
from ._native import VERSION as __version__
from ._native import set_threads
from ._review import Review, review
from ._score import Evaluation, Score, normalize, score, score_systems
from ._transcribe import Transcriber, transcribe
from ._transcript import Transcript, Utterance, Word, parse, read
from ._visualize import visualize_alignment

__all__ = [
    "Aligner",
    "AlignmentChunk",
    "CharacterOutput",
    "Comparison",
    "Evaluation",
    "Review",
    "Score",
    "Transcriber",
    "Transcript",
    "Utterance",
    "Word",
    "WordOutput",
    "__version__",
    "align",
    "cer",
    "compare",
    "distance",
    "dtw",
    "forced_align",
    "mer",
    "normalize",
    "parse",
    "process_characters",
    "process_words",
    "read",
    "retokenize",
    "review",
    "score",
    "score_systems",
    "set_threads",
    "transcribe",
    "utr",
    "visualize_alignment",
    "wer",
    "wil",
    "wip",
]
