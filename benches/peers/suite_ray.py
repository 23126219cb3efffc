"""What Ray adds to `saidwhen align` on a folder, start-up and shutdown included.

SAIDWHEN_RAY_SECONDS is about how long the job should take without Ray; 600 makes it ten minutes.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Cost, Row, Setup, time_process


def _fill(folder: Path, audio: Path, copies: int) -> Path:
    folder.mkdir()
    for number in range(copies):
        for path in (audio, audio.with_suffix(".txt")):
            (folder / f"{number}{path.suffix}").symlink_to(path)
    return folder


def _align(module: str, folder: Path) -> tuple[Cost, dict[str, bytes]]:
    """Both sides run the wheel's code. Peak memory is left out, as it is only the driver's."""
    output = folder.with_name(f"{folder.name}-{module}")
    cost, _ = time_process(sys.executable, "-m", module, "align", folder, "-o", output, budget=0)
    return Cost(cost.seconds), {path.name: path.read_bytes() for path in output.iterdir()}


def rows(setup: Setup) -> Iterator[Row]:
    # Short files are the hard case, since Ray's cost is by the file.
    audio, trial = ROOT / "examples/harbour.mp3", 4 * (os.cpu_count() or 1)
    each = _align("saidwhen", _fill(setup.scratch / "ray-trial", audio, trial))[0].seconds / trial
    copies = max(trial, round(float(os.environ.get("SAIDWHEN_RAY_SECONDS", 15)) / each))
    folder = _fill(setup.scratch / "ray-job", audio, copies)
    direct, expected = _align("saidwhen", folder)
    on_ray, found = _align("saidwhen.ray", folder)
    assert len(found) == copies and found == expected
    added = on_ray.seconds / direct.seconds - 1
    job = f"align {copies} files of 12 s on a new local Ray ({added:+.0%})"
    yield Row(job, on_ray, "without Ray", direct)
