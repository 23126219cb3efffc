"""Finding or starting Ray, and sizing the pool of actors."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from unittest import mock

import ray
from ray._private import ray_constants, services


@contextmanager
def connect(address: str | None = None, *, cpus: int | None = None) -> Iterator[None]:
    """Joins the cluster at `address` or `RAY_ADDRESS`, or starts one of `cpus` on this machine.

    If this process has joined one already, that one is used and left running.
    """
    if ray.is_initialized():
        yield
        return
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    with ExitStack() as stack:
        stack.callback(ray.shutdown)
        if address == "local":
            stack.enter_context(_private())
            ray.init("local", num_cpus=cpus, include_dashboard=False, logging_level=logging.ERROR)
        else:
            ray.init(address, logging_level=logging.ERROR)
        yield


@contextmanager
def _private() -> Iterator[None]:
    """Keeps a Ray that starts meanwhile from listening to, or contacting, another machine."""
    # Despite its name, the second puts Ray on loopback on every system.
    settings = {"RAY_USAGE_STATS_ENABLED": "0", ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}
    with (
        mock.patch.dict(os.environ, settings),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Without a dashboard this process only gathers usage statistics. Even when they are off it
        # queries the cloud providers' metadata addresses, and Ray has no setting to leave it out.
        mock.patch.object(services, "start_api_server", return_value=("", None)),
    ):
        yield


@dataclass(frozen=True)
class Pool:
    """How many actors to run, and what each one gets. `None` is chosen to fill the cluster."""

    workers: int | None = None
    threads: int | None = None
    gpus: int = 0

    def __post_init__(self) -> None:
        for name, count in [("workers", self.workers), ("threads", self.threads)]:
            if count is not None and count < 1:
                raise ValueError(f"{name} must be at least 1, not {count}")

    def fit(self, tasks: int, *, may_grow: bool) -> tuple[int, int]:
        """The workers and threads for `tasks` on the cluster as it is now."""
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        sizes = [(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes]
        sizes = [(cpus, gpus) for cpus, gpus in sizes if cpus and gpus >= self.gpus]

        def room(threads: int) -> int:
            return sum(min(cpus // threads, gpus if self.gpus else cpus) for cpus, gpus in sizes)

        wanted = min(tasks, self.workers or room(self.threads or 1))
        # Whole files share the cores out best. Threads take up only what they leave idle.
        widest = max((cpus for cpus, _ in sizes), default=1)
        fitting = (count for count in range(widest, 0, -1) if room(count) >= max(wanted, 1))
        threads = self.threads or next(fitting, 1)
        if self.workers and may_grow:
            return wanted, threads
        if not room(threads):
            raise ValueError(
                f"no node has {threads} CPUs{' and a GPU' if self.gpus else ''} for a worker; "
                "on a cluster that grows on demand, give the number of workers"
            )
        return min(wanted, room(threads)), threads
