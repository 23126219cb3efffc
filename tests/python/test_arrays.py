"""`forced_align` and `dtw`, against torchaudio and openai-whisper."""

import numpy as np
import pytest
import saidwhen
import torch
import torchaudio
from whisper.timing import dtw as whisper_dtw

pytestmark = pytest.mark.filterwarnings("ignore:.*deprecated")


def case(seed, frames=90, tokens=25):
    torch.manual_seed(seed)
    return torch.randn(1, frames, 7).log_softmax(-1), torch.randint(
        0, 6, (1, tokens), dtype=torch.int32
    )


def test_forced_align_stands_in_for_torchaudios():
    for seed in range(30):
        ours = saidwhen.forced_align(*case(seed), blank=6)
        torch.testing.assert_close(ours, torchaudio.functional.forced_align(*case(seed), blank=6))


def test_any_float_type_and_layout_gives_the_same_path():
    log_probs, targets = (it[0] for it in case(0))
    log_probs = log_probs.bfloat16().half().float()
    expected = saidwhen.forced_align(log_probs.numpy(), targets.tolist(), 6)[0].tolist()
    array = log_probs.numpy()
    for form in [
        log_probs.bfloat16(),
        log_probs.half(),
        log_probs.double().requires_grad_(),
        np.asfortranarray(array),
        array.repeat(2, axis=1)[:, ::2],
        array.astype(">f8"),
        array.tolist(),
    ]:
        assert saidwhen.forced_align(form, targets, blank=6)[0].tolist() == expected


def test_a_batch_is_padded_with_blanks():
    log_probs, targets = (torch.cat(both) for both in zip(case(1), case(2), strict=True))
    labels, scores = saidwhen.forced_align(log_probs, targets, [90, 40], [25, 9], blank=6)
    alone = saidwhen.forced_align(log_probs[1, :40], targets[1, :9], blank=6)
    torch.testing.assert_close((labels[1, :40], scores[1, :40]), alone)
    assert (labels[1, 40:] == 6).all()


@pytest.mark.parametrize(
    ("shape", "targets", "cause"),
    [
        ((4, 5), [1, 2, 2, 3], "5 frames are needed"),
        ((4, 5), [0], "is the blank"),
        ((4, 5), [5], "only 5 classes"),
        ((4, 5), [-1], "not negative"),
        ((4,), [1], r"\(T, C\)"),
    ],
)
def test_forced_align_names_what_is_wrong(shape, targets, cause):
    with pytest.raises(ValueError, match=cause):
        saidwhen.forced_align(np.zeros(shape), targets)


def test_dtw_stands_in_for_whispers():
    torch.manual_seed(0)
    for shape in [(1, 1), (1, 9), (9, 1), (17, 33), (40, 300), (70, 50)]:
        cost = torch.randn(shape).bfloat16().float() + torch.rand(shape) / 100
        expected = whisper_dtw(cost)
        for form in [cost, cost.double(), np.asfortranarray(cost), cost.tolist()]:
            np.testing.assert_array_equal(saidwhen.dtw(form), expected, strict=True)


@pytest.mark.parametrize("cost", [np.zeros(3), np.zeros((0, 3)), [[0, np.nan]]])
def test_dtw_refuses_what_has_no_path(cost):
    with pytest.raises(ValueError):
        saidwhen.dtw(cost)
