"""The text commands that no other suite times, from tiny input to ten times the usual; and `wer` on
input that is shaped to be slow."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from pathlib import Path

import srt
from harness import Row, Setup, time_call, time_process

HEADER = (
    "@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tPAR Participant\n"
    "@ID:\teng|demo|PAR|||||Participant|||\n"
)
SIZES = (10, 10_000, 100_000)


def vocabulary(rng: random.Random, size: int) -> list[str]:
    return ["".join(rng.choices("etaoinshrdlucm", k=rng.randint(2, 8))) for _ in range(size)]


def write_inputs(folder: Path, size: int) -> None:
    rng = random.Random(size)
    known = vocabulary(rng, 5000)
    words = rng.choices(known, [1 / rank for rank in range(1, len(known) + 1)], k=size)
    heard = [rng.choice(known) if rng.random() < 0.15 else word for word in words]
    for name, said in (("gold", words), ("asr", heard)):
        lines = [" ".join(said[at : at + 10]) for at in range(0, size, 10)]
        tiers = "".join(f"*PAR:\t{line} .\n" for line in lines)
        (folder / f"{name}.cha").write_text(f"{HEADER}{tiers}@End\n")
        (folder / f"{name}.txt").write_text("\n".join(lines))
    ctm = (f"gold A {index * 0.4:.1f} 0.3 {word}\n" for index, word in enumerate(heard))
    (folder / "asr.ctm").write_text("".join(ctm))
    (folder / "gold.trn").write_text(" ".join(words) + " (a-1)\n")
    (folder / "asr.trn").write_text(" ".join(heard) + " (a-1)\n")


def by_size(setup: Setup) -> Iterator[Row]:
    commands = {
        "wer": "@gold.txt @asr.txt",
        "sclite": "-r @gold.trn trn -h @asr.trn trn -i rm -o sum stdout",
        "compare": "@gold.cha @asr.cha -o @out.cha",
        "utr": "@gold.cha @asr.ctm -o @out.cha",
        "retokenize": "@gold.cha @gold.txt -o @out.cha",
        "convert": "@asr.ctm @out.srt",
        "distance": "--files @gold.txt @asr.txt --unit word",
        "find": "lantern @gold.txt -k 1",
        "spell": "acress --vocabulary @gold.txt",
    }
    for size in SIZES:
        (setup.scratch / str(size)).mkdir()
        write_inputs(setup.scratch / str(size), size)
    for name, line in commands.items():
        for size in SIZES:
            folder = setup.scratch / str(size)
            args = [folder / arg[1:] if arg.startswith("@") else arg for arg in line.split()]
            cost, _ = time_process(setup.binary, name, *args, "--threads", "1", budget=0.2)
            yield Row(f"`{name}`, {size:,} words", cost)


def subtitles(setup: Setup) -> Row:
    source, copy = setup.scratch / f"{SIZES[-1]}/out.srt", setup.scratch / "copy.srt"

    def rewrite() -> str:
        return str(srt.compose(srt.parse(source.read_text())))

    ours, _ = time_process(setup.binary, "convert", source, copy, "--threads", "1")
    assert copy.read_text().split() == rewrite().split()
    return Row(f"`convert` SRT to SRT, {SIZES[-1]:,} words", ours, "srt", time_call(rewrite))


def awkward(setup: Setup) -> Iterator[Row]:
    rng, size = random.Random(0), SIZES[-1]
    known = vocabulary(rng, 5000)
    cases = {
        "unrelated words": (rng.choices(known, k=size), map(str.upper, rng.choices(known, k=size))),
        "copies of one word, against half as many": (
            ["la"] * size,
            ["x", *["la"] * (size // 2), "x"],
        ),
    }
    sides = [setup.scratch / side for side in ("ref", "hyp")]
    options = ("--normalize", "none", "--json", "--threads", "1")
    for (name, texts), errors in zip(cases.items(), (size, size // 2), strict=True):
        for side, words in zip(sides, texts, strict=True):
            side.with_suffix(".txt").write_text(" ".join(words))
        files = [side.with_suffix(".txt") for side in sides]
        cost, output = time_process(setup.binary, "wer", *files, *options)
        assert json.loads(output)["errors"] == errors
        yield Row(f"`wer`, one line of {size:,} {name}", cost)
    for side in sides:
        side.mkdir()
        for number in range(size):
            (side / f"{number}.txt").write_text(f"red kite {side.name}")
    cost, output = time_process(setup.binary, "wer", *sides, *options)
    assert json.loads(output)["errors"] == size
    yield Row(f"`wer`, two folders of {size:,} files", cost)


def rows(setup: Setup) -> Iterator[Row]:
    yield from by_size(setup)
    yield subtitles(setup)
    yield from awkward(setup)
