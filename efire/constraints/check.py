"""Find the conflicts in any set of triples."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from efire.constraints.build import derive_constraints, read_knowledge
from efire.constraints.conflicts import Triples
from efire.constraints.kb_conflicts import date_kb, find_kb_conflicts
from efire.constraints.periods import load_periods, save_successions
from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.progress import WatchedRunner
from efire.engine.source import Source
from efire.engine.steps import Work, step
from efire.engine.writing import replacing
from efire.names.synonyms import list_synonyms
from efire.read.formats import format_of
from efire.read.keys import NAMING, keyed, read_naming
from efire.read.sources import RDF_SYNTAXES, Given
from efire.read.triples import open_triples
from efire.settings import Settings
from efire.settings.fields import PERIOD_COLUMNS, TRIPLE, TYPE_COLUMNS

ROWS_SHOWN = 20


@dataclass(frozen=True)
class Findings:
    triples: int
    constraints: int
    conflicts: int
    first: list[tuple[Any, ...]]


def check(facts: list[Source], given: Given, settings: Settings, out: Path | None = None) -> Findings:
    """Count the triples in conflict, and write them all to `out`."""
    with tempfile.TemporaryDirectory(prefix="efire-") as scratch, Database() as db:
        run = WatchedRunner(settings, Path(scratch))
        aliases = given["entity_aliases"], given["relation_aliases"]
        tables = facts[0].file.resolve().parent / "tables"
        if tables.is_dir() and not (any(aliases) or settings.normalize):
            run(inherit_naming, str(tables))
        else:
            run(read_naming, *aliases)
        run(read_checked, facts)
        triples, typed = run(number_triples).report
        read_knowledge(run, given)
        if run.paths("synonyms"):
            run = run.branch(keeping=" ".join(run.tables))
            if run(list_synonyms).path("same_entities").exists():
                triples, typed = run(number_triples).report
        constraints = derive_constraints(run, typed).report["constraints"]
        if run.paths("kb_dates"):
            run(date_kb)
        db.view("conflicts", run(find_conflicts, [source.name for source in facts]).path("conflicts"))
        if out:
            inputs = [source.path for each in (facts, *given.values()) for source in each]
            with replacing(out, inputs) as path:
                db.write_for_spreadsheets("conflicts", path)
        count, first = db.value("SELECT count(*) FROM conflicts"), db.rows(f"FROM conflicts LIMIT {ROWS_SHOWN}")
    return Findings(triples, constraints, count, first)


@step(may_write=NAMING)
def inherit_naming(work: Work, tables: str) -> None:
    """The facts of a run are checked under that run's aliases and normalising."""
    for table in ("aliases", "normalized"):
        for part in Path(tables, table).glob("*.parquet"):
            shutil.copyfile(part, work.folder / f"{table}.parquet")


@step(writes="written", may_write="synonyms")
def read_checked(work: Work, facts: list[Source]) -> None:
    """Read the triples to check. A `row` counts on from file to file, in steps of 2^32."""
    db, columns = work.db, ["overrules", *PERIOD_COLUMNS, *TYPE_COLUMNS]
    db.execute(
        f"CREATE TABLE written (file TEXT, row BIGINT, {', '.join(f'{name} TEXT' for name in (*TRIPLE, *columns))})"
    )
    db.execute("CREATE TABLE same (name VARCHAR, other VARCHAR, is_entity BOOLEAN)")
    for number, source in enumerate(facts):
        open_triples(db, source, optional=columns)
        db.execute(
            f"INSERT INTO written SELECT ?, * REPLACE (row + {number << 32} AS row) FROM triples_read", source.name
        )
        if format_of(source) in RDF_SYNTAXES:
            db.execute("INSERT INTO same FROM synonyms WHERE is_entity")
            db.run("constraints/lone_types", file=source.name, above=number << 32)
    work.save("written")
    if db.rows("FROM same LIMIT 1"):
        db.write("same", work.folder / "synonyms.parquet")


@step(reads="written", may_read=f"same_entities {NAMING}", writes="entities relations checked given_triples periods")
def number_triples(work: Work) -> tuple[int, bool]:
    """Number the triples to check. Count them, and say whether they have types."""
    db = work.db
    db.execute(f"CREATE VIEW keyed_rows AS FROM {keyed(db, 'written')} WHERE relation <> 'NA'")
    db.run("constraints/checked_triples")
    load_periods(db)
    save_successions(work)
    work.save("entities", "relations", "checked", "given_triples")
    triples, exempt = db.rows("SELECT count(*), count(*) FILTER (overrules) FROM checked")[0]
    if exempt:
        work.note(f"{exempt:,} of the triples are marked `overrules`: no learnt constraint holds between two of those.")
    return int(triples), bool(db.rows("FROM written WHERE coalesce(subject_type, object_type) IS NOT NULL LIMIT 1"))


@step(
    reads="entities relations constraints checked written given_triples periods slots.npz",
    may_read="types kb kb_periods exempt typed_entities disjoint_types shape_faults",
    writes="conflicts",
)
def find_conflicts(work: Work, files: list[str]) -> None:
    db = work.db
    triples = Triples.from_table(db, "checked", Slots.load(work.file("slots.npz")))
    count = len(triples.subject)
    triples.blame(db, accepted=np.ones(count, bool), precedence=np.arange(count))
    find_kb_conflicts(db, "checked")
    db.execute("CREATE VIEW seated AS FROM given_triples")
    for query in ("names/name_macros", "constraints/seated_types", "constraints/type_conflicts"):
        db.run(query)
    db.run("constraints/conflicts", files=files)
    db.write(
        "conflicts" if files[1:] else "(SELECT * EXCLUDE (file, rival_file) FROM conflicts)",
        work.folder / "conflicts.parquet",
    )
