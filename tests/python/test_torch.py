"""The `device=` route, on the CPU. It downloads a model."""

import inspect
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


def test_pytorch_gives_the_built_in_times_across_windows(tmp_path):
    twice = tmp_path / "twice.wav"
    subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "1", "-i", AUDIO, twice], check=True)
    text = TEXT.read_text() * 2
    ours, theirs = (saidwhen.align(twice, text, device=it).words for it in (None, "cpu"))
    assert [word.text for word in theirs] == text.split()
    apart = np.abs([(a.start - b.start, a.end - b.end) for a, b in zip(ours, theirs, strict=True)])
    assert apart.mean() < 0.003
    assert apart.max() < 0.06


def test_the_input_layer_is_what_enters_the_transformer(network):
    run = network[2]
    model = inspect.getclosurevars(run).nonlocals["model"]
    entered = []
    layer = model.wav2vec2.encoder.layers[0]
    with layer.register_forward_pre_hook(lambda _, given: entered.append(given[0].clone())):
        log_probs, input_layer = run(np.random.default_rng(0).normal(size=8000).astype("f4"))
    np.testing.assert_array_equal(input_layer, entered[0][0])
    np.testing.assert_allclose(np.exp(log_probs).sum(1), 1, rtol=1e-4)
    assert len(run(np.ones(3, "f4"))[0]) == 1


def test_a_fault_in_pytorch_reaches_the_caller(network, monkeypatch):
    def exhausted(_):
        raise RuntimeError("out of memory")

    monkeypatch.setattr(_torch, "load", lambda *_: (*network[:2], exhausted))
    with pytest.raises(ValueError, match="the model failed.*out of memory"):
        saidwhen.align(AUDIO, TEXT, device="cpu")


def test_what_cannot_run_is_refused():
    with pytest.raises(ValueError, match="cannot use the device 'cuda:99'"):
        saidwhen.Aligner(device="cuda:99")
    with pytest.raises(ValueError, match="only the CTC engine"):
        saidwhen.Aligner(device="cpu", engine="whisper")
