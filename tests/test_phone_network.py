"""Holds the built-in phone network to the one that is trained."""

import re
from pathlib import Path

import network
import numpy as np
import phones
import safetensors.torch
import torch

CRATES = Path(__file__).parents[1] / "crates"
WEIGHTS = CRATES / "acoustic/data/phones.safetensors"


def shipped():
    """The network in PyTorch, with batch norms that only add the bias."""
    net, weights = network.Network().eval(), safetensors.torch.load_file(WEIGHTS)
    net.load_state_dict({it: weights[it] for it in weights if it[:4] in ("head", "near")}, False)
    for name, layer in net.named_modules():
        if isinstance(layer, network.Layer):
            matrix = weights[f"{name}.weight"].unflatten(1, (1, -1, layer.conv.in_channels))
            layer.conv.weight.data.copy_(matrix.permute(0, 3, 1, 2))
            layer.norm.bias.data.copy_(weights[f"{name}.bias"])
    return net


def test_rust_hears_what_pytorch_does(dump, speech):
    expected, near = shipped().hear(dump("samples", speech), network.filters())
    found, found_near = torch.from_numpy(dump("phones", speech)).reshape(2, -1, phones.COLUMNS)
    assert len(found) == len(expected)
    assert (found.exp() - expected.exp()).abs().sum(1).mean() < 0.06
    assert (found_near - near).abs().mean() < 0.05
    assert np.count_nonzero(found.argmax(1)) > 200
    assert WEIGHTS.stat().st_size < 5_000_000


def test_training_and_the_lexicon_number_the_phones_alike():
    source = (CRATES / "lexicon/src/lib.rs").read_text()
    assert re.findall(r"""\("([A-Z]+)", b'""", source) == phones.NAMES
