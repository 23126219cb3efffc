"""Batches of labelled speech, degraded after labelling."""

from pathlib import Path

import numpy as np
import torch
from labels import FINE_HOP, states
from network import BINS, WINDOW, filters, normalised, power
from numpy.typing import NDArray
from speech import RATE, Clip, Sound, level, read
from torch import Tensor

FRAMES = 256
HERTZ = np.arange(WINDOW // 2 + 1) * RATE / WINDOW
# Samples before a crop whose echo reaches into it.
ECHO = 12_000


class Tape:
    """Clips end to end, less their long silences, with a label every `FINE_HOP` samples."""

    def __init__(self, clips: list[Clip], random: np.random.Generator):
        sounds, columns = [], []
        for index in random.permutation(len(clips)):
            clip = clips[index]
            if clip.labels is None:
                continue
            said = states(
                clip.labels, (np.arange(len(clip.sound) // FINE_HOP) + 0.5) * FINE_HOP / RATE
            )
            first, last = np.flatnonzero(said)[[0, -1]] + random.integers(20, 160, 2) * [-1, 1]
            kept = said[max(first, 0) : last]
            sound = clip.sound[max(first, 0) * FINE_HOP :][: len(kept) * FINE_HOP]
            sounds.append(level(sound, random.uniform(-3, 3)))
            columns.append(kept.astype(np.uint8))
        self.sound, self.columns = np.concatenate(sounds), np.concatenate(columns)

    def crop(self, hop: int, random: np.random.Generator) -> tuple[Sound, NDArray[np.uint8]]:
        """With `ECHO` samples before the first frame. A frame's label is that of any time in it."""
        start = random.integers(ECHO, len(self.sound) - FRAMES * hop)
        times = start + (np.arange(FRAMES) + random.random(FRAMES)) * hop
        return self.sound[start - ECHO : start + FRAMES * hop], self.columns[
            times.astype(int) // FINE_HOP
        ]


class Degrader:
    def __init__(self, folder: Path, speech: Sound, random: np.random.Generator):
        self.random = random
        noises, music, self.rooms = (
            read([path for path in sorted((folder / kind).glob("*")) if path.suffix != ".md"])
            for kind in ("noise", "music", "rooms")
        )
        length = min(120 * RATE, len(speech) // 2)
        babbles = [
            level(
                sum((self.stretch(speech, length) for _ in range(talkers)), np.zeros(length, "f"))
            )
            for talkers in (3, 3, 4, 4, 5, 5, 6, 8)
        ]
        coloured = [self.coloured(8 * RATE) for _ in range(48)]
        # Each kind, and its least and greatest decibels below the speech.
        kinds = [(coloured, -2, 20), (coloured, 5, 40), (noises, 0, 20), (music, 2, 18)]
        kinds += [(babbles, 3, 18), ([speech], 9, 26)]
        self.noises = [kind for kind in kinds if kind[0]]
        self.warps = [filters(warp=float(warp)) for warp in np.geomspace(0.86, 1.36, 32)]

    def stretch(self, sound: Sound, length: int) -> Sound:
        sound = sound if len(sound) > length else np.resize(sound, 2 * length)
        return sound[self.random.integers(len(sound) - length) :][:length]

    def coloured(self, length: int) -> Sound:
        hertz = np.fft.rfftfreq(length, 1 / RATE).clip(50)
        gain = hertz ** self.random.uniform(-1, 0.1) * self.uneven(hertz, 4)
        noise = np.fft.irfft(np.fft.rfft(self.random.standard_normal(length)) * gain)
        return level(noise.astype(np.float32))

    def uneven(self, hertz: NDArray[np.float64], decibels: float) -> NDArray[np.float64]:
        knots = self.random.normal(0, decibels, 8)
        return 10 ** (np.interp(hertz, np.geomspace(100, 8000, 8), knots) / 20)

    def room(self) -> Sound:
        """Its direct sound comes at once, so that times stay."""
        random = self.random
        if self.rooms and random.random() < 0.25:
            measured = self.rooms[random.integers(len(self.rooms))]
            echo = np.pad(measured[np.abs(measured).argmax() :], (0, ECHO))[:ECHO]
        else:
            decay = 10 ** (-3 * np.arange(ECHO) / RATE / random.uniform(0.15, 0.9))
            white = random.standard_normal(ECHO + 1)
            echo = ((white[1:] + random.random() * white[:-1]) * decay).astype(np.float32)
        echo = echo * (np.arange(ECHO) > random.integers(30, 200))
        echo *= 10 ** (random.uniform(-12, 5) / 20) / np.linalg.norm(echo)
        echo[0] = 1
        return echo / np.linalg.norm(echo)

    def heard(self, sound: Sound) -> Sound:
        """In a room and among other sounds, less its first `ECHO` samples."""
        random = self.random
        if random.random() < 0.25:
            # What wraps round falls in the part that is left out.
            size = max(1 << 16, len(sound))
            parts = (torch.fft.rfft(torch.from_numpy(it), size) for it in (sound, self.room()))
            sound = torch.fft.irfft(next(parts) * next(parts), size)[: len(sound)].numpy()
        sound = sound[ECHO:]
        for _ in range(random.choice(3, p=[0.3, 0.58, 0.12])):
            noises, least, most = self.noises[random.integers(len(self.noises))]
            noise = self.stretch(noises[random.integers(len(noises))], len(sound))
            sound = sound + noise * np.float32(10 ** (-random.uniform(least, most) / 20))
        return sound

    def channel(self) -> Tensor:
        """Mel filters for another size of speaker, through another microphone or a telephone."""
        random = self.random
        warp = int(random.triangular(0, 9, len(self.warps)))
        gain = self.uneven(HERTZ, 2) ** 2
        if random.random() < 0.18:
            low, high = random.uniform(60, 380), random.choice([3400, 3400, 3900, 5500])
            hertz = HERTZ.clip(1) * 0.86 * (1.36 / 0.86) ** (warp / (len(self.warps) - 1))
            gain /= (
                1
                + (low / hertz) ** random.uniform(4, 16)
                + (hertz / high) ** random.uniform(40, 200)
            )
        return self.warps[warp] * torch.from_numpy(gain.clip(1e-12)[:, None]).float()

    def batch(self, tapes: list[Tape]) -> tuple[Tensor, Tensor]:
        """Features and right columns, for a crop of each tape."""
        random = self.random
        # A longer step between frames is faster speech.
        hop = 2 * int(random.integers(68, 100))
        mel, targets = torch.empty(len(tapes), FRAMES, BINS), []
        for index, tape in enumerate(tapes):
            sound, columns = tape.crop(hop, random)
            if random.random() < 0.08:
                # Two talkers at once are both right, half the time each.
                other, theirs = tape.crop(hop, random)
                sound = sound + other
                columns = np.where(
                    (columns == 0) | (theirs > 0) & (random.random(FRAMES) < 0.5), theirs, columns
                )
            mel[index] = power(torch.from_numpy(self.heard(sound)), hop) @ self.channel()
            targets.append(columns)
        return normalised(mel), torch.from_numpy(np.stack(targets)).long()
