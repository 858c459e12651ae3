"""Serve a job on a schedule, with no work pool."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from prefect import Flow, State
from prefect.client.schemas import FlowRun
from prefect.runner import Runner
from prefect.settings import get_current_settings
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from efire.engine.terminal import say
from efire.errors import InputError
from efire.job import Job


def serve(flow: Flow[..., Any], job: Job, name: str, cron: str) -> None:
    """Until Ctrl-C or SIGTERM, which pause the schedule."""
    given = job.model_dump(exclude_unset=True) | {"out": job.out, "cache": job.cache_folder}
    runner = Runner(name=name, limit=1)
    try:
        deployment = runner.add_flow(
            flow.with_options(on_completion=[_tell], on_failure=[_tell], on_crashed=[_tell]),
            name=name,
            cron=cron,
            concurrency_limit=1,
            parameters={"job": {option: _absolute(value) for option, value in given.items()}},
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
    except ValidationError as error:
        raise InputError(f"Check --cron and --name: {error.errors()[0]['msg']}") from None
    settings = get_current_settings()
    say(f"Prefect UI: {settings.ui_url}")
    say(f"Runs at '{cron}' (UTC). To start one now: {settings.ui_url}/deployments/deployment/{deployment}")
    say(f"To see `efire run` there too: export PREFECT_API_URL={settings.api.url}")
    print("Ctrl-C stops.", flush=True)
    with suppress(KeyboardInterrupt):
        asyncio.run(runner.start())


def _tell(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    say(f"{state.timestamp:%F %T} {flow_run.name}: {state.name}. {state.message or ''}")
    sys.stdout.flush()


def _absolute(value: object) -> object:
    """A scheduled run may start in another folder."""
    if isinstance(value, list):
        return [_absolute(each) for each in value]
    return str(value.absolute()) if isinstance(value, Path) else value
