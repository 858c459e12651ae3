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
        help="NAME.nt, NAME.ttl, NAME.jsonl, NAME.graphml, or the folder NAME.graphrag; "
        "for Neo4j, the folder NAME.neo4j, or NAME.csv for a pair of files",
    )
    parser.add_argument(
        "--base", default="https://example.org/", metavar="IRI", help="the start of new IRIs (default: %(default)s)"
    )
    parser.add_argument(
        "--evidence",
        action=argparse.BooleanOptionalAction,
        help="give each fact its sources, documents and best sentences (default: in all formats but RDF)",
    )


def run(options: argparse.Namespace) -> int:
    from efire.runs.export import export

    say(export(options.folder, options.to, options.base, options.evidence))
    return 0
