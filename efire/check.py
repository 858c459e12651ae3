"""Find the conflicts in any set of triples."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from efire.conflicts import Triples
from efire.constraints.build import build_constraints
from efire.constraints.slots import Slots
from efire.database import Database
from efire.periods import PERIOD_COLUMNS, load_periods
from efire.progress import WatchedRunner
from efire.read.naming import keyed, read_naming
from efire.read.sources import Source
from efire.read.triples import open_triples
from efire.settings import Settings
from efire.steps import Info, Output, Work, open_tables
from efire.writing import replacing

ROWS_SHOWN = 20


@dataclass(frozen=True)
class Findings:
    triples: int
    constraints: int
    conflicts: int
    first: list[tuple[Any, ...]]


def check(facts: Source, given: dict[str, list[Source]], settings: Settings, out: Path | None = None) -> Findings:
    """Count the triples in conflict, and write them all to `out`."""
    with tempfile.TemporaryDirectory(prefix="efire-") as scratch, Database() as db:
        run = WatchedRunner(settings, Path(scratch))
        aliases, tables = (given["entity_aliases"], given["relation_aliases"]), facts.file.resolve().parent / "tables"
        if tables.is_dir() and not (any(aliases) or settings.normalize):
            naming = run(inherit_naming, str(tables))
        else:
            naming = run(read_naming, *aliases)
        names = run(number_triples, facts, naming)
        constraints, _ = build_constraints(run, given, naming, names)
        open_tables(db, [run(find_conflicts, names, constraints)])
        if out:
            with replacing(out, [facts.path, *(source.path for each in given.values() for source in each)]) as path:
                db.write_for_spreadsheets("conflicts", path)
        count, first = db.value("SELECT count(*) FROM conflicts"), db.rows(f"FROM conflicts LIMIT {ROWS_SHOWN}")
    return Findings(names.info["triples"], constraints.info["constraints"], count, first)


def inherit_naming(work: Work, tables: str) -> None:
    """The facts of a run are checked under that run's aliases and normalising."""
    for table in ("aliases", "normalized"):
        for part in Path(tables, table).glob("*.parquet"):
            shutil.copyfile(part, work.folder / f"{table}.parquet")


def number_triples(work: Work, facts: Source, naming: Output) -> Info:
    db = work.db
    open_triples(db, facts, optional=["overrules", *PERIOD_COLUMNS])
    db.execute("CREATE TABLE written AS FROM triples_read")
    db.execute(f"CREATE VIEW given AS FROM {keyed(db, 'written')} WHERE relation <> 'NA'")
    db.run("checked", file=facts.name)
    load_periods(db)
    work.save("entities", "relations", "checked", "written", "periods")
    triples, relations, exempt = db.rows(
        "SELECT count(*), count(DISTINCT relation), count(*) FILTER (overrules) FROM checked"
    )[0]
    note = f"{exempt:,} of the triples are marked `overrules`: learnt constraints do not hold between two of those."
    return {"triples": triples, "relations": relations, "notes": [note] if exempt else []}


def find_conflicts(work: Work, names: Output, constraints: Output) -> None:
    triples = Triples.from_table(work.db, "checked", Slots.load(constraints.folder))
    count = names.info["triples"]
    triples.blame(work.db, accepted=np.ones(count, bool), precedence=np.arange(count))
    work.db.run("conflicts_found")
    work.save("conflicts")
