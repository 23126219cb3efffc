"""Word timing against openai-whisper, on one thread: its kernels, and `find_alignment`."""

from __future__ import annotations

import csv
import json
import re
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numba
import numpy as np
import torch
import transformers
import whisper
from harness import Cost, Row, Setup, example, time_call, time_process
from numpy.typing import NDArray
from whisper import timing
from whisper.model import ModelDimensions, Whisper

MODEL = "openai/whisper-base"
HEADS = 8
# From transformers' names for the weights to openai-whisper's, in order.
RENAMES = [
    (r"^model\.", ""),
    ("layers", "blocks"),
    ("self_attn_layer_norm", "attn_ln"),
    ("encoder_attn_layer_norm", "cross_attn_ln"),
    ("final_layer_norm", "mlp_ln"),
    ("self_attn", "attn"),
    ("encoder_attn", "cross_attn"),
    ("q_proj", "query"),
    ("k_proj", "key"),
    ("v_proj", "value"),
    ("out_proj", "out"),
    ("fc1", "mlp.0"),
    ("fc2", "mlp.2"),
    (r"encoder\.layer_norm", "encoder.ln_post"),
    (r"decoder\.layer_norm", "decoder.ln"),
    (r"embed_positions\.weight", "positional_embedding"),
    ("embed_tokens", "token_embedding"),
]


def attention(tokens: int, frames: int) -> NDArray[np.float32]:
    """Noisy scores with a ridge that wanders from corner to corner."""
    random = np.random.default_rng(tokens)
    centres = np.sort(random.uniform(0, frames, tokens))
    ridge = 8 * np.exp(-(((np.arange(frames) - centres[:, None]) / 8) ** 2))
    return np.asarray(ridge + random.standard_normal((HEADS, tokens, frames)), np.float32)


def filtered(scores: NDArray[np.float32]) -> torch.Tensor:
    weights = torch.from_numpy(scores).softmax(dim=-1)
    spread, mean = torch.std_mean(weights, dim=-2, keepdim=True, unbiased=False)
    costs: torch.Tensor = -timing.median_filter((weights - mean) / spread, 7).mean(dim=0)
    return costs


def kernel_rows(setup: Setup, tokens: int, frames: int) -> Iterator[Row]:
    scores = attention(tokens, frames)
    costs = filtered(scores).numpy()
    warp = partial(timing.dtw_cpu, costs.astype(np.float64))
    theirs = costs[tuple(warp())].sum(dtype=np.float64)
    jobs: list[tuple[str, str, np.ndarray, Callable[[], object]]] = [
        ("dtw", "DTW", costs, warp),
        ("filter", "Attention filter and DTW", scores, lambda: timing.dtw(filtered(scores))),
    ]
    for job, name, values, peer in jobs:
        file = setup.scratch / "values"
        values.tofile(file)
        _, printed = time_process(
            example("whisper-dtw", "time_dtw"), job, file, str(tokens), str(frames), budget=0
        )
        fastest, cost = map(float, printed.split())
        assert abs(cost - theirs) <= 1e-4 * abs(theirs), (cost, theirs)
        size = f"{tokens} tokens, {frames} frames"
        yield Row(f"{name}, {size}", Cost(fastest), "openai-whisper", time_call(peer, budget=0.3))


def openai_model() -> Whisper:
    """The same weights and alignment heads, in openai-whisper's own classes."""
    source = transformers.WhisperForConditionalGeneration.from_pretrained(MODEL)
    config = source.config
    shape = (config.d_model, config.encoder_attention_heads, config.encoder_layers)
    sizes = (config.vocab_size, config.max_target_positions)
    model = Whisper(ModelDimensions(config.num_mel_bins, 1500, *shape, *sizes, *shape))
    weights = {}
    for name, tensor in source.model.state_dict().items():
        for old, new in RENAMES:
            name = re.sub(old, new, name)
        weights[name] = tensor
    model.load_state_dict(weights)
    heads = torch.zeros(config.decoder_layers, config.decoder_attention_heads, dtype=torch.bool)
    for layer, head in source.generation_config.to_dict()["alignment_heads"]:
        heads[layer, head] = True
    model.alignment_heads = heads.to_sparse()
    return model


def clips(setup: Setup, count: int) -> list[Path]:
    """Lines of read speech as a folder of recordings and transcripts."""
    source, folder = setup.corpus / "long-speech", setup.scratch / "whisper-clips"
    folder.mkdir(exist_ok=True)
    lines = (source / "ljspeech.txt").read_text(encoding="utf-8").splitlines()
    with open(source / "ljspeech.lines.tsv", encoding="utf-8") as table:
        extents = list(csv.DictReader(table, delimiter="\t"))
    paths = [folder / f"{index}.wav" for index in range(count)]
    for path, line, extent in zip(paths, lines, extents, strict=False):
        cut = ["-ss", f"{extent['start_ms']}ms", "-to", f"{extent['end_ms']}ms"]
        decode = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", str(source / "ljspeech.mp3")]
        subprocess.run([*decode, *cut, str(path)], check=True)
        path.with_suffix(".txt").write_text(line, encoding="utf-8")
    return paths


def alignment_row(setup: Setup, count: int = 8) -> Row:
    """Ours is the whole process, with refining. The peer's inputs are loaded beforehand."""
    paths, out = clips(setup, count), setup.scratch / "whisper-timed"
    options = f"--engine whisper --model {MODEL} --language en --threads 1 --to json --redo".split()
    ours, _ = time_process(setup.binary, "align", paths[0].parent, "-o", out, *options, budget=0)

    model, tokenizer = openai_model(), whisper.tokenizer.get_tokenizer(True, language="en")
    seconds, differences = 0.0, []
    for path in paths:
        samples = whisper.load_audio(str(path))
        mel = whisper.log_mel_spectrogram(whisper.pad_or_trim(samples))
        tokens = tokenizer.encode(" " + path.with_suffix(".txt").read_text(encoding="utf-8"))
        found: list[timing.WordTiming] = []
        find = partial(timing.find_alignment, model, tokenizer, tokens, mel, len(samples) // 160)
        seconds += time_call(lambda: found.extend(find()), budget=0).seconds  # noqa: B023
        starts = [word.start for word in found if word.word.startswith(" ")]
        result = json.loads((out / f"{path.stem}.json").read_text(encoding="utf-8"))
        words = result["utterances"][0]["words"]
        differences += [abs(w["start"] - start) for w, start in zip(words, starts, strict=True)]
    assert median(differences) < 0.15, median(differences)
    return Row(f"align {count} sentences with {MODEL}", ours, "find_alignment", Cost(seconds))


def rows(setup: Setup) -> Iterator[Row]:
    torch.set_num_threads(1)
    numba.set_num_threads(1)
    yield from kernel_rows(setup, 20, 250)
    yield from kernel_rows(setup, 100, 1500)
    yield from kernel_rows(setup, 440, 1500)
    yield alignment_row(setup)
