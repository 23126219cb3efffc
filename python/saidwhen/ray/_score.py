"""Scoring two folders or a manifest."""

from __future__ import annotations

import hashlib
import json
import os
import warnings
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from .. import _native
from .._display import Tabular
from .._score import settings_of
from ._cluster import Pool
from ._files import Failures, kept, read_manifest, refuse_overwrite
from ._spread import DIED, Fields, Work, spread

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from typing_extensions import Unpack

COUNTS = ("errors", "ref_length", "hyp_length", "hits", "substitutions", "deletions", "insertions")
LARGEST_PART = {"files": 64, "texts": 4096}
FEWEST_PARTS = 16


class Options(TypedDict, total=False):
    """Those options of `saidwhen wer` that apply to each pair alone."""

    pair: Literal["ids", "lines", "whole"] | None
    encoding: str | None
    language: str | None
    unit: Literal["word", "char", "mixed"]
    costs: Literal["unit", "sclite"]
    normalize: Literal["none", "basic", "english"]
    substitutions: Mapping[str, str]
    ignore: Iterable[str]


@dataclass
class ScoreRun(Tabular):
    """A corpus's score, which is also in `score.json`."""

    wer: float
    errors: int
    ref_length: int
    hyp_length: int
    hits: int
    substitutions: int
    deletions: int
    insertions: int
    failures: list[str]
    """What could not be scored, and is in no total."""
    items: list[dict[str, Any]] = field(repr=False)

    def records(self) -> list[dict[str, Any]]:
        """The counts of each item."""
        return self.items


def score(
    source: str | os.PathLike[str],
    hypothesis: str | os.PathLike[str] | None = None,
    *,
    output: str | os.PathLike[str],
    redo: bool = False,
    overwrite: bool = False,
    address: str | None = None,
    workers: int | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> ScoreRun:
    """Scores a manifest, or one folder against another, as `saidwhen wer` would.

    Parts are saved below `output` as they finish. A rerun scores only those whose files or options
    have changed, unless `redo`. A file that fails is listed in `output/failures.jsonl`.
    """
    source, output, pool = Path(source).absolute(), Path(output).absolute(), Pool(workers, threads)
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    settings = settings_of(options)
    # Checks the options before there is a cluster to start.
    _native.score_pairs([], settings)
    refuse_overwrite(output / "score.json", source)
    if source.is_dir() != (hypothesis is not None and os.path.isdir(hypothesis)) or (
        hypothesis is not None and not source.is_dir()
    ):
        raise ValueError("give a folder of references and one of hypotheses, or a manifest alone")
    pairs = (
        _listed(source, options.get("encoding"))
        if hypothesis is None
        else _paired(source, Path(hypothesis), output)
    )
    parts = [part for kind in pairs for part in _parts(kind, pairs[kind], settings, output)]

    failures = Failures(output, source)
    results = {part["path"]: None if redo else _saved(part["path"]) for part in parts}
    tasks = [part for part in parts if results[part["path"]] is None]
    for part, result in spread(tasks, partial(_start, settings), output, address, pool):
        lost = {"items": [], "failures": [f"{it[0]}: {DIED}" for it in part["pairs"]]}
        results[part["path"]] = result = result or lost
        for message in result["failures"]:
            failures.add(error=message)
    for stale in (output / ".parts").glob("*.json"):
        if str(stale) not in results:
            stale.unlink()

    found = [result for result in results.values() if result]
    for message in dict.fromkeys(it for result in found for it in result.get("warnings", [])):
        warnings.warn(message, stacklevel=2)
    items = [item for result in found for item in result["items"]]
    messages = [row["error"] for row in failures.rows]
    if messages and not items:
        raise ValueError(f"nothing could be scored: {messages[0]}")
    totals = {name: sum(item[name] for item in items) for name in COUNTS}
    rate = totals["errors"] / max(totals["ref_length"], 1)
    run = ScoreRun(wer=rate, failures=messages, items=items, **totals)
    inputs = [str(source), *_paths(pairs["files"])]
    if _native.put_text(
        output, "score.json", json.dumps(vars(run)) + "\n", inputs, (redo, overwrite)
    ):
        warnings.warn(kept(output / "score.json"), stacklevel=2)
    return run


def _paired(reference: Path, hypothesis: Path, output: Path) -> dict[str, list[Any]]:
    if any(output.resolve().is_relative_to(side.resolve()) for side in (reference, hypothesis)):
        raise ValueError(f"{output} is among the inputs; choose another output folder")
    pairs, unscored = _native.pair_transcripts(reference, hypothesis.absolute())
    if unscored:
        message = f"{len(unscored)} hypotheses have no reference, such as `{unscored[0]}`"
        warnings.warn(message, stacklevel=3)
    return {"files": [(name, *([*map(str, it)] for it in sides)) for name, *sides in pairs]}


def _listed(manifest: Path, encoding: str | None) -> dict[str, list[Any]]:
    pairs: dict[str, list[Any]] = {"files": [], "texts": []}
    for row in read_manifest(manifest, encoding):
        reference, hypothesis = row.path("text_filepath"), row.path("pred_text_filepath")
        name = row.name() or (reference.stem if reference else str(row.line))
        if reference and "pred_text_filepath" in row.cells:
            pairs["files"].append((name, [str(reference)], [str(hypothesis)] if hypothesis else []))
        elif "text" not in row.cells or "pred_text" not in row.cells:
            raise row.fault("give `text` and `pred_text`, or both with `_filepath`")
        else:
            # One row whose words look like a file's name is just words, if the other's do not.
            is_words = not _native.is_file_name(row.cells["pred_text"].strip())
            text = row.cells["text"] if is_words else row.text("text")
            pairs["texts"].append((name, text, row.cells["pred_text"]))
    return pairs


def _paths(pairs: list[Any]) -> list[str]:
    return [path for _, references, hypotheses in pairs for path in references + hypotheses]


def _parts(kind: str, pairs: list[Any], settings: Fields, output: Path) -> list[Fields]:
    """The pairs in parts, each named for all that its result depends on."""
    size = max(1, min(LARGEST_PART[kind], len(pairs) // FEWEST_PARTS))
    parts = []
    for first in range(0, len(pairs), size):
        some = pairs[first : first + size]
        contents = _native.fingerprint(_paths(some) if kind == "files" else [])
        key = json.dumps([_native.VERSION, settings, first, some, contents])
        path = output / ".parts" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
        parts.append({"kind": kind, "pairs": some, "path": str(path)})
    return parts


def _saved(path: str) -> Fields | None:
    """An earlier run's result. What failed is tried again."""
    saved: Fields | None = json.loads(Path(path).read_bytes()) if os.path.exists(path) else None
    return None if saved is None or saved["failures"] else saved


def _start(settings: Fields) -> Work:
    def work(part: Fields) -> Fields:
        names, references, hypotheses = map(list, zip(*part["pairs"], strict=True))
        if part["kind"] == "files":
            found = _native.score_pairs([*map(tuple, part["pairs"])], settings)
        else:
            found = _native.score((references, [hypotheses]), settings)
        items = json.loads(found.json())["systems"][0]["items"]
        if part["kind"] == "texts":
            items = [{**item, "id": name} for item, name in zip(items, names, strict=True)]
        result = {"items": items, "failures": found.failures(), "warnings": found.warnings()}
        _native.write_text(part["path"], json.dumps(result))
        return result

    return work
