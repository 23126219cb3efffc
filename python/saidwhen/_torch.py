"""The CTC model in PyTorch, for `device=`. Rust cuts the audio and does all that follows."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from . import _native

try:
    import torch
    import transformers
except ImportError as error:
    raise ImportError("`device` needs PyTorch: pip install 'saidwhen[torch]'") from error

SAMPLE_RATE = 16_000
FRAME_SAMPLES = 320
"""20 ms, which is what Rust takes a frame to be."""
SHORTEST_INPUT = 400
"""The samples that one frame is computed from."""


def load(name: str, device: str) -> _native._Network:
    """A wav2vec2 model's tokens, its blank, and a function that runs it on `device`."""
    try:
        torch.empty(1, device=device).cpu()
    # A build without CUDA asserts.
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ValueError(f"PyTorch cannot use the device {device!r}: {error}") from error
    config = transformers.AutoConfig.from_pretrained(name)
    if config.model_type != "wav2vec2" or config.inputs_to_logits_ratio != FRAME_SAMPLES:
        raise ValueError(f"`device` needs a wav2vec2 model with 20 ms frames, which {name} is not")
    model, loading = transformers.AutoModelForCTC.from_pretrained(
        name, dtype=torch.float32, output_loading_info=True
    )
    # Transformers would fill a missing head with random numbers.
    if "lm_head.weight" in loading["missing_keys"]:
        raise ValueError(f"{name} has not been trained to recognise letters")
    model.to(device).eval()
    extractor = transformers.Wav2Vec2FeatureExtractor.from_pretrained(name)
    vocabulary = transformers.Wav2Vec2CTCTokenizer.from_pretrained(name).get_vocab()
    tokens = {index: token for token, index in vocabulary.items()}

    def run(samples: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        samples = np.pad(samples, (0, max(0, SHORTEST_INPUT - len(samples))))
        given = extractor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_values
        with torch.inference_mode():
            found = model(given.to(device), output_hidden_states=True)
            log_probs, input_layer = found.logits[0].log_softmax(-1), found.hidden_states[0][0]
        return log_probs.contiguous().cpu().numpy(), input_layer.contiguous().cpu().numpy()

    return [tokens.get(index, "") for index in range(config.vocab_size)], config.pad_token_id, run
