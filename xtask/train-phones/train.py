"""Trains the phone network, and writes its weights.

FOLDER holds a folder for each corpus, named LANGUAGE-ANYTHING, with clips and a
text.tsv of `audio`, `speaker` and `text`. It may also hold `noise`, `music` and `rooms`. English
is required. Needs cargo, ffmpeg, flite and espeak-ng.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np
import torch
from batches import ECHO, Degrader, Tape
from labels import Search, align, mended
from network import Network
from phones import COLUMNS, LAUGHTER, PAUSE
from speech import Clip, laughs, real, synthetic
from torch import Tensor

VOICES, SENTENCES = ("awb", "rms", "slt"), 450
# A voice that is cut from recorded diphones, and is never learnt from.
ASIDE_VOICE = "kal16"
# How many crops of a batch are English, in other languages, and synthetic.
BATCH = (26, 4, 2)
# The steps before which real speech is labelled afresh.
LABELLING = (200, 600, 1400, 3500)


class Muon(torch.optim.Optimizer):
    """Momentum whose update is made orthogonal (Jordan and others, 2024). It needs fewer steps."""

    def __init__(self, matrices: list[Tensor]):
        super().__init__(matrices, {"lr": 0.01})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            update = weight.grad.lerp(momentum.lerp_(weight.grad, 0.05), 0.95).flatten(1).bfloat16()
            is_tall = len(update) > update.shape[1]
            update = (update.T if is_tall else update) / (update.norm() + 1e-7)
            for _ in range(4):
                gram = update @ update.T
                update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
            update = (update.T if is_tall else update).reshape(weight.shape)
            weight.mul_(1 - 0.05 * group["lr"]).sub_(update, alpha=group["lr"])


def label(network: Network, search: Search, clips: list[Clip], share: float) -> None:
    """Labels the `share` of the clips that align best, and no others."""
    found = [align(network, search, clip.sound, clip.words or []) for clip in clips]
    worst = (
        np.quantile([shortfall for _, shortfall in found], share, method="lower") if found else 0
    )
    for clip, (labels, shortfall) in zip(clips, found, strict=True):
        clip.labels = mended(clip, labels) if labels and shortfall <= worst else None


def errors(network: Network, search: Search, clips: list[Clip], degrader: Degrader) -> str:
    """Milliseconds from the clips' labels to the network's times, as they are and degraded."""
    found: tuple[list[float], list[float]] = [], []
    for clip in clips:
        if clip.labels is None:
            continue
        phones, edges = clip.labels.phones, clip.labels.edges
        words = [[[int(phone)]] for phone in phones if phone not in (PAUSE, LAUGHTER)]
        sounds = clip.sound, degrader.heard(np.pad(clip.sound, (ECHO, 0)))
        for sound, misses in zip(sounds, found, strict=True):
            if ours := align(network, search, sound, words)[0]:
                misses += list(ours.edges[:-1][ours.phones != PAUSE] - edges[:-1][phones != PAUSE])
    return ", degraded ".join(
        f"{1000 * np.abs(misses).clip(0, 0.5).mean():.1f} ms" for misses in found
    )


def fit_near(network: Network, folder: Path, clips: list[Clip], seed: int) -> None:
    """It comes last: labels that it helped to make taught the deep path less well."""
    random = np.random.default_rng(seed)
    tape = Tape(clips, random)
    degrader = Degrader(folder, tape.sound, random)
    network.fit_near(degrader.batch([tape] * sum(BATCH)) for _ in range(100))


def train(folder: Path, clips: list[Clip], steps: int, seed: int) -> Network:
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    english = [clip for clip in clips if clip.language == "en"]
    others = [clip for clip in clips if clip.language != "en"]
    aside = [clip for clip in english if zlib.crc32(clip.speaker.encode()) % 20 == 0]
    english = [clip for clip in english if zlib.crc32(clip.speaker.encode()) % 20]
    texts = [
        " ".join(clip.text.split()[:14]) for clip in random.choice(np.array(english), SENTENCES)
    ]
    made = [
        synthetic(text, VOICES[at % 3], random.uniform(0.8, 1.1)) for at, text in enumerate(texts)
    ]
    known = [synthetic(" ".join(clip.text.split()[:7]), ASIDE_VOICE, 0.9) for clip in aside[:150]]
    for clip in made:
        clip.labels = clip.labels and mended(clip, clip.labels)
    degrader = Degrader(folder, np.concatenate([clip.sound for clip in english]), random)

    network, search = Network().to(memory_format=torch.channels_last), Search()  # type: ignore[call-overload]
    parts = list(network.parameters())
    optimisers = [
        Muon([part for part in parts if part.ndim == 4]),
        torch.optim.AdamW([part for part in parts if part.ndim < 4], 3e-3, weight_decay=0),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            it, lambda at: min(1, (at + 1) / 30, 1.5 * (1 - at / steps))
        )
        for it in optimisers
    ]
    tapes, losses = [Tape(made, random)] * sum(BATCH), list[float]()
    for step in range(steps + 1):
        if step in LABELLING or step == steps:
            counts = np.bincount(tapes[0].columns, minlength=COLUMNS) + 1
            network.eval().log_prior.copy_(torch.from_numpy(np.log(counts / counts.sum())))
            label(network, search, aside, 0.9)
            print(f"step {step}: loss {np.mean(losses[-100:]):.3f}", flush=True)
            for name, speech in (("speakers", aside), ("voice", known)):
                degrader.random = np.random.default_rng(0)
                print(
                    f"  {name} set aside: {errors(network, search, speech, degrader)}", flush=True
                )
            degrader.random = random
            if step == steps:
                break
            is_first = step == LABELLING[0]
            label(network, search, english[:: 1 + is_first], 0.7 if is_first else 0.92)
            label(network, search, [] if is_first else others, 0.65)
            kinds = (
                english,
                english if is_first else others or english,
                made + laughs(english[::6], random),
            )
            tapes = [
                tape
                for kind, count in zip(kinds, BATCH, strict=True)
                for tape in [Tape(kind, random)] * count
            ]
        features, targets = degrader.batch(tapes)
        loss = torch.nn.functional.cross_entropy(
            network.train()(features).flatten(0, 1), targets.flatten()
        )
        network.zero_grad()
        loss.backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        losses.append(loss.item())
    fit_near(network, folder, english, seed)
    return network  # type: ignore[no-any-return]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--steps", type=int, default=18_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    # With more threads, sums would depend on their number.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    train(options.folder, real(options.folder), options.steps, options.seed).save(options.weights)


if __name__ == "__main__":
    main()
