"""Times for real speech, with no human label.

The network's own alignment says roughly where each phone is. Learning from that alone lets edges
drift, so each is then moved to where the clean sound itself changes.
"""

import json
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from network import HOP, Network, filters, power
from numpy.typing import NDArray
from phones import COLUMNS, GLIDES, PAUSE, STOPS, VOWELS, Pronunciations
from speech import RATE, Clip, Labels, Sound
from torch import Tensor

# How far a frame is believed, and how much of a state's frequency is divided out.
EVIDENCE_WEIGHT, PRIOR_WEIGHT = 0.25, 0.5
# Samples: a short window, to see edges sharply.
FINE_WINDOW, FINE_HOP = 200, 40
FINE_RATE = RATE / FINE_HOP
MEL, BANDS = filters(), filters(24)
# Seconds: how far on each side of an edge its two sounds are sampled.
REACH = 0.025
# Seconds: a shorter silence is a closure, and a stop that is never released lasts about half that.
SHORTEST_PAUSE = 0.1
# Decibels: beside a pause, a phone starts and ends this far below its peak, or this near the noise.
STARTING, ENDING, ABOVE_QUIET = 20, 14, 6
# Seconds that a burst lasts, and decibels below a vowel's low half from which it is voiced.
RELEASE, VOICING = 0.012, 15


class Search:
    """The product's forward-backward search, in a process of its own."""

    def __init__(self) -> None:
        command = ["cargo", "run", "--quiet", "--release", "--", "fit"]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=Path(__file__).parent, stdin=pipe, stdout=pipe)

    def __call__(self, scores: Tensor, words: list[Pronunciations]) -> Labels | None:
        assert self.process.stdin and self.process.stdout
        request = {"frames": len(scores), "columns": scores.shape[1], "words": words}
        self.process.stdin.write(json.dumps(request).encode() + b"\n" + scores.numpy().tobytes())
        self.process.stdin.flush()
        fitted = json.loads(self.process.stdout.readline())
        if not fitted:
            return None
        phones, edges = list[int](), [0.0]
        for said, (choice, start, ends) in zip(words, fitted, strict=True):
            if start - edges[-1] > 1 or not phones:
                phones.append(PAUSE)
                edges.append(start)
            phones += said[choice]
            edges += ends
        return Labels(np.array([*phones, PAUSE]), np.array([*edges, len(scores)]) * HOP / RATE)


def align(
    network: Network, search: Search, sound: Sound, words: list[Pronunciations]
) -> tuple[Labels | None, float]:
    """With the nats a frame by which the phones fall short of the likeliest."""
    heard, _ = network.hear(sound, MEL)
    labels = search((heard - PRIOR_WEIGHT * network.log_prior) * EVIDENCE_WEIGHT, words)
    if labels is None:
        return None, np.inf
    said = states(labels, (np.arange(len(heard)) + 0.5) * HOP / RATE)
    shortfall = heard.max(1).values - heard[np.arange(len(heard)), said]
    return labels, float(shortfall.sum()) / max(1, int(np.count_nonzero(said)))


def states(labels: Labels, seconds: NDArray[np.float64]) -> NDArray[np.int64]:
    """The column that is right at each time. A phone's states are its thirds."""
    place = np.interp(seconds, labels.edges, np.arange(len(labels.edges)))
    thirds = (3 * place).astype(int).clip(0, 3 * len(labels.phones) - 1)
    phones = labels.phones[thirds // 3]
    columns: NDArray[np.int64] = (1 + 3 * phones + thirds % 3).clip(0, COLUMNS - 1)
    return np.where(phones == PAUSE, 0, columns)


def mended(clip: Clip, labels: Labels) -> Labels:
    """With its edges where the sound changes."""
    bands = (power(torch.from_numpy(clip.sound), FINE_HOP, FINE_WINDOW) @ BANDS).numpy() + 1e-10
    labels = without_short_pauses(labels)
    edges = at_steepest_change(labels, bands)
    # Below and above about a kilohertz, over 12 ms.
    halves = np.add.reduceat(bands, [0, 8], axis=1)
    decibels = 10 * np.log10([np.convolve(half, np.ones(3) / 3, "same") for half in halves.T]).T
    noise = np.quantile(decibels, 0.1, axis=0) + ABOVE_QUIET
    for at, (before, after) in enumerate(pairwise(labels.phones), 1):
        earliest, latest = labels.edges[at] - REACH, labels.edges[at] + REACH
        if before == PAUSE:
            # A phone starts with the first sound in either half.
            inner, outer = edges[at + 1] - 0.015, max(earliest, edges[at - 1])
            times, levels = between(decibels, outer, inner)
            is_heard = (levels > np.maximum(peak(levels) - STARTING, noise)).any(1)
            edges[at] = min(times[is_heard], default=max(inner, outer))
        elif after == PAUSE:
            # It ends when either half fades: a breath or an echo may fill the other.
            least = SHORTEST_PAUSE / 2 if before in STOPS else 0.02
            inner, outer = edges[at - 1] + least, min(latest, edges[at + 1])
            times, levels = between(decibels[:, int(before in STOPS) :], inner, outer)
            is_heard = (levels > peak(levels) - ENDING).all(1)
            is_heard &= (between(decibels, inner, outer)[1] > noise).any(1)
            edges[at] = max(times[is_heard], default=min(inner, outer))
        elif before in STOPS and after not in STOPS:
            # The steepest change may be its burst, which is its own, as is all up to the voicing.
            end = edges[at] + RELEASE
            if after in VOWELS or after in GLIDES:
                times, levels = between(decibels[:, :1], edges[at], latest + REACH)
                end = min(times[(levels > peak(levels) - VOICING).all(1)], default=end)
            edges[at] = min(end, (edges[at] + edges[at + 1]) / 2)
    return without_short_pauses(Labels(labels.phones, np.maximum.accumulate(edges)))


def without_short_pauses(labels: Labels) -> Labels:
    """Each goes to the stop before it, or else to the phone after it."""
    phones = labels.phones
    short = (
        np.flatnonzero((phones == PAUSE)[1:-1] & (np.diff(labels.edges) < SHORTEST_PAUSE)[1:-1]) + 1
    )
    goes_back = np.isin(phones[short - 1], STOPS) & ~np.isin(phones[short + 1], STOPS)
    return Labels(np.delete(phones, short), np.delete(labels.edges, short + 1 - goes_back))


def at_steepest_change(labels: Labels, bands: Sound) -> NDArray[np.float64]:
    """Each edge, moved to where the spectrum is halfway from that before it to that after it."""
    logs = np.log(bands + 1e-4 * np.quantile(bands, 0.95, axis=0))
    lengths, inner = np.diff(labels.edges), labels.edges[1:-1]
    start = inner - np.minimum(lengths[:-1] / 2, REACH)
    span = inner + np.minimum(lengths[1:] / 2, REACH) - start
    # The first and last four points stand for the two sounds.
    points = start[:, None] + span[:, None] * (np.arange(-2, 22) + 0.5) / 20
    spectra = logs[(points * FINE_RATE).astype(int).clip(0, len(logs) - 1)]
    before, after = spectra[:, :4].mean(1), spectra[:, -4:].mean(1)
    change = after - before
    progress = np.einsum("epb,eb->ep", spectra[:, 2:-2] - before[:, None], change)
    progress /= np.square(change).sum(1, keepdims=True) + 1e-6
    moved = start + span * (2 - 3 * progress).clip(0, 1).mean(1)
    return np.concatenate([labels.edges[:1], moved, labels.edges[-1:]])


def between(decibels: Sound, start: float, end: float) -> tuple[NDArray[np.float64], Sound]:
    first = max(0, round(start * FINE_RATE))
    levels = decibels[first : max(0, round(end * FINE_RATE))]
    return (first + 0.5 + np.arange(len(levels))) / FINE_RATE, levels


def peak(levels: Sound) -> Sound:
    return np.asarray(levels.max(0, initial=-np.inf))
