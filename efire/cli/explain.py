import argparse
from pathlib import Path

from efire.engine.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder of a run")
    parser.add_argument("subject", metavar="SUBJECT", help="an entity; without OBJECT, it may be at either end")
    parser.add_argument("relation", nargs="?", metavar="RELATION")
    parser.add_argument("object", nargs="?", metavar="OBJECT")
    parser.add_argument("--limit", type=int, default=10, help="triples to show of each verdict (default: 10)")


def run(options: argparse.Namespace) -> int:
    from efire.explain.question import explain

    say(explain(options.folder, options.subject, options.relation, options.object, options.limit))
    return 0
