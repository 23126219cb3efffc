"""The `saidwhen-ray` command."""

from __future__ import annotations

import argparse
import re
import sys
import warnings
from pathlib import Path
from typing import Any

from . import align, score

EXAMPLES = """examples:
  saidwhen-ray align corpus/ -o timed/ --to TextGrid
  saidwhen-ray align manifest.jsonl -o timed/ --address auto --device cuda
  saidwhen-ray wer references/ hypotheses/ -o scores/"""


def parser() -> argparse.ArgumentParser:
    # An option that is not given is left to the function's default.
    style: dict[str, Any] = {
        "epilog": EXAMPLES,
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "argument_default": argparse.SUPPRESS,
    }
    about = "Aligns or scores a corpus on Ray. A rerun resumes."
    top = argparse.ArgumentParser("saidwhen-ray", description=about, **style)
    commands = top.add_subparsers(dest="command", required=True)

    aligning = commands.add_parser("align", help="time every word of a corpus", **style)
    add = aligning.add_argument
    add("source", help="a folder of recordings and transcripts, or a manifest")
    add("--to", metavar="FORMAT", help="as for `saidwhen align` (default: json)")
    add("--engine", choices=["ctc", "whisper"], help="the kind of model (default: by language)")
    add("--model", metavar="NAME|DIR", help="a Hugging Face name or a folder")
    add("--language", metavar="CODE", help="the language spoken (default: the transcript's)")
    add("--channel", metavar="N|mix", help="the channel to listen to (default: each speaker's)")
    add("--allow-mismatch", action="store_true", help="write a result even if little is heard")
    add("--device", help="run the model in PyTorch there; with cuda, a worker takes a GPU")

    scoring = commands.add_parser("wer", aliases=["score"], help="score a corpus", **style)
    add = scoring.add_argument
    add("source", help="a folder of references, or a manifest")
    add("hypothesis", nargs="?", default=None, help="a folder of hypotheses")
    add("--pair", choices=["ids", "lines", "whole"], help="how two files pair")
    add("--unit", choices=["word", "char", "mixed"], help="what is counted")
    add("--costs", choices=["unit", "sclite"], help="what the alignment minimises")
    add("--normalize", choices=["none", "basic", "english"], help="applied to both sides")
    add("--language", metavar="CODE", help="whose rules fold letter case")
    add("--ignore", metavar="WORD,…", help="words to drop from both sides")

    for add in (aligning.add_argument, scoring.add_argument):
        add("-o", "--output", required=True, metavar="DIR", help="the folder to write to")
        add("--redo", action="store_true", help="do again what an earlier run finished")
        add("--overwrite", action="store_true", help="replace files that saidwhen did not write")
        add("--encoding", metavar="LABEL", help="of text that is not Unicode")
        add("--address", help="the cluster (default: RAY_ADDRESS, or a new local Ray)")
        add("--workers", type=int, metavar="N", help="how many actors (default: all that fit)")
        add("--threads", type=int, metavar="N", help="the threads of each")
    return top


def _tell(message: object) -> None:
    # The library advises in Python's words.
    def flag(found: re.Match[str]) -> str:
        return "`--" + " ".join(filter(None, [found[1].replace("_", "-"), found[2]])) + "`"

    print(re.sub(r'`(\w+)=(?:True|"([^"]*)")`', flag, str(message)), file=sys.stderr)


def _run(command: str, **options: Any) -> list[str]:
    """Runs a command, and returns its failures."""
    if command == "align":
        run = align(**options)
        _tell(f"{run.done} aligned, {run.skipped} already done")
        failed = [it for it in run.files if it["status"] == "failed"]
        return [": ".join(filter(None, [it.get("text_filepath"), it["error"]])) for it in failed]
    found = score(**options)
    name = "CER" if options.get("unit") == "char" else "WER"
    print(
        f"{name} {found.wer:.2%}  {found.errors} errors in {found.ref_length}: "
        f"{found.substitutions} substituted, {found.deletions} deleted, {found.insertions} inserted"
    )
    return found.failures


def main() -> None:
    options = vars(parser().parse_args())
    warnings.showwarning = lambda message, *_, **__: _tell(f"warning: {message}")
    try:
        failures = _run(**options)
    except (ValueError, OSError) as error:
        _tell(f"error: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        _tell("stopped; a rerun resumes")
        sys.exit(130)
    for message in failures:
        _tell(f"error: {message}")
    if failures:
        _tell(f"{len(failures)} failed; see {Path(options['output'], 'failures.jsonl')}")
        sys.exit(1)


if __name__ == "__main__":
    main()
