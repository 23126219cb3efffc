"""Making and comparing sounds."""

import subprocess

import numpy as np

SENTENCE = "The quick brown fox jumps over the lazy dog, and then it sleeps."


def ffmpeg(*args):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, args)], check=True)


def lag(found, expected):
    size = 2 * max(len(found), len(expected))
    match = np.fft.irfft(np.fft.rfft(found, size) * np.fft.rfft(expected, size).conj())
    return (int(match.argmax()) + size // 2) % size - size // 2


def likeness(a, b):
    a, b = a.ravel()[: b.size], b.ravel()[: a.size]
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)
