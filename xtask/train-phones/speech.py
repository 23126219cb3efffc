"""The speech to learn from: real clips with their text, and synthetic ones with their times."""

import csv
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from phones import LAUGHTER, NUMBERS, PAUSE, VOWELS, Pronunciations, pronounce

RATE = 16_000
Sound = NDArray[np.float32]


@dataclass
class Labels:
    """Phones and pauses that tile a clip."""

    phones: NDArray[np.int64]
    # In seconds: one more than the phones.
    edges: NDArray[np.float64]


@dataclass
class Clip:
    sound: Sound
    speaker: str
    language: str
    text: str
    # None if its labels are known.
    words: list[Pronunciations] | None = None
    labels: Labels | None = None


def read(paths: list[Path]) -> list[Sound]:
    """In one channel, at a mean power of one. ffmpeg is slow to start, so it takes many at once."""
    sounds = []
    for first in range(0, len(paths), 64):
        with tempfile.TemporaryDirectory() as folder:
            batch = [(path, Path(folder, str(at))) for at, path in enumerate(paths[first:][:64])]
            inputs = [part for path, _ in batch for part in ("-i", str(path))]
            form = ["-ac", "1", "-ar", str(RATE), "-f", "f32le"]
            outputs = [
                part for _, raw in batch for part in ("-map", f"{raw.name}:a:0", *form, str(raw))
            ]
            subprocess.run(["ffmpeg", "-v", "error", *inputs, *outputs], check=True)
            sounds += [level(np.fromfile(raw, np.float32)) for _, raw in batch]
    return sounds


def level(sound: Sound, decibels: float = 0) -> Sound:
    return sound * np.float32(10 ** (decibels / 20) / (np.sqrt(np.mean(sound**2)) + 1e-9))


def real(folder: Path) -> list[Clip]:
    clips = []
    for table in sorted(folder.glob("*/text.tsv")):
        language = table.parent.name.partition("-")[0]
        with table.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        for row, sound in zip(rows, read([table.parent / it["audio"] for it in rows]), strict=True):
            words = pronounce(row["text"], language)
            clips.append(Clip(sound, row["speaker"], language, row["text"], words))
    return clips


def synthetic(text: str, voice: str, stretch: float) -> Clip:
    with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
        command = ["flite", "-voice", voice, "--setf", f"duration_stretch={stretch}", "-psdur"]
        said = subprocess.check_output([*command, "-t", text, "-o", wav.name], text=True)
        sound = level(soundfile.read(wav.name, dtype="float32")[0])
    names, ends = zip(*(entry.split(":") for entry in said.split()), strict=True)
    phones = np.array([NUMBERS.get(name.upper(), PAUSE) for name in names])
    edges = np.array([0, *map(float, ends)])
    # A second pause in a row is the same one.
    kept = np.append(True, (phones[1:] != PAUSE) | (phones[:-1] != PAUSE))
    labels = Labels(phones[kept], np.append(edges[:-1][kept], edges[-1]))
    sound = np.pad(sound, (0, max(0, round(edges[-1] * RATE) - len(sound))))
    return Clip(sound, voice, "en", text, labels=labels)


def laughs(clips: list[Clip], random: np.random.Generator) -> list[Clip]:
    """Out of each clip that has one, a breathed syllable that repeats, falling and fading."""
    made = []
    for clip in clips:
        if clip.labels is None:
            continue
        phones, edges = clip.labels.phones, (clip.labels.edges * RATE).astype(int)
        for at in np.flatnonzero((phones[:-1] == NUMBERS["HH"]) & (phones[1:] < len(VOWELS)))[:1]:
            syllable = clip.sound[edges[at] : edges[at + 2]][: RATE // 4]
            speed, period = random.uniform(1.1, 1.8), random.uniform(0.15, 0.26) * RATE
            calls = []
            for call in range(random.integers(3, 9)):
                steps = np.arange(0, len(syllable), speed * random.uniform(0.94, 1.0) ** call)
                sound = np.interp(steps, np.arange(len(syllable)), syllable)
                sound *= np.hanning(len(sound)) ** 0.5 * random.uniform(0.75, 1.0) ** call
                calls += [sound, np.zeros(max(0, int(period) - len(sound)))]
            laugh = np.pad(level(np.concatenate(calls).astype(np.float32)), RATE // 8)
            end = len(laugh) / RATE
            labels = Labels(
                np.array([PAUSE, LAUGHTER, PAUSE]), np.array([0, 1 / 8, end - 1 / 8, end])
            )
            made.append(Clip(laugh, clip.speaker, clip.language, "", labels=labels))
    return made
