"""The CTC Viterbi kernel against torchaudio's, on emissions shaped like a speech model's."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from harness import Cost, Row, Setup, example, time_call, time_process
from numpy.typing import NDArray
from torchaudio.functional import forced_align

FRAMES_PER_SECOND = 50
TOKENS_PER_SECOND = 14


def speech(seconds: int, classes: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Noisy log-probabilities that peak once for each target, and the targets."""
    random = np.random.default_rng(seconds)
    frames, tokens = seconds * FRAMES_PER_SECOND, seconds * TOKENS_PER_SECOND
    targets = random.integers(1, classes, tokens, dtype=np.int32)
    likeliest = np.zeros(frames, dtype=np.int32)
    likeliest[2 * np.sort(random.choice(frames // 2, tokens, replace=False))] = targets
    logits = random.standard_normal((frames, classes), dtype=np.float32)
    logits[np.arange(frames), likeliest] += 9
    return torch.from_numpy(logits).log_softmax(-1).numpy(), targets


def row(setup: Setup, job: str, seconds: int, classes: int, *, with_peer: bool = True) -> Row:
    scores, targets = speech(seconds, classes)
    scores.tofile(setup.scratch / "scores")
    targets.tofile(setup.scratch / "targets")
    timer = example("forced-align", "time_viterbi")
    command = (timer, setup.scratch / "scores", str(classes), setup.scratch / "targets")
    process, printed = time_process(*command, budget=0)
    fastest, score = map(float, printed.split())
    ours = Cost(fastest, process.megabytes)
    if not with_peer:
        planted = scores.max(axis=1).sum(dtype=np.float64)
        assert abs(score - planted) < 1e-3 * abs(planted), (score, planted)
        return Row(job, ours)
    results = []
    peer = partial(forced_align, torch.from_numpy(scores)[None], torch.from_numpy(targets)[None])
    cost = time_call(lambda: results.append(peer()[1]), budget=0.3)
    theirs = results[0].sum(dtype=torch.float64).item()
    assert abs(score - theirs) <= 1e-6 * abs(theirs), (score, theirs)
    return Row(job, ours, "torchaudio", cost)


def rows(setup: Setup) -> Iterator[Row]:
    torch.set_num_threads(1)
    warnings.filterwarnings("ignore", message=".*deprecated.*")
    yield row(setup, "CTC Viterbi, 10 s", 10, 32)
    yield row(setup, "CTC Viterbi, 10 s, 1,024 classes", 10, 1024)
    yield row(setup, "CTC Viterbi, 1 min", 60, 32)
    yield row(setup, "CTC Viterbi, 1 min, 64 classes", 60, 64)
    yield row(setup, "CTC Viterbi, 20 min", 1200, 32)
    yield row(setup, "CTC Viterbi, 3 h", 10800, 32, with_peer=False)
