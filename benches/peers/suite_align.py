"""`saidwhen align` as a whole process, against PyTorch with torchaudio."""

from __future__ import annotations

import csv
import json
import re
import subprocess
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from harness import Row, Setup, time_call, time_process

if TYPE_CHECKING:
    from collections.abc import Callable

MODEL = "facebook/wav2vec2-base-960h"
RATE = 16_000


@dataclass(frozen=True)
class Line:
    """A line of a transcript, and its extent in seconds unless it was never spoken."""

    text: str
    extent: tuple[float, float] | None


def read_lines(folder: Path, name: str, offset: float = 0.0) -> list[Line]:
    with (folder / f"{name}.lines.tsv").open() as file:
        times = list(csv.DictReader(file, delimiter="\t"))
    texts = (folder / f"{name}.txt").read_text().splitlines()
    return [
        Line(text, (offset + float(row["start_ms"]) / 1000, offset + float(row["end_ms"]) / 1000))
        for text, row in zip(texts, times, strict=True)
    ]


def decode(path: Path) -> bytes:
    """16 kHz mono, 16 bits a sample."""
    command = ["ffmpeg", "-v", "error", "-i", str(path), "-ar", str(RATE), "-ac", "1"]
    return subprocess.run([*command, "-f", "s16le", "-"], capture_output=True, check=True).stdout


def pytorch_aligner() -> Callable[[bytes, str], list[float]]:
    """torchaudio's recipe for forced alignment: samples and text in, word starts out."""
    import torch
    from torchaudio.functional import forced_align, merge_tokens
    from transformers import AutoTokenizer, Wav2Vec2ForCTC

    warnings.filterwarnings("ignore", message=".*deprecated.*")
    model = Wav2Vec2ForCTC.from_pretrained(MODEL).eval()
    ids = AutoTokenizer.from_pretrained(MODEL).get_vocab()

    def align(pcm: bytes, text: str) -> list[float]:
        samples = torch.frombuffer(bytearray(pcm), dtype=torch.int16).float()
        samples = (samples - samples.mean()) / samples.std()
        letters = "|".join(re.sub("[^A-Z']", "", word) for word in text.upper().split())
        with torch.inference_mode():
            log_probs = model(samples[None]).logits.log_softmax(-1)
        labels, scores = forced_align(log_probs, torch.tensor([[ids[c] for c in letters]]))
        spans = zip(merge_tokens(labels[0], scores[0]), "|" + letters, strict=False)
        return [span.start * 0.02 for span, before in spans if before == "|"]

    return align


def against_pytorch(setup: Setup, line_count: int) -> Iterator[Row]:
    """The peer gets its model loaded, its audio decoded, and each line cut out for it."""
    import torch

    folder = setup.corpus / "long-speech"
    lines = read_lines(folder, "librispeech")[:line_count]
    extents = [line.extent for line in lines if line.extent]
    pcm = decode(folder / "librispeech.mp3")
    clips = [pcm[2 * int(start * RATE) : 2 * int(end * RATE)] for start, end in extents]
    audio, text = setup.scratch / "speech.wav", setup.scratch / "speech.txt"
    encode = f"ffmpeg -v error -y -f s16le -ar {RATE} -i -".split()
    subprocess.run([*encode, str(audio)], input=b"".join(clips), check=True)
    text.write_text("\n".join(line.text for line in lines))
    peer = pytorch_aligner()
    peer(clips[0][: 2 * RATE], "warm")

    def run_peer(starts: list[float]) -> None:
        pairs = zip(clips, lines, extents, strict=True)
        starts[:] = [at + t for clip, line, (at, _) in pairs for t in peer(clip, line.text)]

    for threads in (1, 2):
        ours, result = time_process(setup.binary, "align", audio, text, f"--threads={threads}")
        torch.set_num_threads(threads)
        starts: list[float] = []
        theirs = time_call(partial(run_peer, starts))
        words = [word for line in json.loads(result)["utterances"] for word in line["words"]]
        pairs = zip(words, starts, strict=True)
        assert median(abs((word["start"] or 0) - start) for word, start in pairs) < 0.1
        job = f"Align {extents[-1][1]:.0f} s, {threads} thread{'s' * (threads > 1)}"
        yield Row(job, ours, "PyTorch and torchaudio, model loaded", theirs)


def rows(setup: Setup) -> Iterator[Row]:
    yield from against_pytorch(setup, 1)
    yield from against_pytorch(setup, 12)
