"""Aligning a folder or a manifest."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import _native
from .._audio import Aligner, Options
from .._display import Tabular
from ._cluster import Pool
from ._files import Failures, kept, read_manifest, refuse_overwrite
from ._spread import DIED, Fields, Work, spread

if TYPE_CHECKING:
    from typing_extensions import Unpack

Job = tuple[Path, Path, Path]
PATHS = ("audio_filepath", "text_filepath", "output")


@dataclass
class AlignRun(Tabular):
    """What became of each recording."""

    files: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """Its paths and `status`; then its `error`, or the fields of a transcript's `report`."""
    done: int = 0
    skipped: int = 0
    """How many an earlier run had finished, or whose output is someone else's and was kept."""
    failed: int = 0

    def records(self) -> list[dict[str, Any]]:
        """One row for each recording."""
        blank = dict.fromkeys(name for file in self.files for name in file)
        return [blank | file for file in self.files]


def align(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    to: str = "json",
    redo: bool = False,
    overwrite: bool = False,
    address: str | None = None,
    workers: int | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> AlignRun:
    """Aligns a folder or a manifest into the folder `output`, as `saidwhen align` would.

    What an earlier run finished is kept, unless `redo`, and so is a file that saidwhen did not
    write, unless `overwrite`. A file that fails stops no other, and is listed in
    `output/failures.jsonl`. Each of the `workers` holds one model and has `threads`.
    """
    source, output = Path(source).absolute(), Path(output).absolute()
    options = _for_workers(options)
    # This checks the options, before there is a cluster to start.
    batch = _batch(options | {"device": None}, output, to, redo, overwrite)
    pool = Pool(workers, threads, gpus=int(options.get("device") == "cuda"))
    ambiguous: list[str] = []
    if source.is_dir():
        jobs, unpaired, ambiguous = _native.pair_recordings(source, output, to)
        for path in unpaired:
            warnings.warn(f"{path} has no partner of the same name", stacklevel=2)
    else:
        jobs = list(_listed(source, output, _native.output_extension(to), options.get("encoding")))

    run, failures = AlignRun(), Failures(output, source)

    def record(status: str, **fields: Any) -> None:
        run.files.append({**fields, "status": status})
        setattr(run, status, getattr(run, status) + 1)
        if status == "failed":
            failures.add(**fields)

    for message in ambiguous:
        record("failed", error=message)
    tasks = []
    # Longest first, so that no worker is left with a long one at the end.
    jobs.sort(key=_size, reverse=True)
    for job, (plan, error) in zip(jobs, batch.plan(jobs), strict=True):
        task = dict(zip(PATHS, map(str, job), strict=True))
        if plan == "made":
            tasks.append(task)
        elif plan == "failed":
            record("failed", **task, error=error)
        else:
            record("skipped", **task)
            if plan == "kept":
                warnings.warn(kept(task["output"]), stacklevel=2)
    start = partial(_start, options, output, to, redo, overwrite)
    for task, result in spread(tasks, start, output, address, pool):
        result = {"error": DIED} if result is None else result
        for message in result.pop("warnings", []):
            warnings.warn(f"{task['text_filepath']}: {message}", stacklevel=2)
        record("failed" if "error" in result else "done", **task, **result)
    run.files.sort(key=lambda it: it.get("output", ""))
    return run


def _for_workers(options: Options) -> Options:
    options = options.copy()
    if (model := options.get("model")) and os.path.isdir(model):
        options["model"] = os.path.abspath(model)
    if (device := options.get("device")) is not None:
        options["device"] = str(device)
        if str(device).startswith("cuda:"):
            raise ValueError("Ray gives each worker its own GPU, so the device must be just 'cuda'")
    return options


def _size(job: Job) -> int:
    return job[0].stat().st_size if os.path.isfile(job[0]) else 0


def _listed(manifest: Path, output: Path, extension: str, encoding: str | None) -> Iterator[Job]:
    """The manifest's jobs. Words given in it are saved as files, once all of it is found sound."""
    jobs: list[tuple[Job, str | None]] = []
    lines: dict[str, int] = {}
    rows = read_manifest(manifest, encoding)
    named = (row.path(column) for row in rows for column in PATHS[:2])
    inputs = {os.path.realpath(path) for path in named if path}
    for row in rows:
        audio, name, transcript = row.path("audio_filepath"), row.name(), row.path("text_filepath")
        if audio is None or name is None:
            raise row.fault("there is no `audio_filepath`")
        if row.cells.get("offset", "").strip("0.,: "):
            raise row.fault("it starts part-way into a recording, and only whole ones are aligned")
        if Path(name).anchor or ".." in Path(name).parts:
            raise row.fault(f"the id `{name}` would name a file outside {output}")
        target = output / f"{name}.{extension}"
        if (first := lines.setdefault(str(target).casefold(), row.line)) != row.line:
            raise row.fault(f"line {first} is also called `{name}`; give each its own `id`")
        refuse_overwrite(target, manifest)
        # Whether a row may update its own transcript is for the aligner to say.
        if (real := os.path.realpath(target)) in inputs and not (
            transcript and real == os.path.realpath(transcript)
        ):
            raise row.fault(f"its output, {target}, is also an input")
        text = None if transcript else row.text("text")
        jobs.append(((audio, transcript or output / ".texts" / f"{name}.txt", target), text))
    for job, text in jobs:
        # Left alone if unchanged, since only dates can vouch for outputs that have no record.
        if text is not None and not (job[1].exists() and job[1].read_bytes() == text.encode()):
            _native.write_text(job[1], text)
        yield job


def _batch(options: Options, output: Path, to: str, redo: bool, overwrite: bool) -> _native.Batch:
    return _native.Batch(Aligner(**options)._native, output, to, redo, overwrite)


def _start(options: Options, output: Path, to: str, redo: bool, overwrite: bool) -> Work:
    batch = _batch(options, output, to, redo, overwrite)

    def work(task: Fields) -> Fields:
        error, report, messages = batch.run(
            (task["audio_filepath"], task["text_filepath"], task["output"])
        )
        return {"error": error} if error else {**(json.loads(report) or {}), "warnings": messages}

    return work
