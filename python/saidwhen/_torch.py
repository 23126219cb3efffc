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


def load(name: str, device: str) -> _native._Network:
    """A CTC model's tokens, blank and frame step, and a function that runs it on `device`."""
    try:
        torch.empty(1, device=device).cpu()
    # A build without CUDA asserts.
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ValueError(f"PyTorch cannot use the device {device!r}: {error}") from error
    config = transformers.AutoConfig.from_pretrained(name)
    if config.model_type not in ("parakeet_ctc", "wav2vec2"):
        raise ValueError(f"`device` needs a Parakeet or wav2vec2 CTC model, which {name} is not")
    model, loading = transformers.AutoModelForCTC.from_pretrained(
        name, dtype=torch.float32, output_loading_info=True
    )
    # Transformers would fill a missing head with random numbers.
    if {"lm_head.weight", "ctc_head.weight"} & set(loading["missing_keys"]):
        raise ValueError(f"{name} has not been trained to recognise text")
    model.to(device).eval()
    extractor = transformers.AutoFeatureExtractor.from_pretrained(name)
    vocabulary = transformers.AutoTokenizer.from_pretrained(name).get_vocab()
    tokens = {index: token for token, index in vocabulary.items()}
    if config.model_type == "wav2vec2":
        hop = config.inputs_to_logits_ratio
    else:
        hop = extractor.hop_length * config.encoder_config.subsampling_factor

    def run(samples: NDArray[np.float32]) -> NDArray[np.float32]:
        # Fewer samples may be too few for one frame.
        samples = np.pad(samples, (0, max(0, 2 * hop - len(samples))))
        given = extractor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt").to(device)
        with torch.inference_mode():
            log_probs: NDArray[np.float32] = model(**given).logits[0].log_softmax(-1).cpu().numpy()
        return np.ascontiguousarray(log_probs)

    names = [tokens.get(index, "") for index in range(config.vocab_size)]
    return names, config.pad_token_id, hop / SAMPLE_RATE, run
