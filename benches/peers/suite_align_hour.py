"""`saidwhen align` on an hour whose transcript has lines removed and lines invented."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import Row, Setup, time_process
from suite_align import RATE, Line, decode, read_lines

INVENTED = "the purple engine of the northern parliament was sold to a dentist in the spring"


def long_recording(corpus: Path, audio: Path, seconds: float, rate: int) -> list[Line]:
    """Repeats the long readings, and returns their lines with some removed and some invented."""
    folder = corpus / "long-speech"
    parts = {name: decode(folder / f"{name}.mp3") for name in ("ljspeech", "librispeech")}
    command = f"ffmpeg -v error -y -f s16le -ar {RATE} -i - -ar {rate}".split()
    lines: list[Line] = []
    with subprocess.Popen([*command, str(audio)], stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        length = 0.0
        while length < seconds:
            for name, samples in parts.items():
                lines += read_lines(folder, name, length)
                encoder.stdin.write(samples)
                length += len(samples) / 2 / RATE
    # One invented line stands between spoken ones, and one in the place of a removed one.
    lines[len(lines) // 3] = Line(INVENTED, None)
    lines.insert(len(lines) // 2, Line(INVENTED, None))
    removed = {i for i in range(len(lines)) if i % 23 == 7 or i % 101 in range(50, 55)}
    return [line for i, line in enumerate(lines) if i not in removed or line.extent is None]


def placement(lines: list[Line], result: str) -> tuple[float, int]:
    """The share of spoken words inside their own line, and how many invented ones are aligned."""
    words = iter(word for line in json.loads(result)["utterances"] for word in line["words"])
    inside, invented = [], 0
    for line in lines:
        for text in line.text.split():
            word = next(words)
            assert word["text"] == text
            if line.extent is None:
                invented += word["status"] == "aligned"
            else:
                timed = word["start"] is not None
                middle = (word["start"] + word["end"]) / 2 if timed else -1
                inside.append(line.extent[0] <= middle <= line.extent[1])
    return sum(inside) / len(inside), invented


def rows(setup: Setup) -> Iterator[Row]:
    audio, text = setup.scratch / "hour.flac", setup.scratch / "hour.txt"
    lines = long_recording(setup.corpus, audio, 3600, 44_100)
    text.write_text("\n".join(line.text for line in lines))
    cost, result = time_process(setup.binary, "align", audio, text)
    inside, invented = placement(lines, result)
    assert inside >= 0.995, inside
    assert invented == 0
    yield Row(f"Align 64 min of 44.1 kHz FLAC, {inside:.2%} of words in their own line", cost)
