"""Greedy transcription against PyTorch and faster-whisper, on the same weights and one thread.

Ours is the whole process, word times included. The peers' models are loaded beforehand.
"""

from __future__ import annotations

import csv
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import faster_whisper
import jiwer
import torch
import transformers
from ctranslate2.converters import TransformersConverter
from harness import Row, Setup, time_call, time_process
from whisper.normalizers import EnglishTextNormalizer

MODEL = os.environ.get("SAIDWHEN_WHISPER", "openai/whisper-base")
SECONDS = float(os.environ.get("SAIDWHEN_SECONDS", "120"))


def excerpt(setup: Setup) -> tuple[Path, str, float]:
    """The whole lines of read speech that fit in SECONDS: audio, text and length."""
    folder = setup.corpus / "long-speech"
    with open(folder / "librispeech.lines.tsv", encoding="utf-8") as table:
        ends = [float(row["end_ms"]) / 1000 for row in csv.DictReader(table, delimiter="\t")]
    ends = [end for end in ends if end <= SECONDS]
    lines = (folder / "librispeech.txt").read_text(encoding="utf-8").splitlines()[: len(ends)]
    audio = setup.scratch / "speech.wav"
    cut = ["-i", str(folder / "librispeech.mp3"), "-t", str(ends[-1]), "-ar", "16000", "-ac", "1"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *cut, str(audio)], check=True)
    return audio, " ".join(lines), ends[-1]


def pytorch(audio: Path) -> Callable[[], str]:
    torch.set_num_threads(1)
    model = transformers.WhisperForConditionalGeneration.from_pretrained(MODEL)
    processor = transformers.WhisperProcessor.from_pretrained(MODEL)
    samples = faster_whisper.decode_audio(str(audio))

    def transcribe() -> str:
        inputs = processor(
            samples,
            sampling_rate=16000,
            return_tensors="pt",
            truncation=False,
            padding="longest",
            return_attention_mask=True,
        )
        tokens = model.generate(**inputs, language="en", num_beams=1, return_timestamps=True)
        return str(processor.decode(tokens[0], skip_special_tokens=True))

    return transcribe


def ctranslate2(audio: Path, scratch: Path) -> Callable[[], str]:
    converter = TransformersConverter(MODEL, copy_files=["tokenizer.json"])
    folder = converter.convert(str(scratch / "ctranslate2"), quantization="int8", force=True)
    model = faster_whisper.WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=1)

    def transcribe() -> str:
        segments, _ = model.transcribe(
            str(audio), language="en", beam_size=1, temperature=0, condition_on_previous_text=False
        )
        return "".join(segment.text for segment in segments)

    return transcribe


def rows(setup: Setup) -> Iterator[Row]:
    audio, reference, seconds = excerpt(setup)
    normalize = EnglishTextNormalizer()

    def wer(text: str) -> float:
        return float(jiwer.wer(normalize(reference), normalize(text)))

    options = ["--model", MODEL, "--language", "en", "--threads", "1", "--to", "json"]
    ours, output = time_process(setup.binary, "transcribe", audio, *options)
    utterances = json.loads(output)["utterances"]
    our_wer = wer(" ".join(word["text"] for line in utterances for word in line["words"]))
    job = f"transcribe {seconds:.0f} s with {MODEL}, WER {our_wer:.1%}"

    for name, peer in [
        ("transformers", pytorch(audio)),
        ("faster-whisper int8", ctranslate2(audio, setup.scratch)),
    ]:
        texts: list[str] = []
        cost = time_call(lambda: texts.append(peer()))  # noqa: B023
        assert our_wer < wer(texts[0]) + 0.03, (our_wer, wer(texts[0]))
        yield Row(job, ours, f"{name}, WER {wer(texts[0]):.1%}", cost)
