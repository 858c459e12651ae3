"""The command line. A command is a module here with `add_arguments` and `run`, loaded only when it is called."""

import argparse
import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from efire.engine.interrupts import interruptible
from efire.engine.terminal import log_to_standard_error
from efire.errors import EfireError

COMMANDS = {
    "demo": "run the flow on the bundled example",
    "run": "resolve mentions into facts, as a cached Prefect flow",
    "resolve": "the same as run, without Prefect or a cache: starts at once",
    "open": "look through a run in the browser, judge its facts, and run it again",
    "again": "run again on a run's input files as they are now, with your verdicts",
    "explain": "say why a fact was kept or rejected",
    "evaluate": "score results against gold facts",
    "check": "list the conflicts in any set of triples",
    "audit": "rank the facts of a graph by how likely they are to be wrong",
    "learn": "derive constraints from a knowledge base or an ontology",
    "review": "write the facts most worth a person's judgement",
    "export": "write the facts as RDF, JSON Lines or Neo4j files",
    "diff": "show the facts gained, lost and overturned between two runs",
    "accept": "publish a refused run or a trial, or go back to an earlier run",
    "rerun": "repeat a run from its record and say whether it matches",
    "serve": "start a Prefect server, its UI and a schedule",
    "cache": "show or clear the cache",
    "align": "label text from a knowledge base (distant supervision)",
    "train": "train an extractor",
    "extract": "turn sentences into mentions with a trained extractor",
    "project": "carry a corpus's labels over to its translation",
    "extractors": "list the extractors, what each needs, and whether that is installed",
    "from-text": "turn documents into facts, as one cached flow",
    "experiments": "run the paper's experiments",
    "survey": "measure the extractors on public benchmarks",
    "datasets": "list and download public data sets",
}


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        # Imports make many objects and no garbage, and the process is ours.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="efire", description="Turn noisy extractions into a consistent graph.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if name in arguments[:1]:
            module = import_module(f"efire.cli.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    log_to_standard_error()
    try:
        with interruptible():
            return int(options.run(options))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (EfireError, OSError) as error:
        logging.getLogger("efire").error("efire: %s", error)
        return error.exit_status if isinstance(error, EfireError) else 2
    except KeyboardInterrupt:
        return 130
