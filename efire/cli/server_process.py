"""`prefect server start` as a process that ends with ours, however ours ends."""

import logging
import os
import runpy
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from subprocess import DEVNULL, PIPE, Popen

from efire.errors import EfireError

HOST = "127.0.0.1"
# How long the server may take to stop, and so how long the next waits for its port.
STOP_SECONDS = 5
# A busy server is not a dead one.
ANSWER_SECONDS = 20


@contextmanager
def alongside(watch: Callable[[threading.Event], None]) -> Iterator[None]:
    """Run `watch` in a thread. It is to return once its event is set, which is when the block ends."""
    ended = threading.Event()
    thread = threading.Thread(target=copy_context().run, args=(watch, ended), daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()  # a thread that is in native code when Python exits can abort the process


@contextmanager
def server_process(port: int) -> Iterator[None]:
    """With Prefect's current settings, whose `api.url` must name this port. If it dies, it is started again."""
    from prefect.settings import get_current_settings

    _await_port(port)
    command = [sys.executable, "-m", __name__, "--no-prompt", "server", "start", "--host", HOST, "--port", str(port)]
    environment = os.environ | get_current_settings().to_environment_variables(exclude_unset=True)

    def start() -> "Popen[bytes]":
        # In a session of its own, so that Ctrl-C leaves it up until the schedule has been paused.
        return Popen(command, env=environment, stdin=PIPE, stdout=DEVNULL, start_new_session=True)

    process = start()

    def keep_up(ended: threading.Event) -> None:
        nonlocal process
        while not ended.wait(1):
            if process.poll() is not None and not ended.wait(STOP_SECONDS):
                logging.getLogger("efire").warning("The Prefect server stopped, and is being started again.")
                process.communicate()
                process = start()

    try:
        while not answers():
            if process.poll() is not None:
                raise EfireError(f"The Prefect server on {HOST}:{port} stopped with status {process.returncode}.")
            time.sleep(0.2)
        with alongside(keep_up):
            yield
    finally:
        process.communicate()


def answers() -> bool:
    """Whether anything answers at the current `api.url`."""
    import httpx
    from prefect import get_client
    from prefect.settings import temporary_settings

    with temporary_settings({"client.max_retries": 0, "api.request_timeout": ANSWER_SECONDS}):
        try:
            with get_client(sync_client=True) as client:
                client.hello()
        except httpx.HTTPError as error:
            return isinstance(error, httpx.HTTPStatusError) and error.response.status_code < httpx.codes.BAD_GATEWAY
    return True


def _await_port(port: int) -> None:
    """The server of a killed `serve` may still be stopping."""
    ends = time.monotonic() + STOP_SECONDS + 1
    while True:
        try:
            return socket.create_server((HOST, port)).close()
        except OSError as error:
            if time.monotonic() > ends:
                raise EfireError(
                    f"Cannot listen on {HOST}:{port} ({os.strerror(error.errno or 0)}). Choose another --port, "
                    "or set PREFECT_API_URL to use a server that is running."
                ) from None
        time.sleep(0.2)


def _stop_with_parent() -> None:
    """Its end of our standard input closes however it ends."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    runpy.run_module("prefect", run_name="__main__")
