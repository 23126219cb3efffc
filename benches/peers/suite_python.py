"""The Python package against its peers, in one process on one thread, conversion included."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import jiwer
import saidwhen
import torch
import torchaudio
import werx
from harness import Cost, Row, Setup, time_call
from suite_wer import calls, utterances
from whisper.timing import dtw as whisper_dtw

BUDGET = 0.4


def rows(setup: Setup) -> Iterator[Row]:
    os.environ["RAYON_NUM_THREADS"] = "1"  # For werx.
    saidwhen.set_threads(1)
    torch.set_num_threads(1)
    yield from measures(setup)
    yield from forced_align()
    yield from dtw()


def row(job: str, ours: Callable[[], object], name: str, theirs: Callable[[], object]) -> Row:
    return Row(f"Python {job}", time_call(ours, BUDGET), name, time_call(theirs, BUDGET))


def measures(setup: Setup) -> Iterator[Row]:
    long = [calls(setup, folder)[1] for folder in ("ref", "hyp/google")]
    short = [utterances(setup.corpus / "librispeech-wer" / it) for it in ("ref.txt", "hyp.txt")]
    for title, (references, hypotheses) in [("12 calls", long), ("2,939 short pairs", short)]:
        for name in ["wer", "cer", "process_words"]:
            ours, theirs = (
                partial(getattr(it, name), references, hypotheses) for it in (saidwhen, jiwer)
            )
            assert ours().wer == theirs().wer if name == "process_words" else ours() == theirs()
            yield row(f"`{name}`, {title}", ours, "jiwer", theirs)

    ours, theirs = partial(saidwhen.wer, short[0], short[1]), partial(werx.wer, *short)
    assert abs(ours() - theirs()) < 1e-12
    yield row("`wer`, 2,939 short pairs", ours, "werx", theirs)

    def per_call(wer: Callable[[str, str], float]) -> Cost:
        return Cost(time_call(lambda: list(map(wer, *short)), BUDGET).seconds / len(short[0]))

    yield Row(
        "Python `wer`, one short pair a call", per_call(saidwhen.wer), "jiwer", per_call(jiwer.wer)
    )


def forced_align() -> Iterator[Row]:
    warnings.filterwarnings("ignore", ".*deprecated")
    torch.manual_seed(0)
    for frames, tokens in [(250, 70), (1500, 400), (15_000, 4000)]:
        arguments = torch.randn(1, frames, 32).log_softmax(-1), torch.randint(1, 32, (1, tokens))
        ours = partial(saidwhen.forced_align, *arguments)
        theirs = partial(torchaudio.functional.forced_align, *arguments)
        torch.testing.assert_close(ours()[1].sum(), theirs()[1].sum())
        yield row(
            f"`forced_align`, {frames:,} frames and {tokens:,} tokens", ours, "torchaudio", theirs
        )


def dtw() -> Iterator[Row]:
    for shape in [(30, 250), (100, 1500), (440, 1500)]:
        cost = torch.randn(shape)
        ours, theirs = partial(saidwhen.dtw, cost), partial(whisper_dtw, cost)
        assert (ours() == theirs()).all()
        yield row(
            f"`dtw`, {shape[0]} tokens and {shape[1]:,} frames", ours, "openai-whisper", theirs
        )
