"""Running the binary on the corpus."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from measures import Timed

Figures = dict[str, float]


@dataclass(frozen=True)
class Bench:
    binary: Path
    corpus: Path
    options: tuple[str, ...] = ()
    """For every `align`."""

    def run(self, *args: str | Path) -> str:
        """A refused file is a result."""
        done = subprocess.run(
            [self.binary, *args], capture_output=True, encoding="utf-8", check=False
        )
        if done.returncode > 1:
            raise RuntimeError(done.stderr)
        return done.stdout

    def align(
        self, texts: Mapping[Path, str], *options: str, kind: str = "txt"
    ) -> list[list[Timed]]:
        """Each recording's utterances, or none if it was refused."""
        return [it.get("utterances", []) for it in self.documents(texts, *options, kind=kind)]

    def documents(self, texts: Mapping[Path, str], *options: str, kind: str = "txt") -> list[Timed]:
        """Each recording's timed JSON, which is empty if it was refused. No truth is in reach."""
        with tempfile.TemporaryDirectory() as scratch:
            for number, (audio, text) in enumerate(texts.items()):
                shutil.copy(audio, Path(scratch, f"{number}{audio.suffix}"))
                Path(scratch, f"{number}.{kind}").write_text(text, encoding="utf-8")
            self.run("align", scratch, "-o", Path(scratch, "out"), *options, *self.options)
            outputs = (Path(scratch, "out", f"{number}.json") for number in range(len(texts)))
            return [json.loads(it.read_bytes()) if it.exists() else {} for it in outputs]

    def texts(self, pattern: str) -> dict[Path, str]:
        recordings = sorted(self.corpus.glob(pattern))
        return {it: it.with_suffix(".txt").read_text(encoding="utf-8") for it in recordings}
