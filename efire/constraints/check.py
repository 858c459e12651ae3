"""Find the conflicts in any set of triples."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from efire.constraints.build import build_constraints
from efire.constraints.conflicts import Triples
from efire.constraints.kb_conflicts import date_kb, find_kb_conflicts
from efire.constraints.periods import load_periods, save_successions
from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.progress import WatchedRunner
from efire.engine.source import Source
from efire.engine.steps import Work, step
from efire.engine.writing import replacing
from efire.read.keys import NAMING, keyed, read_naming
from efire.read.triples import open_triples
from efire.settings import Settings
from efire.settings.fields import PERIOD_COLUMNS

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
            run(inherit_naming, str(tables))
        else:
            run(read_naming, *aliases)
        triples = run(number_triples, facts).report
        constraints = build_constraints(run, given).report["constraints"]
        if run.paths("kb_dates"):
            run(date_kb)
        db.view("conflicts", run(find_conflicts).path("conflicts"))
        if out:
            with replacing(out, [facts.path, *(source.path for each in given.values() for source in each)]) as path:
                db.write_for_spreadsheets("conflicts", path)
        count, first = db.value("SELECT count(*) FROM conflicts"), db.rows(f"FROM conflicts LIMIT {ROWS_SHOWN}")
    return Findings(triples, constraints, count, first)


@step(may_write=NAMING)
def inherit_naming(work: Work, tables: str) -> None:
    """The facts of a run are checked under that run's aliases and normalising."""
    for table in ("aliases", "normalized"):
        for part in Path(tables, table).glob("*.parquet"):
            shutil.copyfile(part, work.folder / f"{table}.parquet")


@step(may_read=NAMING, writes="entities relations checked written periods")
def number_triples(work: Work, facts: Source) -> int:
    """Number the triples to check, and count them."""
    db = work.db
    open_triples(db, facts, optional=["overrules", *PERIOD_COLUMNS])
    db.execute("CREATE TABLE written AS FROM triples_read")
    db.execute(f"CREATE VIEW given AS FROM {keyed(db, 'written')} WHERE relation <> 'NA'")
    db.run("constraints/checked_triples", file=facts.name)
    load_periods(db)
    save_successions(work)
    work.save("entities", "relations", "checked", "written")
    triples, exempt = db.rows("SELECT count(*), count(*) FILTER (overrules) FROM checked")[0]
    if exempt:
        work.note(f"{exempt:,} of the triples are marked `overrules`: no learnt constraint holds between two of those.")
    return int(triples)


@step(
    reads="entities relations constraints checked written periods slots.npz",
    may_read="types kb kb_periods",
    writes="conflicts",
)
def find_conflicts(work: Work) -> None:
    triples = Triples.from_table(work.db, "checked", Slots.load(work.file("slots.npz")))
    count = len(triples.subject)
    triples.blame(work.db, accepted=np.ones(count, bool), precedence=np.arange(count))
    find_kb_conflicts(work.db, "checked")
    work.db.run("constraints/conflicts")
    work.save("conflicts")
