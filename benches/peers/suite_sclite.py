"""`saidwhen sclite` against NIST's own, from Debian's sctk package, with the same arguments."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness import Row, Setup, time_process

CALL = "4320211.txt"


def write_trn(path: Path, lines: Iterable[tuple[str, str]]) -> Path:
    path.write_text("".join(f"{text} ({key})\n" for key, text in lines))
    return path


def with_markup(words: list[str]) -> str:
    """One word in thirty becomes an alternation, an optional word or a fragment."""
    rng = random.Random(0)
    shapes = ["{}", "{{ {} / @ }}", "{{ {} / you know }}", "({})", "{}-"]
    return " ".join(rng.choices(shapes, [116, 1, 1, 1, 1])[0].format(word) for word in words)


def side_by_side(setup: Setup, job: str, reference: Path, hypothesis: Path, *flags: str) -> Row:
    arguments: list[str | Path] = ["-r", reference, "trn", "-h", hypothesis, "trn", "-i", "rm"]
    arguments += [*flags, "-o", "all", "stdout"]
    ours, report = time_process(setup.binary, "sclite", "--threads", "1", *arguments)
    theirs, expected = time_process("sctk", "sclite", *arguments)
    # A long title widens the two programs' tables differently.
    if cells(report) != cells(expected):
        raise AssertionError(f"{job}: the reports differ")
    return Row(f"sclite: {job}", ours, "sclite", theirs)


def cells(report: str) -> list[str]:
    return [cell for cell in report.replace("|", " ").split() if cell.strip("-=+,.`'")]


def rows(setup: Setup) -> Iterator[Row]:
    files = []
    for side in ["ref", "hyp"]:
        lines = (setup.corpus / f"librispeech-wer/{side}.txt").read_text().splitlines()
        fields = (line.partition(" ") for line in lines)
        files.append(write_trn(setup.scratch / f"{side}.trn", ((k, text) for k, _, text in fields)))
    yield side_by_side(setup, "2,939 short pairs", files[0], files[1])

    said, heard = (
        (setup.corpus / "earnings21" / side / CALL).read_text().split()
        for side in ["ref", "hyp/google"]
    )
    hypothesis = write_trn(setup.scratch / "hyp.trn", [("call-1", " ".join(heard))])
    reference = write_trn(setup.scratch / "ref.trn", [("call-1", " ".join(said))])
    yield side_by_side(setup, f"one call of {len(said):,} words", reference, hypothesis)
    write_trn(reference, [("call-1", with_markup(said))])
    yield side_by_side(setup, "that call with markup, -D -F", reference, hypothesis, "-D", "-F")
