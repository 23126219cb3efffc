"""TIMIT's sentences in hard conditions, where their word times still hold."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import numpy as np
import soundfile
from measures import truths
from numpy.typing import NDArray

Sound = NDArray[np.float64]
RATE = 16_000
ALONE = ("noise", "babble", "music", "room", "phone")
TOGETHER = ("crossing", "channels")


def at(decibels: float, sound: Sound) -> Sound:
    return sound * float(10 ** (decibels / 20) / sound.std())


def talker(clip: Path) -> str:
    return clip.stem.split("-")[1]


class Studio:
    def __init__(self, corpus: Path):
        self.random = np.random.default_rng(7)
        clips = sorted(corpus.glob("timit/*.wav"))
        self.speech = {clip: at(0, soundfile.read(clip)[0]) for clip in clips}
        # Everyone reads the same two sentences, which must not meet themselves.
        self.distinct = [clip for clip in clips if "-sa" not in clip.stem]
        song = min(corpus.glob("songs/*.mp3"))
        decode = ["-ss", "20", "-t", "120", "-ac", "1", "-ar", str(RATE), "-f", "f64le", "-"]
        decoded = subprocess.check_output(["ffmpeg", "-v", "error", "-i", song, *decode])
        self.song = np.frombuffer(decoded)

    def looped(self, sound: Sound, length: int) -> Sound:
        return at(0, sound.take(self.random.integers(len(sound)) + np.arange(length), mode="wrap"))

    def pink(self, length: int) -> Sound:
        white = np.fft.rfft(self.random.standard_normal(length))
        return np.fft.irfft(white * np.fft.rfftfreq(length, 1 / RATE).clip(50) ** -0.5, length)

    def alone(self, name: str, clip: Path) -> tuple[Sound, int]:
        speech = self.speech[clip]
        length = len(speech)
        if name == "noise":
            return speech + at(-5, self.pink(length)), RATE
        if name == "music":
            return speech + at(-8, self.looped(self.song, length)), RATE
        if name == "babble":
            others = [self.speech[it] for it in self.distinct if talker(it) != talker(clip)]
            five = self.random.choice(len(others), 5, replace=False)
            return speech + at(-8, np.sum([self.looped(others[n], length) for n in five], 0)), RATE
        if name == "room":
            echo = self.random.standard_normal(RATE * 6 // 10) * np.logspace(0, -3, RATE * 6 // 10)
            echo[: RATE // 200] = 0
            wet = speech + np.convolve(speech, echo / np.linalg.norm(echo))[:length]
            return at(0, wet) + at(-25, self.pink(length)), RATE
        spectrum = np.fft.rfft(speech + at(-30, self.pink(length)))
        spectrum[abs(np.fft.rfftfreq(length, 1 / RATE) - 1850) > 1550] = 0
        return np.fft.irfft(spectrum, length)[::2], RATE // 2

    def dialogues(self) -> Iterator[tuple[Sound, str, str]]:
        """Two talkers' sound side by side, the transcript, and its words' times."""
        names = sorted({talker(clip) for clip in self.distinct})
        for pair in zip(names[::2], names[1::2], strict=False):
            own = ([clip for clip in self.distinct if talker(clip) == name] for name in pair)
            turns = [it for both in zip_longest(*own) for it in enumerate(both) if it[1]]
            sides = np.zeros((sum(len(self.speech[clip]) + RATE for _, clip in turns), 2))
            text, times, ends, spoken = (
                "speaker\ttext\n",
                "word\tstart_ms\tend_ms\n",
                [0, 0],
                1500.0,
            )
            for side, clip in turns:
                rows = truths(clip.with_suffix(".words.tsv"))
                wanted = spoken + self.random.uniform(-1200, 400) - float(rows[0]["start_ms"])
                start = max(round(wanted), ends[side] // 16 + 1)
                ends[side] = 16 * start + len(self.speech[clip])
                sides[16 * start : ends[side], side] = self.speech[clip]
                text += f"{pair[side]}\t{' '.join(row['word'] for row in rows)}\n"
                for row in rows:
                    begun, spoken = (start + float(row[it]) for it in ("start_ms", "end_ms"))
                    times += f"{row['word']}\t{begun}\t{spoken}\n"
            hiss = np.column_stack([at(-40, self.pink(max(ends))) for _ in pair])
            yield sides[: max(ends)] + hiss, text, times


def record(corpus: Path, name: str, folder: Path) -> None:
    """Fills `folder` as the corpus's `timit` is filled."""

    def save(stem: str, sound: Sound, rate: int, text: str, times: str) -> None:
        soundfile.write(folder / f"{stem}.wav", 0.7 * sound / abs(sound).max(), rate)
        (folder / f"{stem}.txt").write_text(text, encoding="utf-8")
        (folder / f"{stem}.words.tsv").write_text(times, encoding="utf-8")

    studio = Studio(corpus)
    for clip in studio.speech if name in ALONE else ():
        text, times = (clip.with_suffix(it).read_text("utf-8") for it in (".txt", ".words.tsv"))
        save(clip.stem, *studio.alone(name, clip), text, times)
    for number, (sides, text, times) in enumerate(studio.dialogues() if name in TOGETHER else ()):
        # The first to speak is on the second channel, and leaks into the first.
        sound = sides.sum(1) if name == "crossing" else sides @ [[0.1, 1], [1, 0.1]]
        save(str(number), sound, RATE, text, times)
