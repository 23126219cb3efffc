"""The `device=` route, on the CPU. It downloads a model."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import saidwhen
from saidwhen import _torch

AUDIO, TEXT = (Path(__file__).parents[2] / "examples" / it for it in ("harbour.mp3", "harbour.txt"))
MODEL = "facebook/wav2vec2-base-960h"


@pytest.fixture(scope="module")
def network():
    return _torch.load(MODEL, "cpu")


@pytest.mark.parametrize("model", [None, MODEL])
def test_pytorch_gives_the_built_in_times_across_windows(tmp_path, model):
    twice = tmp_path / "twice.wav"
    subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "1", "-i", AUDIO, twice], check=True)
    text = TEXT.read_text() * 2
    ours, theirs = (
        saidwhen.align(twice, text, device=it, model=model).words for it in (None, "cpu")
    )
    assert [word.text for word in theirs] == text.split()
    apart = np.abs([(a.start - b.start, a.end - b.end) for a, b in zip(ours, theirs, strict=True)])
    assert apart.mean() < 0.003
    assert apart.max() < 0.06


def test_a_few_samples_give_a_frame_of_probabilities(network):
    np.testing.assert_allclose(np.exp(network[3](np.ones(3, "f4"))).sum(1), [1], rtol=1e-4)


def test_a_fault_in_pytorch_reaches_the_caller(network, monkeypatch):
    def exhausted(_):
        raise RuntimeError("out of memory")

    monkeypatch.setattr(_torch, "load", lambda *_: (*network[:3], exhausted))
    with pytest.raises(ValueError, match="the model failed.*out of memory"):
        saidwhen.align(AUDIO, TEXT, device="cpu")


def test_what_cannot_run_is_refused():
    with pytest.raises(ValueError, match="cannot use the device 'cuda:99'"):
        saidwhen.Aligner(device="cuda:99")
    with pytest.raises(ValueError, match="only the CTC engine"):
        saidwhen.Aligner(device="cpu", engine="whisper")
