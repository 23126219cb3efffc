"""Holds each figure of `benches/run accuracy` to a limit just short of it."""

import pytest
from bench import Bench
from sets import SETS

LIMITS = {
    "timit": {"mean ms": 15.9, "% within 20 ms": 75, "% within 50 ms": 93.5, "% aligned": 98.5},
    "timit-whisper": {"mean ms": 17.1, "% within 20 ms": 73, "% within 50 ms": 92, "% aligned": 99},
    "timit-late": {"mean ms": 15.9, "% aligned": 98.5},
    "timit-late-whisper": {"mean ms": 17.3, "% aligned": 99},
    "edited": {"% aligned in their line": 99, "% false": 0.2},
    "edited-whisper": {"% aligned in their line": 97, "% false": 0.7},
    "late": {"% aligned in their line": 98, "% false": 0.2},
    "late-whisper": {"% aligned in their line": 96.5, "% false": 0.2},
    "swapped": {"% aligned in their line": 79, "% false": 0.2},
    "swapped-whisper": {"% aligned in their line": 77, "% false": 0.3},
    "spanish": {"% lines within 300 ms": 67, "% aligned": 68},
    "spanish-cued": {"% aligned in their line": 63, "% false": 3.2},
    "utr-coraal": {"% auto": 91.5, "% auto overlapped": 82, "% two-pass": 71.5, "% global": 74},
    "utr-ami": {"% auto": 65.5, "% auto overlapped": 49, "% two-pass": 37, "% global": 32},
    "utr-ami-refwords": {
        "% auto": 95.5,
        "% auto overlapped": 94.5,
        "% two-pass": 67,
        "% global": 47,
    },
    "utr-earnings": {"% auto": 96, "% two-pass": 92, "% global": 90},
}
CEILINGS = {"mean ms", "% false"}


@pytest.mark.parametrize("name", SETS)
def test_the_figures_hold(binary, corpus, name):
    figures = SETS[name](Bench(binary, corpus))
    for label, limit in LIMITS[name].items():
        assert figures[label] <= limit if label in CEILINGS else figures[label] >= limit, figures
