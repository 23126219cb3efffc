"""Holds audio decoding to ffmpeg, and the models to transformers.

The crate is reached through `cargo build -p saidwhen-acoustic --example dump`.
"""

import http.server
import json
import os
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

WAV2VEC2 = "facebook/wav2vec2-base-960h"
WHISPER = "openai/whisper-tiny"
SENTENCE = "The quick brown fox jumps over the lazy dog, and then it sleeps."
torch.set_grad_enabled(False)


@pytest.fixture(scope="session")
def dump(binary):
    def dump(*args, fails=None, text=False, **environment):
        command = [binary.parent / "examples/dump", *map(str, args)]
        env = os.environ | {name: str(value) for name, value in environment.items()}
        done = subprocess.run(command, capture_output=True, check=False, env=env)
        assert done.returncode == (2 if fails else 0), done.stderr.decode()
        assert not fails or fails in done.stderr.decode()
        return done.stdout.decode() if text else np.frombuffer(done.stdout, np.float32).copy()

    return dump


def ffmpeg(*args):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, args)], check=True)


@pytest.fixture(scope="session")
def speech(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-s", "150", "-w", folder / "raw.wav", SENTENCE], check=True
    )
    ffmpeg("-i", folder / "raw.wav", "-ar", 16000, folder / "speech.wav")
    return folder / "speech.wav"


def lag(found, expected):
    size = 2 * max(len(found), len(expected))
    match = np.fft.irfft(np.fft.rfft(found, size) * np.fft.rfft(expected, size).conj())
    return (int(match.argmax()) + size // 2) % size - size // 2


def likeness(a, b):
    a, b = a.ravel()[: b.size], b.ravel()[: a.size]
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", "-ar 8000 -c:a pcm_mulaw"),
        ("a.wav", "-ar 96000 -ac 6 -c:a pcm_s24le"),
        ("a.wav", "-ar 44100 -ac 2 -c:a pcm_f32le"),
        ("a.aiff", "-ar 22050"),
        ("a.flac", "-ar 44100 -ac 2"),
        ("a.mp3", "-ar 44100 -ac 2"),
        ("a.mp3", "-ar 22050 -q:a 4"),
        ("a.ogg", "-ar 44100 -c:a libvorbis"),
        ("a.opus", "-ac 2"),
        ("a.opus", "-b:a 12k -application voip"),
        ("a.opus", "-b:a 24k -ar 48000 -application voip -frame_duration 60"),
        ("a.opus", "-ac 6"),
        ("a.webm", "-c:a libopus"),
        ("a.mp4", "-c:a libopus"),
        ("a.m4a", "-ar 44100 -ac 2"),
        ("a.m4a", "-c:a alac"),
        ("a.mp4", "-f lavfi -i color=size=16x16 -shortest -c:v mpeg4 -ar 48000"),
        ("misnamed.mp3", "-f flac"),
    ],
)
def test_every_format_decodes_with_no_shift(dump, speech, tmp_path, name, options):
    ffmpeg("-i", speech, *options.split(), tmp_path / name)
    found, expected = dump("samples", tmp_path / name), dump("samples", speech)
    assert abs(lag(found, expected)) <= 1
    assert abs(len(found) - len(expected)) < 400
    assert likeness(found, expected) > 0.85


def test_a_trimmed_or_delayed_mp4_starts_where_a_player_starts(dump, speech, tmp_path):
    ffmpeg("-i", speech, tmp_path / "whole.m4a")
    ffmpeg("-ss", 0.5, "-i", tmp_path / "whole.m4a", "-c", "copy", tmp_path / "trimmed.m4a")
    ffmpeg("-itsoffset", 0.5, "-i", tmp_path / "whole.m4a", "-c", "copy", tmp_path / "late.m4a")
    expected = dump("samples", speech)
    assert lag(dump("samples", tmp_path / "trimmed.m4a"), expected) == -8000
    assert lag(dump("samples", tmp_path / "late.m4a"), expected) == 8000


@pytest.mark.parametrize("options", ["-f wav", "-f flac", "-f mp3 -q:a 9", "-f adts"])
def test_a_file_written_through_a_pipe_is_read_whole(dump, speech, tmp_path, options):
    with open(tmp_path / "piped", "wb") as out:
        command = ["ffmpeg", "-v", "error", "-i", speech, *options.split(), "-"]
        out.write(subprocess.run(command, capture_output=True, check=True).stdout)
    assert 0 <= len(dump("samples", tmp_path / "piped")) - len(dump("samples", speech)) < 3000


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.m4a", "a.ogg", "a.opus"])
def test_half_a_file_is_an_error(dump, speech, tmp_path, name):
    path = tmp_path / name
    ffmpeg("-i", speech, "-movflags", "+faststart", path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    dump("samples", path, fails="cut short")


def damaged(speech, path):
    ffmpeg("-i", speech, path)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 40] = bytes(40)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("name", ["a.flac", "a.m4a"])
def test_a_bad_packet_does_not_move_what_follows(dump, speech, tmp_path, name):
    found, expected = dump("samples", damaged(speech, tmp_path / name)), dump("samples", speech)
    assert lag(found[50000:], expected[50000:]) == 0


def test_a_bad_ogg_page_is_an_error(dump, speech, tmp_path):
    dump("samples", damaged(speech, tmp_path / "a.opus"), fails="checksum")


@pytest.mark.parametrize("name", ["a.ogg", "a.opus"])
def test_chained_ogg_streams_play_in_turn(dump, speech, tmp_path, name):
    ffmpeg("-i", speech, tmp_path / f"1{name}")
    ffmpeg("-i", speech, tmp_path / f"2{name}")
    (tmp_path / name).write_bytes(b"".join((tmp_path / f"{n}{name}").read_bytes() for n in "12"))
    found, once = dump("samples", tmp_path / name), dump("samples", speech)
    assert abs(lag(found[len(once) :], once)) <= 1


@pytest.mark.parametrize("content", [b"", b"not audio at all\n" * 99, b"RIFF\xff\0\0\0WAVEfmt "])
def test_what_is_not_audio_is_refused(dump, tmp_path, content):
    (tmp_path / "a.wav").write_bytes(content)
    dump("samples", tmp_path / "a.wav", fails="UnsupportedAudio")


def wav2vec2_reference(model, samples):
    samples = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
    out = model.eval()(torch.from_numpy(samples)[None], output_hidden_states=True)
    return out.logits.log_softmax(-1)[0].numpy(), out.hidden_states[0][0].numpy()


def test_the_base_model_matches_transformers(dump, speech):
    model = transformers.Wav2Vec2ForCTC.from_pretrained(WAV2VEC2)
    log_probs, input_layer = wav2vec2_reference(model, dump("samples", speech))
    found = dump("emissions", speech, WAV2VEC2, "f32")
    np.testing.assert_allclose(found, log_probs.ravel(), atol=0.02)
    found = dump("input-layer", speech, WAV2VEC2, "f32")
    np.testing.assert_allclose(found, input_layer.ravel(), atol=0.002)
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
    log_probs, input_layer = wav2vec2_reference(model, dump("samples", speech))
    for what, arithmetic, expected, tolerance in [
        ("emissions", "f32", log_probs, 1e-3),
        ("input-layer", "f32", input_layer, 1e-3),
        ("emissions", "int8", log_probs, 0.15),
    ]:
        found = dump(what, speech, tmp_path, arithmetic)
        np.testing.assert_allclose(found, expected.ravel(), atol=tolerance)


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
    one, three = (dump("input-layer", path, large, "int8", RAYON_NUM_THREADS=n) for n in (1, 3))
    assert one.tobytes() == three.tobytes()
    assert len(one) == 60 * (max(samples - 400, 0) // 320 + 1)
    if samples >= 400:
        model = transformers.Wav2Vec2ForCTC.from_pretrained(large)
        assert likeness(one, wav2vec2_reference(model, dump("samples", path))[1]) > 0.999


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


@pytest.fixture
def hub(large):
    """A local stand-in for the hub, which serves `large` as test/large."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests += 1
            self.send_response(302 if self.path.startswith("/test/large/resolve/") else 404)
            self.send_header("x-repo-commit", "a" * 40)
            self.send_header("location", "/storage")
            self.end_headers()

        def do_GET(self):
            server.requests += 1
            if not self.path.startswith(f"/test/large/resolve/{'a' * 40}/"):
                return self.send_error(404)
            server.last_start = int(self.headers["range"].removeprefix("bytes=").rstrip("-"))
            data = (large / self.path.rsplit("/", 1)[1]).read_bytes()[server.last_start :]
            self.send_response(206)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data[:9999] if server.breaks_off else data)

    server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.breaks_off = 0, False
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


def test_a_model_downloads_once_into_the_shared_cache(dump, speech, large, hub, tmp_path):
    def load(name="test/large", **options):
        where = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": tmp_path / "home",
            "HF_HUB_CACHE": "",
            "HF_TOKEN": "",
            "NO_PROXY": "127.0.0.1",
        }
        return dump("emissions", speech, name, "int8", **where, **options)

    load(fails="HF_HUB_OFFLINE", HF_HUB_OFFLINE=1)
    load("./no/such/folder", fails="neither a folder")
    assert hub.requests == 0
    load("test/other", fails="HTTP 404")
    hub.breaks_off = True
    load(fails="cannot download")
    assert not list((tmp_path / "home").rglob("*.safetensors"))
    hub.breaks_off = False
    assert load().tobytes() == dump("emissions", speech, large, "int8").tobytes()
    assert hub.last_start > 9000
    assert not list((tmp_path / "home").rglob("*.incomplete"))

    hub.requests = 0
    load()
    assert hub.requests == 0
    cache = tmp_path / "home/hub"
    transformers.Wav2Vec2Config.from_pretrained(
        "test/large", cache_dir=cache, local_files_only=True
    )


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
