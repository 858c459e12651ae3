"""Serve a job on a schedule, with no work pool."""

import asyncio
import hashlib
import logging
import sys
import textwrap
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from uuid import UUID

import httpx
from prefect import Flow, State, get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas import FlowRun
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectNotFound
from prefect.runner import Runner
from prefect.settings import get_current_settings, temporary_settings
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from efire.cli.server import shown_address
from efire.cli.server_process import alongside
from efire.engine.scratch import locked
from efire.engine.terminal import say
from efire.errors import EfireError, InputError
from efire.job import Job
from efire.tasks.orphans import mark_orphans
from efire.tasks.reporting import tidy_logs

# Between looks at the job's file, and how many of those between looks at the server.
WATCH_SECONDS, LOOKS = 1, 10
log = logging.getLogger("efire")


@dataclass(frozen=True)
class Served:
    """A job, and how to read it again when its `config` file changes."""

    name: str
    job: Job
    config: Path | None
    read: Callable[[], Job]

    @property
    def parameters(self) -> dict[str, Any]:
        given = self.job.model_dump(exclude_unset=True) | {"out": self.job.out, "cache": self.job.cache_folder}
        return {"job": {option: _absolute(value) for option, value in given.items()}}

    @property
    def description(self) -> str:
        source = f"`{self.config.resolve()}`" if self.config else "its command line"
        return f"Served by `efire serve`, from {source}. To try other settings, make a custom run with `trial` on."

    def owns(self, deployment: DeploymentResponse) -> bool:
        """It has the same file, or the same folder and either the same mentions or nobody who serves it."""
        ours, theirs = self.parameters["job"], deployment.parameters.get("job") or {}
        if deployment.work_pool_name:
            return False
        if self.config and deployment.description == self.description:
            return True
        return bool(
            theirs.get("out") == ours["out"] and (deployment.paused or theirs.get("mentions") == ours["mentions"])
        )


def serve(flow: Flow[..., Any], served: Served, cron: str) -> None:
    """Until Ctrl-C or SIGTERM, which pause the schedule."""
    runner = Runner(name=served.name, limit=1)
    tidy_logs()
    told: list[Any] = [_tell]
    with _claimed(flow, served):
        try:
            deployment = runner.add_flow(
                flow.with_options(on_completion=told, on_failure=told, on_crashed=told, on_cancellation=told),
                name=served.name,
                cron=cron,
                concurrency_limit=None,
                parameters=served.parameters,
                description=served.description,
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
        except ValidationError as error:
            raise InputError(f"Check --cron and --name: {error.errors()[0]['msg']}") from None
        assert isinstance(deployment, UUID)
        watch, ui = Watch(served, deployment), get_current_settings().ui_url
        say(f"Prefect UI: {ui}")
        say(f"To start a run of {served.name} now: {ui}/deployments/deployment/{deployment}")
        say(f"To see `efire run` there too: export PREFECT_API_URL={shown_address()}")
        watch.look_at_server(alone=True)
        print("Ctrl-C stops.", flush=True)
        with alongside(watch.run), suppress(KeyboardInterrupt):
            asyncio.run(runner.start())


@contextmanager
def _claimed(flow: Flow[..., Any], served: Served) -> Iterator[None]:
    """Refuse the name of another job's deployment, or of one that is being served."""
    home = get_current_settings().home
    home.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256(f"{shown_address()} {served.name}".encode()).hexdigest()[:16]
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        if not served.owns(other := client.read_deployment_by_name(f"{flow.name}/{served.name}")):
            out = (other.parameters.get("job") or {}).get("out", "out")
            raise InputError(
                f"The deployment {served.name} belongs to another job, which publishes in {out}. "
                "Choose another --name, or delete it in the UI."
            )
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(home / f"efire-serve-{digest}.lock", wait=False))
        except BlockingIOError:
            raise InputError(
                f"Another `efire serve` is serving {served.name}. Stop it, or choose another --name."
            ) from None
        yield


class Watch:
    """Keeps the deployment as the job's file has it, marks dead runs, and says when the schedule changes."""

    def __init__(self, served: Served, deployment: UUID) -> None:
        self.served, self.deployment = served, deployment
        self.announced = ""
        # What the file held when it was last read, and at the last look.
        self.read: bytes | None = None
        self.seen: bytes | None = None

    def run(self, ended: threading.Event) -> None:
        looks = 0
        while not ended.wait(WATCH_SECONDS):
            looks += 1
            # The next look tries again, and the runner reports a server that stays away.
            with suppress(httpx.HTTPError, ObjectNotFound), temporary_settings({"client.max_retries": 0}):
                self.look_at_file()
                if looks % LOOKS == 0:
                    self.look_at_server()
            sys.stdout.flush()

    def look_at_server(self, alone: bool = False) -> None:
        with get_client(sync_client=True) as client:
            if (timetable := _timetable(client, self.deployment)) != self.announced:
                say(timetable)
                self.announced = timetable
            for run in mark_orphans(client, self.deployment, alone).dead:
                say(f"{run.name} died before it ended, and is now marked so. The next run resumes its work.")

    def look_at_file(self) -> None:
        """An edit is taken once the file has rested, since it may be half saved."""
        if not (config := self.served.config):
            return
        before, self.seen = self.seen, _content(config)
        if self.seen != before or self.seen == self.read:
            return
        try:
            job = self.served.read()
        except (EfireError, OSError) as error:
            log.warning("%s changed, but runs go on with what it said before. %s", config, error)
        else:
            if job != self.served.job:
                edited = replace(self.served, job=job)
                with get_client(sync_client=True) as client:
                    client.update_deployment(self.deployment, DeploymentUpdate(parameters=edited.parameters))
                self.served = edited
                say(f"{config} changed. The next runs follow it.")
        self.read = self.seen


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _timetable(client: SyncPrefectClient, identifier: UUID) -> str:
    deployment = client.read_deployment(identifier)
    active = [each.schedule for each in deployment.schedules if each.active]
    if deployment.paused:
        return "The deployment is paused. Nothing runs by itself until it is resumed in the UI, or served again."
    if not active:
        return "The schedule is switched off in the UI. Nothing runs by itself until it is switched on there."
    crons = [f"at '{each.cron}' ({each.timezone or 'UTC'})" for each in active if isinstance(each, CronSchedule)]
    times = crons + ["as set in the UI"] * (len(crons) < len(active))
    return f"Runs {' and '.join(times)}."


def _tell(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    name = "Cancelled" if state.is_cancelling() else state.name
    say(f"{flow_run.name}: {name}.\n{textwrap.indent(state.message or '', '  ')}")
    sys.stdout.flush()


def _absolute(value: object) -> object:
    """A scheduled run may start in another folder."""
    if isinstance(value, list):
        return [_absolute(each) for each in value]
    return str(value.absolute()) if isinstance(value, Path) else value
