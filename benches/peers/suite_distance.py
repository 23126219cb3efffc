"""`saidwhen distance` with transposition and fractional costs, beside rapidfuzz.

saidwhen is timed as a whole process that also finds the path; rapidfuzz finds the distance.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import partial

from harness import Row, Setup, time_call, time_process
from rapidfuzz.distance import OSA, DamerauLevenshtein, Levenshtein

PEERS: dict[str, Callable[[str, str], float]] = {
    "--transpose osa": OSA.distance,
    "--transpose damerau": DamerauLevenshtein.distance,
    "--sub-cost 1.5": lambda a, b: Levenshtein.distance(a, b, weights=(2, 2, 3)) / 2,
}


def rows(setup: Setup) -> Iterator[Row]:
    root = setup.corpus / "earnings21"
    calls = sorted((root / "ref").iterdir(), key=lambda path: -path.stat().st_size)
    said, heard, other = (
        " ".join(path.read_text().lower().split())
        for path in [calls[0], root / "hyp/google" / calls[0].name, calls[1]]
    )
    for length, kind, target in [
        (20_000, "similar", heard),
        (5_000, "unrelated", other),
        (20_000, "unrelated", other),
    ]:
        texts = said[:length], target[:length]
        for flags in PEERS:
            yield row(setup, f"Distance `{flags}`, {length:,} {kind} characters", flags, texts)


def row(setup: Setup, name: str, flags: str, texts: tuple[str, str]) -> Row:
    paths = [setup.scratch / "a.txt", setup.scratch / "b.txt"]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    command = ["distance", "--files", "--json", *flags.split()]
    cost, output = time_process(setup.binary, *command, *paths, budget=0.2)
    peer, answers = partial(PEERS[flags], *texts), set()
    peer_cost = time_call(lambda: answers.add(peer()), budget=0.2)
    if answers != {json.loads(output)["distance"]}:
        raise AssertionError(f"{name}: rapidfuzz gives {answers}, saidwhen {output[:30]}")
    return Row(name, cost, "rapidfuzz distance", peer_cost)
