import argparse
from pathlib import Path
from typing import Any

from pydantic import Field

from efire.cli.options import add_options, read_options
from efire.engine.terminal import say, show_table
from efire.errors import InputError
from efire.job import Job
from efire.read.sources import sources

OPTIONS = ("kb", "constraints", "entity_aliases", "relation_aliases", "normalize", "memory_limit", "threads")


class CheckJob(Job):
    mentions: list[Path] = Field([])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "facts", type=Path, metavar="FACTS", help="triples in any form that --kb takes, or a run's folder"
    )
    # Not the `out` of a configuration file, which is a run's folder.
    parser.add_argument("--out", dest="listing", type=Path, metavar="FILE.csv", help="write all the conflicts here")
    add_options(parser, CheckJob, only=OPTIONS)


def run(options: argparse.Namespace) -> int:
    job, out = read_options(options, CheckJob), options.listing
    if not (job.kb or job.constraints):
        raise InputError("There is nothing to check against. Give --kb or --constraints.")
    facts = sources(options.facts)
    if out and out.suffix.lower() not in (".csv", ".tsv"):
        raise InputError(f"--out {out}: end it with .csv or .tsv.")
    given = job.model_copy(update={"mentions": []}).sources()

    from efire.constraints.check import check

    found = check(facts, given, job.settings, out)
    if found.conflicts:
        show_table("Conflicts", ("row", "triple", "constraint", "with row", "triple"), map(_cells, found.first))
    say(f"{found.conflicts:,} of {found.triples:,} triples are in conflict under {found.constraints:,} constraints.")
    if found.conflicts > len(found.first):
        say(f"All are in {out}." if out else f"The first {len(found.first)} are shown; --out FILE.csv lists all.")
    return 1 if found.conflicts else 0


def _cells(conflict: tuple[Any, ...]) -> list[object]:
    row, triple, constraint, rival_row, rival = conflict[0], conflict[1:4], conflict[4:7], conflict[7], conflict[8:11]
    against = "itself" if rival == triple else f"({', '.join(rival)})"
    if files := conflict[11:]:
        row, rival_row = f"{Path(files[0]).name} {row}", rival_row and f"{Path(files[1]).name} {rival_row}"
    return [row, f"({', '.join(triple)})", " ".join(filter(None, constraint)), rival_row or "KB", against]
