"""What every side-by-side run shares: timing, peak memory and the table of ratios."""

from __future__ import annotations

import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Setup:
    """Where a suite finds the binary and the corpus, and may write."""

    binary: Path
    corpus: Path
    scratch: Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float | None = None


@dataclass(frozen=True)
class Row:
    """One job done by both sides, whose answers the suite has checked against each other."""

    job: str
    ours: Cost
    peer_name: str = ""
    peer: Cost | None = None

    def __str__(self) -> str:
        ratio = f"{self.peer.seconds / self.ours.seconds:.1f}x" if self.peer else ""
        cells = [self.job, _show(self.ours), self.peer_name, _show(self.peer), ratio]
        return f"| {' | '.join(cells)} |"


HEADER = "| Job | saidwhen | Peer | Its cost | Ratio |\n|---|---|---|---|---|"


def _show(cost: Cost | None) -> str:
    if cost is None:
        return ""
    memory = "" if cost.megabytes is None else f", {cost.megabytes:.0f} MB"
    if cost.seconds >= 1:
        return f"{cost.seconds:.3g} s{memory}"
    if cost.seconds >= 1e-3:
        return f"{cost.seconds * 1e3:.3g} ms{memory}"
    return f"{cost.seconds * 1e6:.3g} µs{memory}"


@cache
def example(crate: str, name: str) -> Path:
    """Builds a crate's example program, through which a kernel is timed alone."""
    build = ["cargo", "build", "--quiet", "--release", "-p", f"saidwhen-{crate}", "--example", name]
    subprocess.run(build, cwd=ROOT, check=True)
    return ROOT / "target/release/examples" / name


def time_call(call: Callable[[], object], budget: float = 1.0) -> Cost:
    """The fastest of as many calls as start within `budget` seconds."""
    best = float("inf")
    deadline = time.perf_counter() + budget
    while True:
        start = time.perf_counter()
        call()
        end = time.perf_counter()
        best = min(best, end - start)
        if end > deadline:
            return Cost(best)


def time_process(*command: str | Path, budget: float = 1.0) -> tuple[Cost, str]:
    """A whole process's wall time, peak memory and standard output."""
    # A child of this process would inherit its peak memory, so GNU time measures that.
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", "-o", report.name, *command],
            capture_output=True,
            text=True,
            check=False,
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(f"{command} exited {done.returncode}: {done.stderr[-500:]}")
        megabytes = int(report.read().split()[-1]) / 1024
    if seconds < budget:
        quiet = subprocess.DEVNULL
        again = time_call(
            lambda: subprocess.run(command, stdout=quiet, stderr=quiet, check=True), budget
        )
        seconds = min(seconds, again.seconds)
    return Cost(seconds, megabytes), done.stdout
