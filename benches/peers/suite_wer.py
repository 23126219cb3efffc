"""`saidwhen wer`, as a whole process on one thread, against peers with text in memory."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import jiwer
import meeteval
from harness import Cost, Row, Setup, time_call, time_process
from rapidfuzz.distance import Levenshtein
from whisper.normalizers import EnglishTextNormalizer


def rows(setup: Setup) -> Iterator[Row]:
    yield from whole_calls(setup)
    yield from short_pairs(setup)
    yield english(setup)
    yield cpwer(setup)
    yield from at_scale(setup)


def score(setup: Setup, *args: str | Path, normalize: str = "none") -> tuple[Cost, Any]:
    options = ("--normalize", normalize, "--json", "--threads", "1")
    cost, output = time_process(setup.binary, "wer", *args, *options, budget=0.5)
    return cost, json.loads(output)


def calls(setup: Setup, folder: str) -> tuple[Path, list[str]]:
    path = setup.corpus / "earnings21" / folder
    return path, [file.read_text().strip() for file in sorted(path.iterdir())]


def editops(references: list[str], hypotheses: list[str]) -> tuple[Cost, list[int]]:
    """rapidfuzz at its best: words already coded as characters, and a hint."""
    codes: dict[str, str] = {}
    coded = [
        [
            "".join(
                codes.setdefault(word, chr(0x10000 * (len(codes) >= 0xD800) + len(codes)))
                for word in text.split()
            )
            for text in side
        ]
        for side in (references, hypotheses)
    ]
    errors: list[int] = []

    def align() -> None:
        errors[:] = [
            len(Levenshtein.editops(*pair, score_hint=64)) for pair in zip(*coded, strict=True)
        ]

    return time_call(align, 0.5), errors


def whole_calls(setup: Setup) -> Iterator[Row]:
    reference, references = calls(setup, "ref")
    for system in ["google", "kaldi-librispeech"]:
        hypothesis, hypotheses = calls(setup, f"hyp/{system}")
        ours, found = score(setup, reference, hypothesis)
        theirs, errors = editops(references, hypotheses)
        assert errors == [item["errors"] for item in found["items"]]
        job = f"`wer`, 12 calls at {found['wer']:.0%} WER"
        yield Row(job, ours, "rapidfuzz `editops` alone", theirs)
        process = partial(jiwer.process_words, references, hypotheses)
        assert process().wer == found["wer"]
        yield Row(job, ours, "jiwer `process_words`", time_call(process, 0.5))


def short_pairs(setup: Setup) -> Iterator[Row]:
    paths = [setup.corpus / "librispeech-wer" / name for name in ("ref.txt", "hyp.txt")]
    ours, found = score(setup, *paths)
    process = partial(jiwer.process_words, utterances(paths[0]), utterances(paths[1]))
    assert process().wer == found["wer"]
    yield Row("`wer`, 2,939 short pairs", ours, "jiwer `process_words`", time_call(process, 0.5))


def utterances(path: Path) -> list[str]:
    return [line.partition(" ")[2] for line in sorted(path.read_text().splitlines())]


def english(setup: Setup) -> Row:
    """The peer only normalises; saidwhen also reads and scores."""
    (reference, references), (hypothesis, hypotheses) = (
        calls(setup, "ref"),
        calls(setup, "hyp/rev-espnet"),
    )
    ours, found = score(setup, reference, hypothesis, normalize="english")
    normalize = EnglishTextNormalizer()
    sides: list[list[str]] = []
    theirs = time_call(
        lambda: sides.extend(list(map(normalize, it)) for it in (references, hypotheses)), 0
    )
    rate = jiwer.wer(sides[0], sides[1])
    assert abs(found["wer"] - rate) < 0.01, (found["wer"], rate)
    job = f"`wer --normalize english`, 12 calls: {found['wer']:.2%}"
    return Row(job, ours, f"Whisper's normaliser alone: {rate:.2%}", theirs)


def cpwer(setup: Setup) -> Row:
    """Three calls, dealt out in turns to four speakers. The hypothesis misdeals a few."""
    rng = random.Random(0)
    speakers = rng.choices(range(4), k=200)
    paths = [setup.scratch / "ref.stm", setup.scratch / "hyp.stm"]
    for path, folder, slips in zip(paths, ["ref", "hyp/google"], [0, 0.1], strict=True):
        lines = []
        for call, text in enumerate(calls(setup, folder)[1][:3]):
            words = [word.strip("<>") for word in text.split()]
            for turn, speaker in enumerate(speakers):
                said = " ".join(words[turn * len(words) // 200 : (turn + 1) * len(words) // 200])
                name = f"{path.stem}{rng.randrange(4) if rng.random() < slips else speaker}"
                lines.append(f"call{call} 1 {name} {turn} {turn + 1} {said}\n")
        path.write_text("".join(lines))
    ours, found = score(setup, *paths, "--cpwer")
    measure = partial(meeteval.wer.cpwer, *map(str, paths))
    assert sum(rate.errors for rate in measure().values()) == found["cpwer"]["errors"]
    return Row("`wer --cpwer`, 3 calls of 4 speakers", ours, "meeteval", time_call(measure, 0.5))


def at_scale(setup: Setup) -> Iterator[Row]:
    sides = [utterances(setup.corpus / "librispeech-wer" / it) for it in ("ref.txt", "hyp.txt")]
    paths = [setup.scratch / "ref.txt", setup.scratch / "hyp.txt"]
    for count in [100_000, 1_000_000]:
        for path, lines in zip(paths, sides, strict=True):
            with path.open("w") as file:
                file.writelines(f"u{n} {lines[n % len(lines)]}\n" for n in range(count))
        cost, summary = time_process(setup.binary, "wer", *paths, "--threads", "1", budget=0)
        assert f"of {count:,} items" in summary
        yield Row(f"`wer`, {count:,} short pairs", cost)
