"""Hard speech: how far off its times are, and how true its statuses and confidences."""

from __future__ import annotations

import tempfile
from functools import cache
from pathlib import Path
from statistics import fmean

from bench import Bench, Figures
from conditions import ALONE, TOGETHER, record
from measures import WORST_MS, Timed, Truth, errors, is_aligned, share, truths, with_truths, words

TIMED = (*ALONE, *TOGETHER, "conversation", "songs")
FAR_MS = 200
"""A word with an edge further off is not where it was put. In songs it is half as much again."""


@cache
def results(bench: Bench, name: str) -> list[list[tuple[Timed | None, Truth]]]:
    """For each recording, its labelled words beside ours."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) if name in ALONE + TOGETHER else bench.corpus / name
        if name in ALONE + TOGETHER:
            record(bench.corpus, name, folder)
        clips = [it for it in sorted(folder.iterdir()) if it.suffix in (".wav", ".flac", ".mp3")]
        texts = {clip: clip.with_suffix(".txt").read_text(encoding="utf-8") for clip in clips}
        if name == "songs":
            found = [bench.align({it: texts[it]}, "--language", it.stem[:2])[0] for it in clips]
        else:
            found = bench.align(texts, kind="tsv" if name in TOGETHER else "txt")
        pairs = zip(clips, found, strict=True)
        return [[*with_truths(words(lines), clip.with_suffix(".txt"))] for clip, lines in pairs]


def timing(bench: Bench, name: str) -> Figures:
    files, far = results(bench, name), FAR_MS * (1.5 if name == "songs" else 1)
    pairs = [pair for file in files for pair in file]
    return {
        "mean ms": fmean(min(error, WORST_MS) for pair in pairs for error in errors(*pair)),
        "% aligned": share(is_aligned(word) for word, _ in pairs),
        "% false": share(max(errors(*pair)) > far for pair in pairs if is_aligned(pair[0])),
        "% refused": share(not any(word for word, _ in file) for file in files),
    }


def children(bench: Bench) -> Figures:
    """To be fooled is to call words aligned when each clip has another's text."""
    texts = bench.texts("children/*.flac")
    said = [*texts.values()]
    right, wrong = (
        bench.align(texts),
        bench.align(dict(zip(texts, said[7:] + said[:7], strict=True))),
    )
    count = sum(len(text.split()) for text in said)
    aligned, fooled = (
        sum(is_aligned(w) for it in side for w in words(it)) for side in (right, wrong)
    )
    return {
        "% aligned": 100 * aligned / count,
        "% refused": share(not lines for lines in right),
        "% fooled": 100 * fooled / count,
    }


def overlaps(span: Timed, it: Truth) -> bool:
    return bool(
        1000 * span["start"] < float(it["end_ms"]) and float(it["start_ms"]) < 1000 * span["end"]
    )


def left_out(bench: Bench) -> Figures:
    """How often a sentence's missing word is reported, and how often a word of a whole one is."""
    whole, short, missing = {}, {}, []
    for number, clip in enumerate(bench.texts("timit/*.wav")):
        rows = truths(clip.with_suffix(".words.tsv"))
        whole[clip] = " ".join(row["word"] for row in rows)
        missing.append(rows.pop(number % len(rows)))
        short[clip] = " ".join(row["word"] for row in rows)
    found = [it.get("untranscribed", []) for it in bench.documents(short)]
    return {
        "% reported": share(
            any(overlaps(span, it) for span in spans)
            for spans, it in zip(found, missing, strict=True)
        ),
        "% false": share(bool(it.get("untranscribed")) for it in bench.documents(whole)),
    }


def calibration(bench: Bench) -> Figures:
    """In each range of confidence, the share of words that are where they were put.

    The words are those of every set here, and of TIMIT with every fourth word replaced.
    """
    cases = [
        (word["confidence"], max(errors(word, truth)) <= FAR_MS)
        for name in TIMED
        for file in results(bench, name)
        for word, truth in file
        if word and word["start"] is not None
    ]
    labels = {it: truths(it.with_suffix(".words.tsv")) for it in bench.texts("timit/*.wav")}
    spare = [row["word"] for rows in labels.values() for row in rows][::-1]
    texts = {
        clip: " ".join(spare.pop(0) if n % 4 == 2 else row["word"] for n, row in enumerate(rows))
        for clip, rows in labels.items()
    }
    for lines, rows in zip(bench.align(texts, "--allow-mismatch"), labels.values(), strict=True):
        cases += [
            (word["confidence"], word["text"] == it["word"] and max(errors(word, it)) <= FAR_MS)
            for word, it in zip(words(lines), rows, strict=True)
            if word["start"] is not None
        ]
    figures, gap = {}, 0.0
    for low, high in [(0, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1)]:
        inside = [case for case in cases if low <= min(case[0], 0.999) < high]
        figures[f"% right at {low}-{high}"] = share(is_there for _, is_there in inside)
        gap += abs(sum(confidence - is_there for confidence, is_there in inside))
    return figures | {"% miscalibrated": 100 * gap / len(cases)}
