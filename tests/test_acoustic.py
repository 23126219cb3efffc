"""Holds the models to transformers.

The crate is reached through `cargo build -p saidwhen-acoustic --example dump`.
"""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from sounds import SENTENCE, ffmpeg, likeness

WAV2VEC2 = "facebook/wav2vec2-base-960h"
WHISPER = "openai/whisper-tiny"
torch.set_grad_enabled(False)


def wav2vec2_reference(model, samples):
    samples = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
    return model.eval()(torch.from_numpy(samples)[None]).logits.log_softmax(-1)[0].numpy()


def test_the_base_model_matches_transformers(dump, speech):
    model = transformers.Wav2Vec2ForCTC.from_pretrained(WAV2VEC2)
    log_probs = wav2vec2_reference(model, dump("samples", speech))
    found = dump("emissions", speech, WAV2VEC2, "f32")
    np.testing.assert_allclose(found, log_probs.ravel(), atol=0.02)
    rounded = dump("emissions", speech, WAV2VEC2, "int8").reshape(log_probs.shape)
    assert (rounded.argmax(1) == log_probs.argmax(1)).mean() > 0.93


def shaken(model):
    """Moves every parameter, so that no bias is zero and no scale is one."""
    for parameter in model.parameters():
        parameter += 0.05 * torch.randn_like(parameter)
    return model.eval()


def save_large(folder, dtype=torch.float32):
    torch.manual_seed(0)
    config = transformers.Wav2Vec2Config(
        do_stable_layer_norm=True,
        feat_extract_norm="layer",
        conv_bias=True,
        conv_dim=[22] * 7,
        hidden_size=60,
        num_attention_heads=3,
        num_hidden_layers=2,
        intermediate_size=70,
        num_conv_pos_embeddings=16,
        num_conv_pos_embedding_groups=4,
        vocab_size=5,
    )
    model = shaken(transformers.Wav2Vec2ForCTC(config)).to(dtype)
    model.save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(folder)
    (folder / "vocab.json").write_text(json.dumps({"<pad>": 0, "|": 1, "a": 2, "b": 3, "c": 4}))
    return model.float()


@pytest.fixture
def large(tmp_path):
    save_large(tmp_path / "large")
    return tmp_path / "large"


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_the_large_architecture_matches_transformers(dump, speech, tmp_path, dtype):
    model = save_large(tmp_path, dtype)
    log_probs = wav2vec2_reference(model, dump("samples", speech))
    for arithmetic, tolerance in [("f32", 1e-3), ("int8", 0.15)]:
        found = dump("emissions", speech, tmp_path, arithmetic)
        np.testing.assert_allclose(found, log_probs.ravel(), atol=tolerance)


def test_a_model_saved_in_shards_loads(dump, speech, large):
    expected = dump("emissions", speech, large, "int8")
    model = transformers.Wav2Vec2ForCTC.from_pretrained(large)
    model.save_pretrained(large / "shards", max_shard_size="100KB")
    assert len(list(large.glob("shards/*.safetensors"))) > 2
    for name in ("vocab.json", "preprocessor_config.json"):
        (large / name).rename(large / "shards" / name)
    assert dump("emissions", speech, large / "shards", "int8").tobytes() == expected.tobytes()


def linked(name, folder, file, **changes):
    """A model under another name, with changes to one of its JSON files."""
    original = Path(transformers.utils.cached_file(name, file))
    folder.mkdir()
    for other in original.parent.iterdir():
        if other.name != file:
            (folder / other.name).symlink_to(other)
    (folder / file).write_text(json.dumps(json.loads(original.read_text()) | changes))
    return folder


@pytest.mark.parametrize(
    ("name", "file", "changes"),
    [
        (WAV2VEC2, "config.json", {"pad_token_id": 1}),
        (WHISPER, "generation_config.json", {"eos_token_id": [50257]}),
    ],
)
def test_what_fine_tunes_write_otherwise_changes_no_time(
    run, speech, tmp_path, name, file, changes
):
    (tmp_path / "said.txt").write_text(SENTENCE)
    expected = run("align", speech, tmp_path / "said.txt", "--model", name).stdout
    model = linked(name, tmp_path / "mine", file, **changes)
    assert run("align", speech, tmp_path / "said.txt", "--model", model).stdout == expected


def test_a_model_saved_with_its_processor_loads(dump, speech, large):
    expected = dump("emissions", speech, large, "int8")
    (large / "preprocessor_config.json").unlink()
    transformers.AutoProcessor.from_pretrained(WAV2VEC2).save_pretrained(large)
    assert dump("emissions", speech, large, "int8").tobytes() == expected.tobytes()


@pytest.mark.parametrize("samples", [1, 400, 256000, 256001, 700123])
def test_windows_give_each_frame_once_on_any_number_of_threads(dump, large, tmp_path, samples):
    path = tmp_path / "noise.wav"
    ffmpeg(
        "-f", "lavfi", "-i", "anoisesrc=r=16000:seed=1", "-af", f"atrim=end_sample={samples}", path
    )
    one, three = (dump("emissions", path, large, "int8", RAYON_NUM_THREADS=n) for n in (1, 3))
    assert one.tobytes() == three.tobytes()
    assert len(one) == 5 * (max(samples - 400, 0) // 320 + 1)
    if samples >= 400:
        model = transformers.Wav2Vec2ForCTC.from_pretrained(large)
        assert likeness(one, wav2vec2_reference(model, dump("samples", path))) > 0.999


def test_silence_is_an_error(dump, large, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "anullsrc", "-t", 20, tmp_path / "a.wav")
    dump("emissions", tmp_path / "a.wav", large, "int8", fails="silent")


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("model.safetensors", lambda data: data[: len(data) // 2], "corrupt"),
        ("model.safetensors", lambda data: b"", "corrupt"),
        ("model.safetensors", lambda data: b"version https://git-lfs.github.com/", "corrupt"),
        ("model.safetensors", lambda data: data[:-9000] + b"\xff" * 9000, "corrupt"),
        ("config.json", lambda data: data[:50], "corrupt"),
        ("config.json", lambda data: data.replace(b'"wav2vec2"', b'"bert"'), "a bert model"),
        ("config.json", lambda data: data.replace(b": 70", b": 71"), "has shape"),
    ],
)
def test_a_bad_model_is_named(dump, speech, large, file, change, message):
    (large / file).write_bytes(change((large / file).read_bytes()))
    dump("emissions", speech, large, "int8", fails=message)


@pytest.fixture(scope="session")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained(WHISPER)


def test_whisper_tokens_match_transformers(dump, tokenizer):
    text = (
        " It's 9:45,  we'll pay $1,250.50 'twas I'M\t\tnaïve…\n\n ¿Qué?  你好，世界。 こんにちは"
        " नमस्ते दुनिया สวัสดีครับ مرحبا Привет 🙂🙂 x² aaaaaaaaaaa Donaudampfschifffahrt   "
    )
    expected = tokenizer.encode(text, add_special_tokens=False)
    assert dump("whisper-tokens", WHISPER, text).tolist() == expected


def whisper_mel(samples, bins=80):
    extractor = transformers.WhisperFeatureExtractor(feature_size=bins)
    return extractor(samples, sampling_rate=16000, return_tensors="pt").input_features


def check_whisper(dump, audio, name, tokenizer, arithmetic, tolerance):
    load = transformers.WhisperForConditionalGeneration.from_pretrained
    model, samples = load(name, attn_implementation="eager"), dump("samples", audio)
    mel = whisper_mel(samples, model.config.num_mel_bins)
    np.testing.assert_allclose(dump("whisper-mel", audio, name), mel[0].T.ravel(), atol=2e-3)

    text = tokenizer.encode(" " + SENTENCE, add_special_tokens=False)
    prompt = torch.tensor([[50258, 50259, 50359, 50363, *text]])
    out = model(mel, decoder_input_ids=prompt, output_attentions=True)
    rows, frames = len(text) + 1, -(-len(samples) // 320)
    log_probs = out.logits[0, 3:].log_softmax(-1)[range(rows), [*text, 50257]]
    heads = model.generation_config.alignment_heads
    attention = torch.stack([out.cross_attentions[i][0, j, 3:, :frames] for i, j in heads])

    found = torch.from_numpy(dump("whisper-forced", audio, name, arithmetic, " " + SENTENCE))
    np.testing.assert_allclose(found[:rows], log_probs, atol=4 * tolerance)
    found = found[rows:].reshape(attention.shape).softmax(-1)
    np.testing.assert_allclose(found, attention / attention.sum(-1, keepdim=True), atol=tolerance)


@pytest.mark.parametrize(("arithmetic", "tolerance"), [("f32", 1e-3), ("int8", 0.2)])
def test_whisper_matches_transformers(dump, speech, tokenizer, arithmetic, tolerance):
    check_whisper(dump, speech, WHISPER, tokenizer, arithmetic, tolerance)


def test_whisper_with_128_bins_and_a_full_window(dump, speech, tokenizer, tmp_path):
    torch.manual_seed(0)
    config = transformers.WhisperConfig.from_pretrained(WHISPER, num_mel_bins=128, d_model=64)
    for side in ("encoder", "decoder"):
        config.update({f"{side}_layers": 1, f"{side}_attention_heads": 1, f"{side}_ffn_dim": 32})
    shaken(transformers.WhisperForConditionalGeneration(config)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    original = Path(transformers.utils.cached_file(WHISPER, "generation_config.json"))
    generation = json.loads(original.read_text())
    generation["alignment_heads"] = [[0, 0]]
    (tmp_path / "generation_config.json").write_text(json.dumps(generation))
    ffmpeg("-stream_loop", 20, "-i", speech, "-t", 30, tmp_path / "long.wav")
    check_whisper(dump, tmp_path / "long.wav", tmp_path, tokenizer, "f32", 1e-3)


def test_greedy_decoding_matches_transformers(dump, speech, tokenizer):
    model = transformers.WhisperForConditionalGeneration.from_pretrained(WHISPER)
    tokens = model.generate(whisper_mel(dump("samples", speech)), language="en", num_beams=1)
    expected = tokenizer.decode(tokens[0], skip_special_tokens=True)
    found = dump("whisper-text", speech, WHISPER, "f32", text=True)
    assert found.split() == ["0", "en", *expected.split()]
