"""Run saidwhen beside its peers, check that the answers agree, and print the ratios."""

from __future__ import annotations

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from harness import HEADER, ROOT, Setup


def main() -> None:
    suites = sorted(p.stem.removeprefix("suite_") for p in Path(__file__).parent.glob("suite_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"some of {', '.join(suites)} (default: all)")
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/saidwhen")
    corpus = os.environ.get("SAIDWHEN_CORPUS")
    parser.add_argument("--corpus", type=Path, default=corpus, required=corpus is None)
    args = parser.parse_args()
    print(HEADER)
    for suite in args.suites or suites:
        with tempfile.TemporaryDirectory() as scratch:
            setup = Setup(args.binary.resolve(), args.corpus.resolve(), Path(scratch))
            for row in importlib.import_module(f"suite_{suite}").rows(setup):
                print(row, flush=True)


if __name__ == "__main__":
    main()
