"""Holds Parakeet to transformers, and its quantised weights to the model that they came from."""

import json
import os

import numpy as np
import pytest
import torch
import transformers
from sounds import SENTENCE, ffmpeg, likeness

PARAKEET = "nvidia/parakeet-ctc-0.6b"


@torch.no_grad()
def reference(model, extractor, samples):
    """What enters the first block, what leaves each, and the log-probabilities."""
    given = extractor(samples, sampling_rate=16_000, return_tensors="pt")
    out = model.eval()(**given, output_hidden_states=True)
    frames = -(-int(given.attention_mask.sum()) // 8)
    return [it[0, :frames].numpy() for it in (*out.hidden_states, out.logits.log_softmax(-1))]


def split_like(found, expected):
    parts = np.split(found, np.cumsum([layer.size for layer in expected])[:-1])
    return [part.reshape(layer.shape) for part, layer in zip(parts, expected, strict=True)]


def test_every_layer_matches_transformers(dump, speech):
    model = transformers.AutoModelForCTC.from_pretrained(PARAKEET, dtype=torch.float32)
    extractor = transformers.AutoFeatureExtractor.from_pretrained(PARAKEET)
    expected = reference(model, extractor, dump("samples", speech))
    assert len(expected) == 26
    for arithmetic, tolerance in [("f32", 1e-3), ("int8", 0.15)]:
        found = split_like(dump("parakeet-layers", speech, PARAKEET, arithmetic), expected)
        for ours, theirs in zip(found, expected, strict=True):
            assert np.linalg.norm(ours - theirs) < tolerance * np.linalg.norm(theirs)
        assert (found[-1].argmax(1) == expected[-1].argmax(1)).mean() > 0.95


def save_small(folder, seed=0):
    torch.manual_seed(seed)
    encoder = {
        "hidden_size": 36,
        "intermediate_size": 50,
        "num_attention_heads": 3,
        "num_hidden_layers": 2,
        "subsampling_conv_channels": 6,
    }
    config = transformers.ParakeetCTCConfig(vocab_size=5, pad_token_id=4, encoder_config=encoder)
    model = transformers.ParakeetForCTC(config)
    for tensor in model.state_dict().values():
        tensor += (0.1 * torch.randn(tensor.shape)).to(tensor.dtype)
    model.save_pretrained(folder)
    transformers.ParakeetFeatureExtractor().save_pretrained(folder)
    vocabulary = {"<unk>": 0, "▁a": 1, "▁": 2, "a": 3}
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": vocabulary}}))
    return model


@pytest.mark.parametrize("samples", [1, 1281, 220_000, 512_000, 512_001, 1_100_123])
def test_windows_give_each_frame_once_on_any_number_of_threads(dump, tmp_path, samples):
    model, path = save_small(tmp_path), tmp_path / "noise.wav"
    noise = "anoisesrc=r=16000:seed=1"
    ffmpeg("-f", "lavfi", "-i", noise, "-af", f"atrim=end_sample={samples}", path)
    cache = {"HF_ASSETS_CACHE": tmp_path}
    one, three = (
        dump("emissions", path, tmp_path, "int8", RAYON_NUM_THREADS=n, **cache) for n in (1, 3)
    )
    assert one.tobytes() == three.tobytes()
    assert len(one) == 5 * max(1, -(-(samples // 160) // 8))
    if samples > 1:
        expected = reference(model, transformers.ParakeetFeatureExtractor(), dump("samples", path))
        assert likeness(one, expected[-1]) > 0.99
        found = dump("parakeet-layers", path, tmp_path, "f32")
        np.testing.assert_allclose(split_like(found, expected)[-1], expected[-1], atol=2e-3)


def test_quantised_weights_are_kept_and_follow_their_model(dump, speech, tmp_path):
    def heard(cache):
        return dump("emissions", speech, tmp_path, "int8", HF_ASSETS_CACHE=cache).tobytes()

    save_small(tmp_path)
    first = heard(tmp_path / "cache")
    (kept,) = (tmp_path / "cache/saidwhen").iterdir()
    made = kept.stat().st_mtime_ns
    assert (heard(tmp_path / "cache"), kept.stat().st_mtime_ns) == (first, made)
    os.truncate(kept, 1000)
    assert heard(tmp_path / "cache") == first
    assert heard(tmp_path / "config.json" / "no folder") == first
    save_small(tmp_path, seed=1)
    assert heard(tmp_path / "cache") == heard(tmp_path / "another") != first


def test_offline_the_error_names_the_smaller_model(run, speech, tmp_path, monkeypatch):
    (tmp_path / "said.txt").write_text(SENTENCE)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = run("align", speech, tmp_path / "said.txt", status=2)
    assert "`--model facebook/wav2vec2-base-960h`" in done.stderr
