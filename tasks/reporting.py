"""How a flow tells its operator what happened: its name, its log and its last state."""

import inspect
import logging
import re
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast
from uuid import UUID

from prefect import State, get_client, get_run_logger
from prefect.exceptions import MissingContextError, TerminationSignal
from prefect.runtime import deployment, flow_run
from prefect.states import Completed, Failed
from pydantic import BaseModel

from efire.engine.interrupts import interruptible
from efire.engine.notes import collecting_notes
from efire.engine.terminal import printable
from efire.errors import EfireError, InputError
from efire.job import SCHEDULED_INPUTS, Job, job_name
from efire.settings import validated
from efire.tasks.orphans import OvertakenError

Request = ParamSpec("Request")
Value = TypeVar("Value")
# Lines of Prefect's that repeat another line of the log, or say nothing.
ECHOES = ("Running hook '_tell'", "Hook '_tell'", "Task run failed with state", "Finished in state Refused")
# The last words of this process's flows. The command line says them if the server is gone before they are recorded.
conclusions: list[str] = []


def prefect_name(text: str) -> str:
    """Without the characters that Prefect bans."""
    return re.sub("[/%&<>]", "-", printable(text))


def run_name() -> str:
    """The job and the time."""
    request = next(iter(flow_run.parameters.values()), None)
    fields = request if isinstance(request, dict) else getattr(request, "__dict__", {})
    job = deployment.name or job_name(Path(str(fields.get("out") or "out")))
    return prefect_name(f"{job} {datetime.now(UTC):%F %T}" + " trial" * (fields.get("trial") is True))


# Parameters are checked in `reported`: Prefect's own check would fail the run before it has a log.
FLOW_OPTIONS: dict[str, Any] = {"flow_run_name": run_name, "validate_parameters": False, "persist_result": False}


def conclude(message: str) -> None:
    """Say how the work ended. This becomes the message of the flow's last state."""
    conclusions.append(printable(message))


def cancellable() -> AbstractContextManager[None]:
    """So that a run that is stopped in a query ends as one that is stopped anywhere else."""
    return interruptible(lambda: TerminationSignal(signal.SIGTERM) if deployment.id else KeyboardInterrupt())


def reported(function: Callable[Request, Value]) -> Callable[Request, Value]:
    """For a flow of one request. Its notes go to the run's log, and it ends in a state that says what happened."""

    @wraps(function)
    def flow(*arguments: Any, **named: Any) -> State[Any]:
        [given] = *arguments, *named.values()
        return _run_reported(function, given)

    return cast(Callable[Request, Value], flow)  # Prefect hands the caller the state's data


def _run_reported(function: Callable[..., Any], given: Any) -> State[Any]:
    conclusions.clear()
    [parameter] = inspect.signature(function).parameters.values()
    with logging_to_the_run(), collecting_notes(), cancellable():
        try:
            value = function(_request(parameter.name, parameter.annotation, given))
        except OvertakenError as reason:
            return Completed(name="Skipped", message=str(reason))
        except (EfireError, OSError) as error:
            if not any(printable(error) in said for said in conclusions):
                conclude(str(error))
            get_run_logger().error("%s", message := "\n".join(conclusions))
            return Failed(message=message, data=error)
        get_run_logger().info("%s", message := "\n".join(conclusions))
        return Completed(message=message, data=value)


def _request(name: str, model: type[BaseModel], given: Any) -> BaseModel:
    request = given if isinstance(given, model) else validated(model, given)
    if deployment.id and isinstance(given, dict) and "out" not in given and "out" in _deployed(name):
        # The form leaves out a field that was emptied.
        raise InputError("`out` is empty. Name the folder for the result. To publish nothing there, switch `trial` on.")
    if changed := request.model_dump(mode="json", exclude_defaults=True):
        get_run_logger().info("%s", printable(", ".join(f"{option} = {value}" for option, value in changed.items())))
    if deployment.id and isinstance(request, Job) and request.keep_inputs is None and not request.trial:
        return request.model_copy(update={"keep_inputs": SCHEDULED_INPUTS})
    return request


def _deployed(name: str) -> dict[str, Any]:
    with get_client(sync_client=True) as client:
        return client.read_deployment(UUID(deployment.id)).parameters.get(name) or {}


class _RunLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(MissingContextError):  # from a thread of a step's own
            get_run_logger().log(record.levelno, "%s", printable(record.getMessage()))


@contextmanager
def logging_to_the_run() -> Iterator[None]:
    """What efire logs goes to the log of the flow or task that is running."""
    log, handler = logging.getLogger("efire"), _RunLog()
    level, propagate = log.level, log.propagate
    log.setLevel(level or logging.INFO)
    log.propagate = False  # the run's logger shows it
    if not any(isinstance(each, _RunLog) for each in log.handlers):
        log.addHandler(handler)
    tidy_logs()
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = propagate


def tidy_logs() -> None:
    for name in ("prefect.flow_runs", "prefect.task_runs"):
        logging.getLogger(name).addFilter(_is_telling)


def _is_telling(record: logging.LogRecord) -> bool:
    """Tracebacks are for faults in efire. Of any other ending, the state's message says enough."""
    if record.exc_info and isinstance(record.exc_info[1], EfireError | OSError):
        return False
    line = str(record.msg)
    if line.startswith("Finished in state") and record.levelno <= logging.INFO:
        return False
    # Prefect takes each task of a cancelled run for crashed. If the run did crash, its own line says so.
    return not line.startswith(ECHOES + ("Crash detected", "Finished in state Crashed") * ("task" in record.name))
