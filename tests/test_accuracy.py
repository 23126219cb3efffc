"""Holds each figure of `benches/run accuracy` to a limit just short of it."""

import pytest
from bench import Bench
from sets import SETS

TRUE = {"% aligned": 98.5, "% false": 0.7, "% refused": 0}
LIMITS = {
    "timit": {"mean ms": 15.5, "% within 20 ms": 76, "% within 50 ms": 94, "% aligned": 98.5},
    "timit-wav2vec2": {"mean ms": 15.5, "% aligned": 97.5},
    "timit-whisper": {
        "mean ms": 15.6,
        "% within 20 ms": 76,
        "% within 50 ms": 94,
        "% aligned": 98.5,
    },
    "timit-late": {"mean ms": 15.5, "% aligned": 98.5},
    "timit-late-whisper": {"mean ms": 15.7, "% aligned": 98.5},
    "edited": {"% aligned in their line": 99, "% false": 0.2},
    "edited-whisper": {"% aligned in their line": 96, "% false": 0.5},
    "late": {"% aligned in their line": 98.5, "% false": 0.2},
    "late-whisper": {"% aligned in their line": 95.5, "% false": 0.2},
    "swapped": {"% aligned in their line": 79, "% false": 0.2},
    "swapped-whisper": {"% aligned in their line": 76, "% false": 0.3},
    "spanish": {"% lines within 300 ms": 69, "% aligned": 61},
    "spanish-cued": {"% aligned in their line": 59, "% false": 1.8},
    "noise": {"mean ms": 19.9} | TRUE,
    "babble": {"mean ms": 20.2} | TRUE,
    "music": {"mean ms": 18.6} | TRUE,
    "room": {"mean ms": 20.7} | TRUE,
    "phone": {"mean ms": 20.2} | TRUE,
    "channels": {"mean ms": 17} | TRUE,
    "crossing": {"mean ms": 30, "% aligned": 80, "% false": 1.5, "% refused": 0},
    "conversation": {"mean ms": 27, "% aligned": 95, "% false": 3.5},
    "songs": {"% aligned": 80, "% false": 8.5},
    "children": {"% aligned": 87, "% refused": 2.5, "% fooled": 3},
    "left-out": {"% reported": 75, "% false": 4},
    "calibration": {"% right at 0.95-1": 99, "% miscalibrated": 1.2},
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
CEILINGS = {"mean ms", "% false", "% refused", "% fooled", "% miscalibrated"}


@pytest.mark.parametrize("name", SETS)
def test_the_figures_hold(binary, corpus, name):
    figures = SETS[name](Bench(binary, corpus))
    for label, limit in LIMITS[name].items():
        assert figures[label] <= limit if label in CEILINGS else figures[label] >= limit, figures
