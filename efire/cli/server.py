"""The Prefect server that a command talks to: the configured one, or one of our own on loopback.

Prefect reads its settings when it is first imported, so nothing here imports it at the top.
"""

import atexit
import logging
import os
import secrets
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import Any, NoReturn

from efire.cli.server_process import HOST, alongside, answers, server_process
from efire.engine.scratch import remove_own_scratch, scratch_folder
from efire.errors import EfireError

__all__ = ["HOST", "NO_TELEMETRY", "prefect_session"]

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}
# How long a finished run waits for a server that does not answer.
SILENT_SECONDS = 5
log = logging.getLogger("efire")


@contextmanager
def prefect_session(lasting_port: int | None = None) -> Iterator[None]:
    """Import and call flows inside this block.

    With no server configured it starts the embedded one or, given a `lasting_port`, one with a UI and a history.
    """
    os.environ.update(NO_TELEMETRY)
    for quietened in ("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "PREFECT_LOGGING_INTERNAL_LEVEL"):
        os.environ.setdefault(quietened, "CRITICAL")
    _keep_loopback_from_proxies()
    import httpx
    from prefect.settings import get_current_settings

    configured = get_current_settings().api.url
    with _configured_server() if configured else _lasting_server(lasting_port) if lasting_port else _passing_server():
        try:
            if configured:
                _greet()
            yield
        except httpx.HTTPError as error:
            from efire.tasks.reporting import conclusions

            if conclusions:
                _leave()
            reason = str(error).partition("\n")[0] or type(error).__name__
            remedy = "Start it, or unset PREFECT_API_URL, or use" if configured else "Try again, or use"
            if isinstance(error, httpx.HTTPStatusError) and error.response.status_code == httpx.codes.UNAUTHORIZED:
                remedy = "Set PREFECT_API_AUTH_STRING or PREFECT_API_KEY, or use"
            raise EfireError(
                f"Cannot use the Prefect server at {shown_address()} ({reason}). "
                f"{remedy} `efire resolve`, which needs none."
            ) from None


def shown_address() -> str:
    """The server's, without its password."""
    import httpx
    from prefect.settings import get_current_settings

    return str(httpx.URL(get_current_settings().api.url or "").copy_with(userinfo=b""))


def _keep_loopback_from_proxies() -> None:
    """A proxy's loopback is not ours. Prefect's clients take their exceptions from the environment alone."""
    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if exempt != "*":
        hosts = dict.fromkeys(filter(None, [*exempt.split(","), HOST, "localhost"]))
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)


def _greet() -> None:
    from prefect import get_client
    from prefect.settings import temporary_settings

    with temporary_settings({"client.max_retries": 0}), get_client(sync_client=True) as client:
        client.read_flows(limit=1)


@contextmanager
def _configured_server() -> Iterator[None]:
    """If it is gone when the work is done, end the process: Prefect's client would keep trying for minutes."""
    from efire.tasks.reporting import conclusions

    def watch(ended: threading.Event) -> None:
        heard = time.monotonic()
        while not ended.wait(1):
            if not conclusions or answers():
                heard = time.monotonic()
            elif time.monotonic() - heard > SILENT_SECONDS and not ended.is_set():
                _leave()

    logging.raiseExceptions = False  # or each batch of the log that it does not take is reported
    with alongside(watch):
        yield


def _leave() -> NoReturn:
    from efire.tasks.reporting import conclusions

    log.error("%s", "\n".join(conclusions))
    log.error(
        "efire: The Prefect server at %s stopped answering, so it has no record of how this run ended.", shown_address()
    )
    remove_own_scratch()
    sys.stdout.flush()
    os._exit(EfireError.exit_status)


@contextmanager
def _lasting_server(port: int) -> Iterator[None]:
    from prefect.settings import get_current_settings, temporary_settings

    address, settings = f"http://{HOST}:{port}", get_current_settings().server.api
    api = address + (settings.base_path or "/api")
    own: dict[Any, object] = {"api.url": api, "ui_url": address, "server.ui.api_url": api}
    if settings.auth_string:
        own["api.auth_string"] = settings.auth_string.get_secret_value()
    with temporary_settings(own), server_process(port):
        yield


@contextmanager
def _passing_server() -> Iterator[None]:
    """A server whose database lasts for this run, and which only this run can use.

    Prefect's own would outlive a killed run, and migrate the database in PREFECT_HOME, which takes seconds and which
    two first runs cannot do at once.
    """
    from prefect.settings import temporary_settings

    def settings(port: int, database: Path) -> dict[Any, object]:
        password = f"efire:{secrets.token_hex()}"
        return {
            "api.url": f"http://{HOST}:{port}/api",
            "api.auth_string": password,
            "logging.to_api.enabled": False,
            "server.api.auth_string": password,
            "server.api.base_path": "/api",
            "server.database.connection_url": f"sqlite+aiosqlite:///{database}",
            "server.database.migrate_on_start": True,
            "server.register_blocks_on_start": False,
            "server.ui.enabled": False,
        }

    with ExitStack() as stack:
        try:
            with ExitStack() as attempt:
                database = attempt.enter_context(scratch_folder(Path(tempfile.gettempdir()))) / "prefect.db"
                listener = attempt.enter_context(socket.create_server((HOST, 0)))
                attempt.enter_context(temporary_settings(settings(listener.getsockname()[1], database)))
                attempt.enter_context(_server_thread(listener, database))
                stack.push(attempt.pop_all())
        except Exception:
            log.debug("This Prefect's server cannot run in a thread.", exc_info=True)
            # Until the process ends, since Prefect sends its last events then.
            atexit.register((lasting := ExitStack()).close)
            database = lasting.enter_context(scratch_folder(Path(tempfile.gettempdir()))) / "prefect.db"
            with socket.create_server((HOST, 0)) as listener:
                port = listener.getsockname()[1]
            stack.enter_context(temporary_settings(settings(port, database)))
            lasting.enter_context(server_process(port))
        yield


@contextmanager
def _server_thread(listener: socket.socket, database: Path) -> Iterator[None]:
    """The quick way, and the only code that uses Prefect's internals. It raises at once if they have changed."""
    import uvicorn
    from prefect.events.worker import EventsWorker
    from prefect.server.api.server import create_app
    from prefect.settings import temporary_settings

    _create_tables(database)
    drain = EventsWorker.drain_all
    with temporary_settings({"server.database.migrate_on_start": False}):
        app = create_app(ephemeral=True, webserver_only=True)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, log_level="critical"))
        thread = threading.Thread(target=copy_context().run, args=(server.run, [listener]), daemon=True)
        thread.start()
    try:
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        if not server.started:
            raise EfireError("Prefect's server did not start.")
        _greet()
        yield
    finally:
        drain()
        server.should_exit = True
        thread.join()


def _create_tables(database: Path) -> None:
    from prefect.server.database.orm_models import Base
    from sqlalchemy import NullPool, create_engine
    from sqlalchemy.schema import CreateIndex, CreateTable

    with create_engine(f"sqlite:///{database}", poolclass=NullPool).begin() as connection:
        connection.exec_driver_sql("PRAGMA synchronous = OFF")
        for table in Base.metadata.tables.values():
            connection.execute(CreateTable(table))
            for index in table.indexes:  # Prefect declares some twice, which `create_all` refuses
                connection.execute(CreateIndex(index, if_not_exists=True))
