"""Running tasks through Ray Data, which schedules them, restarts actors and retries."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import ray
import ray.data
from tqdm.auto import tqdm

from .. import _native
from ._cluster import Pool, connect

Fields: TypeAlias = dict[str, Any]
Work: TypeAlias = Callable[[Fields], Fields]

BLOCKS = 2048
"""Ray spends some milliseconds on a block, so more tasks than this share them."""
ATTEMPTS = 3
DIED = f"its worker died {ATTEMPTS} times; it may need more memory"


class Actor:
    """Makes its `Work` once, and does each block's tasks with it."""

    def __init__(self, start: Callable[[], Work], threads: int, attempts: Path) -> None:
        # PyTorch reads this when it is imported.
        os.environ["OMP_NUM_THREADS"] = str(threads)
        _native.set_threads(threads)
        self.start, self.attempts = start, attempts
        self.work: Work | None = None

    def __call__(self, row: dict[str, str]) -> dict[str, str]:
        try:
            tasks = json.loads(row["tasks"])
            reply: Fields = {"done": [(n, self.attempt(n, task)) for n, task in tasks]}
        # A fault of one file is a result. What is raised, such as a missing model, would fail all.
        except Exception as error:
            reply = {"fatal": str(error) or repr(error), "is_system": isinstance(error, OSError)}
        return {"reply": json.dumps(reply)}

    def attempt(self, number: int, task: Fields) -> Fields | None:
        """Ray would retry for ever a task that kills its worker, so each try leaves a mark."""
        if not self.attempts.is_dir():
            raise OSError(f"a worker cannot see {self.attempts.parent}; every node must share it")
        marks = self.attempts / str(number)
        with marks.open("ab") as file:
            if file.tell() >= ATTEMPTS:
                return None
            file.write(b"|")
        self.work = self.work or self.start()
        result = self.work(task)
        marks.unlink(missing_ok=True)
        return result


def spread(
    tasks: Sequence[Fields],
    start: Callable[[], Work],
    output: Path,
    address: str | None,
    pool: Pool,
) -> Iterator[tuple[Fields, Fields | None]]:
    """Each task, once, as it finishes, with its result: `None` if it kept killing its worker."""
    if not tasks:
        return
    is_ours = not (ray.is_initialized() or address or os.environ.get("RAY_ADDRESS"))
    with ExitStack() as stack:
        attempts = TemporaryDirectory(prefix=".attempts-", dir=output, ignore_cleanup_errors=True)
        stack.enter_context(attempts)
        # Workers may run as another user.
        Path(attempts.name).chmod(output.stat().st_mode)
        stack.enter_context(connect(address))
        log = logging.getLogger("ray.data")
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.ERROR)

        workers, threads = pool.fit(len(tasks), may_grow=not is_ours)
        # A queued block hides Ray's delay, but among few it could wait while other actors idle.
        in_flight = 2 if len(tasks) > 16 * workers else 1
        replies = _blocks(tasks, max(BLOCKS, 4 * workers)).map(
            Actor,
            fn_constructor_args=(start, threads, Path(attempts.name)),
            compute=ray.data.ActorPoolStrategy(
                size=workers, max_tasks_in_flight_per_actor=in_flight
            ),
            num_cpus=threads,
            num_gpus=pool.gpus,
        )
        bar = stack.enter_context(tqdm(total=len(tasks), unit="task", disable=None, leave=False))
        for block in replies.iter_batches(batch_size=None, prefetch_batches=0):
            for reply in map(json.loads, block["reply"]):
                if "fatal" in reply:
                    raise (OSError if reply["is_system"] else ValueError)(reply["fatal"])
                for number, result in reply["done"]:
                    bar.update()
                    yield tasks[number], result


def _blocks(tasks: Sequence[Fields], most: int) -> ray.data.Dataset:
    """Deals the tasks out, so that each block gets long and short ones alike."""
    numbered, count = list(enumerate(tasks)), min(most, len(tasks))
    rows = [{"tasks": json.dumps(numbered[first::count])} for first in range(count)]
    dataset = ray.data.from_items(rows, override_num_blocks=count)
    # The dataset's own copy, so the caller's other datasets keep their settings.
    context = dataset.context
    context.execution_no_progress_timeout_s = -1
    context.enable_progress_bars = context.print_on_execution_start = False
    return dataset
