"""The aligner, with the path, beside rapidfuzz; and `saidwhen find` beside edlib and tre-agrep."""

from __future__ import annotations

import json
import platform
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import edlib
from harness import Cost, Row, Setup, example, time_call, time_process
from rapidfuzz.distance import Indel, Levenshtein

Pair = tuple[Sequence[str], Sequence[str]]
SYSTEMS = {"google": "21% WER", "kaldi-librispeech": "56% WER"}


def rows(setup: Setup) -> Iterator[Row]:
    yield from alignments(setup)
    yield from searches(setup)


def alignments(setup: Setup) -> Iterator[Row]:
    for system, rate in SYSTEMS.items():
        words = calls(setup, system)
        letters = [("_".join(ref), "_".join(hyp)) for ref, hyp in words]
        yield against_rapidfuzz(setup, f"Align 12 calls by word, {rate}", words)
        yield against_rapidfuzz(setup, f"Align 12 calls by character, {rate}", letters)
        yield against_rapidfuzz(setup, f"Align 12 calls, substitution 2, {rate}", words, "two")
        if platform.machine() == "x86_64":
            name = f"Align 12 calls by word with AVX2, {rate}"
            yield against_rapidfuzz(setup, name, words, "unit", "avx2")
    short = utterances(setup)
    yield against_rapidfuzz(setup, f"Align {len(short):,} short pairs by word", short)
    letters = [("_".join(ref), "_".join(hyp)) for ref, hyp in short]
    yield against_rapidfuzz(setup, f"Align {len(short):,} short pairs by character", letters)
    passages = [joined(short[first : first + 10]) for first in range(0, len(short), 10)]
    yield against_rapidfuzz(setup, f"Align {len(passages)} pairs of about 180 words", passages)

    every = [pair for system in [*SYSTEMS, "rev-espnet"] for pair in calls(setup, system)]
    google = calls(setup, "google")
    yield against_rapidfuzz(setup, "Align one pair of 270,000 words", [joined(every)])
    yield Row("Align one pair of a million words", ours(setup, [joined(google * 11)], "unit")[0])
    yield Row("Align ten hours fuzzily", ours(setup, [joined(google)], "fuzzy")[0])


def calls(setup: Setup, system: str) -> list[Pair]:
    root = setup.corpus / "earnings21"
    return [
        (ref.read_text().split(), (root / "hyp" / system / ref.name).read_text().split())
        for ref in sorted((root / "ref").iterdir())
    ]


def utterances(setup: Setup) -> list[Pair]:
    def by_id(name: str) -> dict[str, list[str]]:
        lines = (setup.corpus / "librispeech-wer" / name).read_text().splitlines()
        return {fields[0]: fields[1:] for fields in map(str.split, lines)}

    hypotheses = by_id("hyp.txt")
    return [(words, hypotheses[name]) for name, words in by_id("ref.txt").items()]


def joined(pairs: list[Pair]) -> Pair:
    return [w for ref, _ in pairs for w in ref], [w for _, hyp in pairs for w in hyp]


def ours(setup: Setup, pairs: Sequence[Pair], job: str, *kernel: str) -> tuple[Cost, int]:
    """The aligner's time, its whole process's memory, and the total cost."""
    path = setup.scratch / "pairs.txt"
    path.write_text("".join(" ".join(side) + "\n" for pair in pairs for side in pair))
    process, output = time_process(example("dp-align", "time_align"), path, job, *kernel, budget=0)
    cost, seconds = output.split()
    return replace(process, seconds=float(seconds)), int(cost)


def against_rapidfuzz(
    setup: Setup, name: str, pairs: Sequence[Pair], job: str = "unit", *kernel: str
) -> Row:
    """rapidfuzz at its best: items already coded as characters, with or without a hint."""
    coded = [as_characters(pair) for pair in pairs]
    cost, total = ours(setup, pairs, job, *kernel)
    ways: list[Callable[[], int]] = [lambda: sum(len(Indel.editops(a, b)) for a, b in coded)]
    if job == "unit":
        ways = [
            lambda: sum(len(Levenshtein.editops(a, b, score_hint=64)) for a, b in coded),
            lambda: sum(len(Levenshtein.editops(a, b)) for a, b in coded),
        ]

    def checked(way: Callable[[], int]) -> Cost:
        totals = set()
        seconds = time_call(lambda: totals.add(way()), budget=0.2)
        if totals != {total}:
            raise AssertionError(f"{name}: rapidfuzz gives {totals}, saidwhen {total}")
        return seconds

    return Row(name, cost, "rapidfuzz editops", min(map(checked, ways), key=lambda c: c.seconds))


def as_characters(pair: Pair) -> tuple[str, str]:
    codes: dict[str, str] = {}
    ref, hyp = ("".join(codes.setdefault(w, chr(len(codes) + 1)) for w in side) for side in pair)
    return ref, hyp


def searches(setup: Setup) -> Iterator[Row]:
    """50 MB of shuffled words, with a misspelled phrase on 100 of its lines."""
    pattern, planted, edits = "quarterly dividend policy", "quartely divident policy", 2
    words = [word for word in joined(calls(setup, "google"))[0] if word.isascii()]
    chance = random.Random(1)
    lines = [" ".join(chance.choices(words, k=14)) for _ in range(640_000)]
    for index in chance.sample(range(len(lines)), 100):
        lines[index] += f" {planted} here"
    path = setup.scratch / "haystack.txt"
    path.write_text("\n".join(lines) + "\n")
    text, limit = path.read_bytes(), str(edits)

    cost, output = time_process(setup.binary, "find", pattern, path, "-k", limit, "--json")
    hits = json.loads(output)["hits"]
    name = f"Find a phrase in {len(text) / 1e6:.0f} MB"

    def infix() -> list[tuple[int, int]]:
        return list(edlib.align(pattern.encode(), text, mode="HW", k=edits)["locations"])

    if len(infix()) != len(hits):
        raise AssertionError(f"edlib finds {len(infix())} hits, saidwhen {len(hits)}")
    yield Row(name, cost, "edlib, text in memory", time_call(infix))

    peer, output = time_process("tre-agrep", "-n", "-k", "-E", limit, pattern, path, budget=0)
    if [int(line.split(":")[0]) for line in output.splitlines()] != [h["line"] for h in hits]:
        raise AssertionError("tre-agrep finds other lines")
    yield Row(name, cost, "tre-agrep", peer)
