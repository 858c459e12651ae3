import argparse
from pathlib import Path

from efire.engine.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a run's folder")
    parser.add_argument(
        "--to",
        required=True,
        type=Path,
        metavar="FILE",
        help="NAME.nt, NAME.ttl or NAME.jsonl; for Neo4j, the folder NAME.neo4j, or NAME.csv for a pair of files",
    )
    parser.add_argument(
        "--base", default="https://example.org/", metavar="IRI", help="the start of new IRIs (default: %(default)s)"
    )


def run(options: argparse.Namespace) -> int:
    from efire.runs.export import export

    say(export(options.folder, options.to, options.base))
    return 0
