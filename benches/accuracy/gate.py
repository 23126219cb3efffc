"""Print every timing figure that the manual states. Other options go to `saidwhen align`."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from bench import Bench
from sets import SETS

ROOT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help=f"some of {', '.join(SETS)} (default: all)")
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/saidwhen")
    corpus = os.environ.get("SAIDWHEN_CORPUS")
    parser.add_argument("--corpus", type=Path, default=corpus, required=corpus is None)
    args, options = parser.parse_known_args()
    bench = Bench(args.binary.resolve(), args.corpus.resolve(), tuple(options))
    for name in args.sets or SETS:
        figures = (f"{value:.1f} {label}" for label, value in SETS[name](bench).items())
        print(f"{name:18}", ", ".join(figures).replace(" %", "%"), flush=True)


if __name__ == "__main__":
    main()
