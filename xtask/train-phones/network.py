"""The network and what it hears. `acoustic::phones` runs the same arithmetic."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

import torch
from phones import COLUMNS
from safetensors.torch import save_file
from speech import RATE, Sound
from torch import Tensor, nn
from torchaudio.functional import melscale_fbanks

WINDOW, HOP, BINS = 320, 160, 48
# Of a bin's power, against the mean of all.
FLOOR = 1e-6
FINE, COARSE, STRIDE = 160, 256, 4


def filters(bins: int = BINS, warp: float = 1) -> Tensor:
    """Lines × bins. A `warp` above one makes the speaker smaller."""
    fine: Tensor = melscale_fbanks(16 * WINDOW + 1, 50, 7600, bins, 2 * RATE, "slaney", "slaney")
    return fine[(torch.arange(WINDOW // 2 + 1) * 16 * warp).round().long()]


def power(sounds: Tensor, hop: int = HOP, window: int = WINDOW) -> Tensor:
    """Frames × lines. Frame `i` is centred on sample `(i + 0.5) * hop`."""
    frames = nn.functional.pad(sounds, ((window - hop) // 2,) * 2).unfold(-1, window, hop)
    spectra: Tensor = torch.fft.rfft(frames * torch.hann_window(window), WINDOW)
    return spectra.real.square() + spectra.imag.square()


def normalised(mel: Tensor) -> Tensor:
    logs = (mel + FLOOR * mel.mean((-2, -1), keepdim=True) + 1e-10).log()
    return (logs - logs.mean(-2, keepdim=True)) / 4


def neighbourhoods(features: Tensor) -> Tensor:
    """Each frame with the two on either side, in a row."""
    return nn.functional.pad(features, (0, 0, 2, 2)).unfold(-2, 5, 1).transpose(-1, -2).flatten(-2)


class Layer(nn.Sequential):
    def __init__(self, inputs: int, outputs: int, kernel: int, dilation: int = 1, stride: int = 1):
        padding = 0 if stride > 1 else dilation * (kernel // 2)
        shape = (1, kernel), (1, stride), (0, padding), (1, dilation)
        conv = nn.Conv2d(inputs, outputs, *shape, bias=False)
        super().__init__(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))

    @property
    def conv(self) -> nn.Conv2d:
        return cast(nn.Conv2d, self[0])

    @property
    def norm(self) -> nn.BatchNorm2d:
        return cast(nn.BatchNorm2d, self[1])


class Network(nn.Module):
    """The deep path sees far enough to tell voice from noise. The near one is linear and sees five
    frames, so that it can only say where the sound itself changes."""

    log_prior: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.stem = Layer(BINS, FINE, 5)
        self.early = nn.ModuleList([Layer(FINE, FINE, 3)])
        self.down = Layer(FINE, COARSE, STRIDE, stride=STRIDE)
        self.coarse = nn.ModuleList(Layer(COARSE, COARSE, 3, step) for step in (1, 2, 4, 8))
        self.up = Layer(COARSE, STRIDE * FINE, 1)
        self.late = nn.ModuleList(Layer(FINE, FINE, 3, step) for step in (1, 2, 1))
        self.head = nn.Linear(FINE, COLUMNS)
        self.near = nn.Linear(5 * BINS, COLUMNS).requires_grad_(False)
        self.register_buffer("log_prior", torch.zeros(COLUMNS))

    def forward(self, features: Tensor) -> Tensor:
        """From clips × frames × bins to logits. The frames are a multiple of `STRIDE`."""

        def residual(layers: nn.ModuleList, hidden: Tensor) -> Tensor:
            for layer in layers:
                hidden = hidden + layer(hidden)
            return hidden

        clips, frames, _ = features.shape
        with torch.autocast("cpu", torch.bfloat16):
            fine = residual(self.early, self.stem(features[:, None].permute(0, 3, 1, 2)))
            wide = self.up(residual(self.coarse, self.down(fine))).permute(0, 2, 3, 1)
            fine = fine + wide.reshape(clips, 1, frames, FINE).permute(0, 3, 1, 2)
            logits: Tensor = self.head(residual(self.late, fine).permute(0, 2, 3, 1)[:, 0])
        return logits.float()

    @torch.no_grad()
    def hear(self, sound: Sound, mel: Tensor) -> tuple[Tensor, Tensor]:
        """Frames × columns: the deep path's log-probabilities, and the near one's likelihoods."""
        features = normalised(power(torch.from_numpy(sound)) @ mel)
        # Few lengths, since PyTorch compiles a kernel for each.
        padded = nn.functional.pad(features, (0, 0, 0, -len(features) % 64))
        deep = self(padded[None])[0, : len(features)].log_softmax(-1)
        return deep, self.near(neighbourhoods(features))

    @torch.no_grad()
    def fit_near(self, batches: Iterable[tuple[Tensor, Tensor]]) -> None:
        """By linear discriminant analysis, which needs no steps."""
        width = self.near.in_features
        counts, sums = torch.ones(COLUMNS), torch.zeros(COLUMNS, width)
        products = torch.zeros(width, width)
        for features, targets in batches:
            rows, columns = neighbourhoods(features).flatten(0, 1), targets.flatten()
            counts += torch.bincount(columns, minlength=COLUMNS)
            sums.index_add_(0, columns, rows)
            # Pauses vary in other ways than phones do, and are many.
            products += rows[columns > 0].T @ rows[columns > 0]
        means = sums / counts[:, None]
        covariance = (products - sums[1:].T @ means[1:]) / counts[1:].sum()
        weight = torch.linalg.solve(covariance + 0.003 * covariance.diag().diag(), means.T).T
        self.near.load_state_dict({"weight": weight, "bias": -(weight * means).sum(1) / 2})

    def save(self, path: Path) -> None:
        """Each layer as one matrix over its frames in a row, with its batch norm folded in."""
        tensors = dict(self.head.state_dict(prefix="head."))
        tensors |= self.near.state_dict(prefix="near.")
        for name, layer in self.named_modules():
            if isinstance(layer, Layer):
                fused = nn.utils.fuse_conv_bn_eval(layer.conv, layer.norm)
                tensors[f"{name}.weight"] = fused.weight.permute(0, 2, 3, 1).flatten(1)
                assert fused.bias is not None
                tensors[f"{name}.bias"] = fused.bias
        save_file({name: it.detach().half().contiguous() for name, it in tensors.items()}, path)
