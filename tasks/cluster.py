"""Spread the per-file and per-shard steps, and the ILP's batches, over a Dask cluster that shares our storage."""

import socket
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from prefect.settings import get_current_settings
from prefect_dask.task_runners import DaskTaskRunner

from efire.engine.cache import software_digest
from efire.engine.steps import Call, Output
from efire.errors import EfireError
from efire.tasks.runner import FlowRunner

CONNECT_SECONDS = 10
LOOPBACK = "127.0.0.1"


@dataclass
class ClusterRunner(FlowRunner):
    """Dask gives the work of a worker that dies to another."""

    dask: DaskTaskRunner = field(kw_only=True)

    @cached_property
    def workers(self) -> int:
        """Counted once: the shards of a run must stay the same when a worker comes or goes."""
        return len(self.client.nthreads())

    @property
    def client(self) -> Any:
        return self.dask.client

    def compute(self, calls: Sequence[Call[Any]]) -> list[Output[Any]]:
        if len(calls) < 2:
            return super().compute(calls)
        futures = [self.dask.submit(*self.task_for(call)) for call in calls]
        outputs: list[Output[Any]] = []
        with self.progress(calls[0].step.title) as report:
            for future in futures:
                outputs.append(future.result())
                report(len(outputs) / len(calls))
        return outputs

    def shard_count(self) -> int:
        return self.workers or 1

    def hooks(self) -> dict[str, Any]:
        return {"spread": self.spread}

    def spread(self, function: Callable[[Any], Any], batches: Iterable[Any]) -> Iterator[Any]:
        # Plain Dask calls: as a Prefect task, a batch would cost more to track than to solve.
        futures = self.client.map(function, list(batches), pure=False)
        return (future.result() for future in futures)


@contextmanager
def joined(address: str, scratch: Path) -> Iterator[DaskTaskRunner]:
    with DaskTaskRunner(address=address, client_kwargs={"timeout": CONNECT_SECONDS}) as dask:
        try:
            client = dask.client
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise EfireError(f"No Dask scheduler with a worker answers at {address} ({error}). Check --dask.") from None
        _require_fit_workers(client, scratch)
        yield dask


def _require_fit_workers(client: Any, scratch: Path) -> None:
    on_loopback = f"//{LOOPBACK}:" in (get_current_settings().api.url or "")
    host, software, _ = _describe(scratch)
    for worker, answer in client.run(_describe, scratch, on_error="return").items():
        if isinstance(answer, Exception) or answer[1] != software:
            raise EfireError(f"The Dask worker {worker} has another efire, or other libraries. Install the same there.")
        if not answer[2]:
            raise EfireError(f"The Dask worker {worker} cannot see {scratch.parent}. Put --cache on shared storage.")
        if on_loopback and answer[0] != host:
            raise EfireError(f"The Dask worker {worker} cannot reach a server on {LOOPBACK}. Set PREFECT_API_URL.")


def _describe(scratch: Path) -> tuple[str, str, bool]:
    return socket.gethostname(), software_digest(), scratch.is_dir()
