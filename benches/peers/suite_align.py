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
from itertools import accumulate
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from harness import Row, Setup, time_call, time_process

if TYPE_CHECKING:
    from collections.abc import Callable

PARAKEET, WAV2VEC2 = "nvidia/parakeet-ctc-0.6b", "facebook/wav2vec2-base-960h"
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


def pytorch_aligner(name: str) -> Callable[[bytes, str], list[float]]:
    """torchaudio's recipe for forced alignment: samples and text in, word starts out."""
    import torch
    from torchaudio.functional import forced_align, merge_tokens
    from transformers import AutoFeatureExtractor, AutoModelForCTC, AutoTokenizer

    warnings.filterwarnings("ignore", message=".*deprecated.*")
    model = AutoModelForCTC.from_pretrained(name, dtype=torch.float32).eval()
    extractor = AutoFeatureExtractor.from_pretrained(name)
    tokenizer, blank = AutoTokenizer.from_pretrained(name), model.config.pad_token_id
    spell, step = (str.upper, 0.02) if name == WAV2VEC2 else (str.lower, 0.08)

    def align(pcm: bytes, text: str) -> list[float]:
        samples = torch.frombuffer(bytearray(pcm), dtype=torch.int16).float() / 32_768
        words = [spell(re.sub("[^A-Za-z']", "", word)) for word in text.split()]
        ids = [tokenizer.encode(word, add_special_tokens=False) for word in words]
        if name == WAV2VEC2:
            ids = [[*word, tokenizer.word_delimiter_token_id] for word in ids]
        with torch.inference_mode():
            given = extractor(samples.numpy(), sampling_rate=RATE, return_tensors="pt")
            log_probs = model(**given).logits.log_softmax(-1)
        labels, scores = forced_align(log_probs, torch.tensor([sum(ids, [])]), blank=blank)
        spans = merge_tokens(labels[0], scores[0], blank)
        return [spans[at].start * step for at in accumulate(map(len, ids[:-1]), initial=0)]

    return align


def against_pytorch(setup: Setup, model: str, line_count: int) -> Iterator[Row]:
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
    peer = pytorch_aligner(model)
    command = setup.binary, "align", audio, text, f"--model={model}"
    # The first run of all makes the cache of weights.
    subprocess.run(command, capture_output=True, check=True)
    peer(clips[0][: 2 * RATE], "warm")

    def run_peer(starts: list[float]) -> None:
        pairs = zip(clips, lines, extents, strict=True)
        starts[:] = [at + t for clip, line, (at, _) in pairs for t in peer(clip, line.text)]

    for threads in (1, 2):
        ours, result = time_process(*command, f"--threads={threads}")
        torch.set_num_threads(threads)
        starts: list[float] = []
        theirs = time_call(partial(run_peer, starts))
        words = [word for line in json.loads(result)["utterances"] for word in line["words"]]
        pairs = zip(words, starts, strict=True)
        assert median(abs((word["start"] or 0) - start) for word, start in pairs) < 0.15
        job = f"Align {extents[-1][1]:.0f} s with {model}, {threads} thread{'s' * (threads > 1)}"
        yield Row(job, ours, "PyTorch and torchaudio, model loaded", theirs)


def rows(setup: Setup) -> Iterator[Row]:
    for model in (PARAKEET, WAV2VEC2):
        yield from against_pytorch(setup, model, 1)
        yield from against_pytorch(setup, model, 12)
