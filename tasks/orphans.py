"""Runs of a deployment take turns, and a run whose process died is marked as crashed.

A run holds a lock for as long as it works, and the server has the lock's path as a label. The system releases a lock
however its holder dies. Prefect's own concurrency limit is not used: its server forgets who holds a slot when it
restarts, and never frees it.
"""

import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

import httpx
from prefect import get_client, get_run_logger
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas import FlowRun, StateType
from prefect.client.schemas.filters import FlowFilter, FlowRunFilter, TaskRunFilter
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound
from prefect.settings import temporary_settings
from prefect.states import Cancelled, Crashed

from efire.engine.scratch import LOCK, is_locked, scratch_folder
from efire.tasks.artifacts import has_ui

OURS = FlowFilter.model_validate({"name": {"like_": "efire-"}})
UNFINISHED = {"type": {"any_": [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]}}
# How long a run may go without a lock: while its process starts, and just before and after its work.
PENDING_SECONDS, UNLOCKED_SECONDS = 300, 60
TURN_SECONDS = 2
HOST_LABEL = "efire.host"
DIED = "Its process died: it was killed, or its machine stopped. The next run resumes from its finished steps."


class Census(NamedTuple):
    """The runs that the server held to be unfinished."""

    dead: list[FlowRun]
    living: list[FlowRun]


class OvertakenError(Exception):
    """A scheduled run is not needed, since the one that waits before it will do the same."""


@contextmanager
def in_turn(scratch: Path | None = None) -> Iterator[None]:
    """For use inside a flow. `scratch` is a scratch folder that the deployment's other runs can see."""
    context = FlowRunContext.get()
    if not (has_ui() and context and context.flow_run):
        yield
        return
    own = nullcontext(scratch) if scratch else scratch_folder(Path(tempfile.gettempdir()))
    with own as folder, get_client(sync_client=True) as client:
        run = context.flow_run
        label = _lock_label(run)
        client.update_flow_run_labels(run.id, {HOST_LABEL: socket.gethostname(), label: str(folder.absolute() / LOCK)})
        stopped = False
        try:
            _wait_for_earlier_runs(client, run)
            yield
        except BaseException as error:
            stopped = not isinstance(error, Exception)  # by a signal, which must not wait for the server
            raise
        finally:
            if not stopped:
                with suppress(httpx.HTTPError), temporary_settings({"client.max_retries": 1}):
                    client.update_flow_run_labels(run.id, {label: ""})


def mark_orphans(client: SyncPrefectClient, deployment: UUID | None, alone: bool = False) -> Census:
    """Mark the dead runs of this machine and of the `deployment`.

    A caller that is `alone` in starting the deployment's runs, and has started none, need not wait for any to lock.
    """
    found = Census([], [])
    for run in client.read_flow_runs(
        flow_filter=OURS, flow_run_filter=FlowRunFilter.model_validate({"state": UNFINISHED})
    ):
        with suppress(ObjectNotFound):
            # Read again, since it may have ended between the first reading and the look at its lock.
            if _is_dead(run, deployment, alone) and _is_dead(run := client.read_flow_run(run.id), deployment, alone):
                ended = Cancelled if run.state_type == StateType.CANCELLING else Crashed
                client.set_flow_run_state(run.id, ended(message=DIED))
                found.dead.append(run)
            else:
                found.living.append(run)
    _mark_tasks(client)
    return found


def _wait_for_earlier_runs(client: SyncPrefectClient, run: FlowRun) -> None:
    waiting = False
    while True:
        found = mark_orphans(client, run.deployment_id)
        for dead in found.dead:
            get_run_logger().warning("The run %s died before it ended, and is now marked so.", dead.name)
        ahead = sorted((other for other in found.living if _is_ahead(other, run)), key=_start)
        if not ahead:
            return
        if run.auto_scheduled and any(each.auto_scheduled and each.parameters == run.parameters for each in ahead[1:]):
            raise OvertakenError(f"{ahead[0].name} is still running, and another scheduled run already waits for it.")
        if not waiting:
            get_run_logger().info("Waiting for %s to end.", ahead[-1].name)
        waiting = True
        time.sleep(TURN_SECONDS)


def _is_ahead(other: FlowRun, run: FlowRun) -> bool:
    working = other.state_type in (StateType.RUNNING, StateType.CANCELLING)
    return (
        bool(run.deployment_id) and other.deployment_id == run.deployment_id and working and _start(other) < _start(run)
    )


def _start(run: FlowRun) -> tuple[datetime, UUID]:
    return run.start_time or datetime.now(UTC), run.id


def _is_dead(run: FlowRun, deployment: UUID | None, alone: bool) -> bool:
    if not run.state or run.state.type not in UNFINISHED["type"]["any_"]:
        return False
    deployed = deployment is not None and run.deployment_id == deployment
    if not (deployed or run.labels.get(HOST_LABEL) == socket.gethostname()):
        return False
    if not run.state.is_pending() and (lock := run.labels.get(_lock_label(run))):
        return not is_locked(Path(str(lock)))
    idle = datetime.now(UTC) - max(run.state.timestamp, run.updated or run.state.timestamp)
    patience = 0 if deployed and alone else PENDING_SECONDS if run.state.is_pending() else UNLOCKED_SECONDS
    return idle.total_seconds() >= patience


def _mark_tasks(client: SyncPrefectClient) -> None:
    """Also those of a run that Prefect itself saw die, which it leaves running."""
    stopped = {"type": {"any_": [StateType.CRASHED, StateType.CANCELLED]}}
    for task in client.read_task_runs(
        flow_filter=OURS,
        flow_run_filter=FlowRunFilter.model_validate({"state": stopped}),
        task_run_filter=TaskRunFilter.model_validate({"state": UNFINISHED}),
    ):
        with suppress(ObjectNotFound):
            client.set_task_run_state(task.id, Crashed(message="Its run was stopped before it ended."), force=True)


def _lock_label(run: FlowRun) -> str:
    """A run that is retried has a new lock."""
    return f"efire.lock.{run.run_count}"
