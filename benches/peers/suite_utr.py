"""Utterance timing on one hour and on ten, made by joining the corpus's recordings end to end.

batchalign recovers utterance times only inside `align`, with its recogniser, so there is no peer.
"""

from __future__ import annotations

import csv
import json
import subprocess
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from harness import Row, Setup, time_process


def join_recordings(setup: Setup, hours: int) -> tuple[Path, Path]:
    """Conversation first, as its many short utterances are the most work."""
    sets = ("utr-coraal", "utr-ami", "utr-earnings")
    sources = [path for name in sets for path in sorted((setup.corpus / name).glob("*.cha"))]
    lines, words, offset, limit = ["@UTF8", "@Begin"], [], 0.0, hours * 3600
    for source in cycle(sources):
        if offset >= limit:
            break
        tiers = [line for line in source.read_text().splitlines() if line.startswith("*")]
        with source.with_suffix(".truth.tsv").open() as table:
            ends = [int(row["end_ms"]) / 1000 for row in csv.DictReader(table, delimiter="\t")]
        lines += [tier for tier, end in zip(tiers, ends, strict=True) if offset + end <= limit]
        for line in source.with_suffix(".asr.ctm").read_text().splitlines():
            _, _, start, length, word = line.split()
            if offset + float(start) <= limit:
                words.append(f"joined A {offset + float(start):.3f} {length} {word}\n")
        offset += max(ends) + 1
    chat, ctm = (setup.scratch / f"utr-{hours}h.{suffix}" for suffix in ("cha", "ctm"))
    chat.write_text("\n".join([*lines, "@End\n"]))
    ctm.write_text("".join(words))
    return chat, ctm


def rows(setup: Setup) -> Iterator[Row]:
    for hours in (1, 10):
        inputs = join_recordings(setup, hours)
        for strategy in ("auto", "global", "two-pass"):
            command: list[str | Path] = [setup.binary, "utr", *inputs, "--utr-strategy", strategy]
            done = subprocess.run([*command, "--json"], capture_output=True, check=True)
            report = json.loads(done.stdout)
            count = len(report["utterances"])
            assert report["matched"] > count / 2
            cost, _ = time_process(*command, "-o", setup.scratch / "timed.cha", budget=0.5)
            yield Row(f"utr {strategy}, {hours} h, {count:,} utterances", cost)
