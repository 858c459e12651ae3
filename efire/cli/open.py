import argparse
import logging
import signal
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder of a run or an audit")
    parser.add_argument("--port", type=int, default=0, metavar="N", help="the port on 127.0.0.1 (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(options: argparse.Namespace) -> int:
    from efire.runs.folder import read_summary
    from efire.workbench.server import serve

    def announce(address: str) -> None:
        print(f"The workbench is at {address}\nVerdicts are saved as you give them. Ctrl-C stops it.", flush=True)
        if not options.no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    if (mentions := read_summary(options.folder).get("mentions", 0)) > 500_000:
        logging.getLogger("efire").warning("Indexing %s mentions, once.", f"{mentions:,}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        serve(options.folder, options.port, announce)
    return 0
