"""The Prefect server that a command talks to: the configured one, or one of our own on loopback.

Prefect reads its settings when it is first imported, so nothing here imports it at the top.
"""

import os
import runpy
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import copy_context
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from efire.engine.scratch import scratch_folder
from efire.errors import EfireError

HOST = "127.0.0.1"
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}


@contextmanager
def prefect_session(lasting_port: int | None = None) -> Iterator[None]:
    """Import and call flows inside this block.

    With no server configured it starts the embedded one or, given a `lasting_port`, one with a UI and a history.
    """
    os.environ.update(NO_TELEMETRY)
    for quietened in ("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "PREFECT_LOGGING_INTERNAL_LEVEL"):
        os.environ.setdefault(quietened, "CRITICAL")
    import httpx
    from prefect.settings import get_current_settings

    configured = get_current_settings().api.url
    server = nullcontext() if configured else _lasting_server(lasting_port) if lasting_port else _embedded_server()
    with server:
        address = httpx.URL(get_current_settings().api.url or "").copy_with(userinfo=b"")
        try:
            if configured:
                _greet()
            yield
        except httpx.HTTPError as error:
            reason = str(error).partition("\n")[0] or type(error).__name__
            raise EfireError(
                f"Cannot use the Prefect server at {address} ({reason}). "
                "Start it, or unset PREFECT_API_URL, or use `efire resolve`, which needs none."
            ) from None


def _greet() -> None:
    from prefect import get_client
    from prefect.settings import temporary_settings

    with temporary_settings({"client.max_retries": 0}), get_client(sync_client=True) as client:
        client.hello()


@contextmanager
def _embedded_server() -> Iterator[None]:
    """Prefect's API in a thread, over a database that lasts for this run.

    Prefect would start it as a process that outlives a killed run, and migrate the database in PREFECT_HOME, which
    takes seconds and which two first runs cannot do at once.
    """
    import uvicorn
    from prefect.events.worker import EventsWorker
    from prefect.server.api.server import create_app
    from prefect.settings import temporary_settings

    with scratch_folder(Path(tempfile.gettempdir())) as scratch, socket.create_server((HOST, 0)) as listener:
        _create_tables(f"sqlite:///{scratch}/prefect.db")
        settings: dict[Any, object] = {
            "api.url": f"http://{HOST}:{listener.getsockname()[1]}/api",
            "logging.to_api.enabled": False,
            "server.database.connection_url": f"sqlite+aiosqlite:///{scratch}/prefect.db",
            "server.database.migrate_on_start": False,
            "server.register_blocks_on_start": False,
            "server.ui.enabled": False,
        }
        with temporary_settings(settings):
            app = create_app(ephemeral=True, webserver_only=True)
            server = uvicorn.Server(uvicorn.Config(app, log_config=None, log_level="critical"))
            thread = threading.Thread(target=copy_context().run, args=(server.run, [listener]), daemon=True)
            thread.start()
            try:
                yield
            finally:
                EventsWorker.drain_all()
                server.should_exit = True
                thread.join()


def _create_tables(url: str) -> None:
    from prefect.server.database.orm_models import Base
    from sqlalchemy import NullPool, create_engine
    from sqlalchemy.schema import CreateIndex, CreateTable

    with create_engine(url, poolclass=NullPool).begin() as connection:
        connection.exec_driver_sql("PRAGMA synchronous = OFF")
        for table in Base.metadata.tables.values():
            connection.execute(CreateTable(table))
            for index in table.indexes:  # Prefect declares some twice, which `create_all` refuses
                connection.execute(CreateIndex(index, if_not_exists=True))


@contextmanager
def _lasting_server(port: int) -> Iterator[None]:
    import httpx
    from prefect.settings import temporary_settings

    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise EfireError(
            f"Cannot listen on {HOST}:{port} ({os.strerror(error.errno or 0)}). Choose another --port, "
            "or set PREFECT_API_URL to use a server that is running."
        ) from None
    address = f"http://{HOST}:{port}"
    command = [sys.executable, "-m", __name__, "--no-prompt", "server", "start", "--host", HOST, "--port", str(port)]
    environment = os.environ | {"PREFECT_SERVER_UI_API_URL": f"{address}/api"}
    # In a session of its own, so that Ctrl-C leaves it up until the schedule has been paused.
    with Popen(command, env=environment, stdin=PIPE, stdout=DEVNULL, start_new_session=True) as process:
        while True:
            if process.poll() is not None:
                raise EfireError(f"The Prefect server at {address} stopped with status {process.returncode}.")
            with suppress(httpx.TransportError):
                httpx.get(f"{address}/api/health", trust_env=False)
                break
            time.sleep(0.2)
        with temporary_settings({"api.url": f"{address}/api", "ui_url": address}):
            yield


def _stop_with_parent() -> None:
    """Its end of our standard input closes however it ends."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    runpy.run_module("prefect", run_name="__main__")
