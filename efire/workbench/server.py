"""Serve the workbench on loopback."""

import secrets
import socket
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import uvicorn

from efire.engine.scratch import scratch_folder
from efire.errors import InputError
from efire.workbench.app import make_app
from efire.workbench.bench import Bench
from efire.workbench.guard import HOST


def serve(folder: Path, port: int, announce: Callable[[str], None]) -> None:
    """Until it is interrupted. Port 0 is any that is free."""
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on port {port}: {error}. Give another --port, or none.") from None
    with (
        listener,
        scratch_folder(Path(tempfile.gettempdir())) as scratch,
        closing(Bench(folder, scratch)) as bench,
    ):
        token = secrets.token_urlsafe(24)
        config = uvicorn.Config(make_app(bench, token), log_level="warning", ws="none", lifespan="off")
        announce(f"http://{HOST}:{listener.getsockname()[1]}/?token={token}")
        uvicorn.Server(config).run([listener])
