"""What counts as a right time."""

from __future__ import annotations

import csv
import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

Timed = dict[str, Any]
"""A word or an utterance of timed JSON."""
Truth = dict[str, str]
"""A row of the corpus, with `start_ms` and `end_ms`."""

WORST_MS = 500.0
"""The error at each end of what has no time."""


def truths(path: Path) -> list[Truth]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, dialect="excel-tab", quoting=csv.QUOTE_NONE))


def share(flags: Iterable[bool]) -> float:
    """In percent."""
    return 100 * fmean([*flags] or [0])


def words(utterances: Iterable[Timed]) -> list[Timed]:
    return [word for utterance in utterances for word in utterance["words"]]


def is_aligned(word: Timed | None) -> bool:
    return word is not None and word["status"] == "aligned"


def errors(found: Timed | None, truth: Truth) -> tuple[float, float]:
    """Of the start and of the end, in milliseconds."""
    if found is None or found["start"] is None:
        return WORST_MS, WORST_MS
    start, end = (abs(1000 * found[it] - float(truth[it + "_ms"])) for it in ("start", "end"))
    return start, end


def same_spelling(ours: Iterable[str], theirs: Iterable[str]) -> dict[int, int]:
    """For each place in `ours` that has one, its place in `theirs`."""
    sides = [[re.sub(r"\W", "", it).lower() for it in side] for side in (ours, theirs)]
    runs = difflib.SequenceMatcher(a=sides[0], b=sides[1], autojunk=False).get_matching_blocks()
    return {run.a + step: run.b + step for run in runs for step in range(run.size)}


def with_truths(found: Sequence[Timed], text: Path) -> Iterator[tuple[Timed | None, Truth]]:
    """Each labelled word that `text` has too, beside our word for it."""
    rows = truths(text.with_suffix(".words.tsv"))
    labels = [row["word"] for row in rows]
    places = same_spelling(labels, (word["text"] for word in found))
    for index in same_spelling(labels, text.read_text(encoding="utf-8").split()):
        yield found[places[index]] if index in places else None, rows[index]


def bullets(chat: str) -> Iterator[tuple[bool, Timed | None]]:
    """For each utterance of CHAT, whether it has a transcribed word, and its time."""
    for tier in re.findall(r"^\*\w+:\t(.*(?:\n\t.*)*)", chat, re.MULTILINE):
        has_word = any(
            it != "xxx" and re.match(r"(&-)?\w", it) for it in tier.split("\x15")[0].split()
        )
        times = re.search(r"\x15(\d+)_(\d+)\x15\s*$", tier)
        yield has_word, times and {"start": int(times[1]) / 1000, "end": int(times[2]) / 1000}
