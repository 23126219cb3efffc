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
from ._files import Failures, read_manifest, refuse_overwrite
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
    """How many an earlier run had finished."""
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
    address: str | None = None,
    workers: int | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> AlignRun:
    """Aligns a folder or a manifest into the folder `output`, as `saidwhen align` would.

    What an earlier run finished is kept, unless `redo`. A file that fails stops no other, and is
    listed in `output/failures.jsonl`. Each of the `workers` holds one model and has `threads`.
    """
    source, output = Path(source).absolute(), Path(output).absolute()
    options = _for_workers(options)
    pool = Pool(workers, threads, gpus=int(options.get("device") == "cuda"))
    ambiguous: list[str] = []
    if source.is_dir():
        jobs, unpaired, ambiguous = _native.pair_recordings(source, output, to)
        for path in unpaired:
            warnings.warn(f"{path} has no partner of the same name", stacklevel=2)
    else:
        jobs = list(_listed(source, output, _native.output_extension(to)))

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
    for job in sorted(jobs, key=_size, reverse=True):
        task = dict(zip(PATHS, map(str, job), strict=True))
        if not redo and _native.is_done(job, to):
            record("skipped", **task)
        else:
            tasks.append(task)
    for task, result in spread(tasks, partial(_start, options, to, redo), output, address, pool):
        result = {"error": DIED} if result is None else result
        for message in result.pop("warnings", []):
            warnings.warn(f"{task['text_filepath']}: {message}", stacklevel=2)
        record("failed" if "error" in result else "done", **task, **result)
    run.files.sort(key=lambda it: it.get("output", ""))
    return run


def _for_workers(options: Options) -> Options:
    """Checks the options here, before there is a cluster to start."""
    Aligner(**(options | {"device": None}))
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


def _listed(manifest: Path, output: Path, extension: str) -> Iterator[Job]:
    """The manifest's jobs. Words given in it are saved as files, once all of it is found sound."""
    jobs: list[tuple[Job, str | None]] = []
    lines: dict[str, int] = {}
    rows = read_manifest(manifest)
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
        # Left alone if unchanged, since a newer transcript is aligned again.
        if text is not None and not (job[1].exists() and job[1].read_bytes() == text.encode()):
            _native.write_text(job[1], text)
        yield job


def _start(options: Options, to: str, redo: bool) -> Work:
    aligner = Aligner(**options)

    def work(task: Fields) -> Fields:
        job = (task["audio_filepath"], task["text_filepath"], task["output"])
        # A worker that died may have finished it.
        if not redo and _native.is_done(job, to):
            return {}
        error, report, messages = _native.run_job(aligner._native, job, to)
        return {"error": error} if error else {**(json.loads(report) or {}), "warnings": messages}

    return work
