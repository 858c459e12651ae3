"""Bring the constraints of a run into force: what the KB teaches, plus the user's own, less what the user allows."""

from efire.constraints.slots import Slots
from efire.database import Database
from efire.errors import InputError
from efire.read.sources import Source
from efire.read.tables import open_table, refuse
from efire.read.triples import open_triples
from efire.steps import Info, Output, Runner, Work


def build_constraints(
    run: Runner, given: dict[str, list[Source]], naming: Output, names: Output
) -> tuple[Output, list[Output]]:
    """The constraints in force, and the steps whose `kb` table spells the KB's facts as the mentions do."""
    kb = run.each(read_kb, [(source,) for source in given["kb"]])
    learnt = [run(learn_constraints, kb)] if kb else []
    declared = run.each(read_constraints, [(source,) for source in given["constraints"]])
    return run(enforce_constraints, names, kb, learnt, declared), kb


def read_kb(work: Work, source: Source) -> None:
    open_triples(work.db, source)
    work.db.execute("CREATE VIEW kb AS SELECT DISTINCT subject, relation, object FROM triples_read ORDER BY ALL")
    work.save("kb")


def learn_constraints(work: Work, kb: list[Output]) -> None:
    work.db.run("learn")
    work.save("rules")


def read_constraints(work: Work, source: Source) -> None:
    open_table(work.db, source, ("kind", "relation"), ("other", "action", "origin", "support", "strength"))
    work.db.run("rules_read")
    refuse(work.db, source, "FROM rule_faults")
    work.save("rules")


def enforce_constraints(
    work: Work, names: Output, kb: list[Output], learnt: list[Output], declared: list[Output]
) -> Info:
    """Write `constraints`, constraints.tsv and the slot matrix."""
    db = work.db
    if kb:
        _require_shared_relation(db, "kb", "The KB")
    elif declared:
        _require_shared_relation(db, "rules", "The constraints file")
    db.run("constraints")
    work.save("constraints")
    db.write_for_spreadsheets("constraints", work.folder / "constraints.tsv")
    slots = Slots.from_tables(db)
    slots.save(work.folder)
    notes = [] if slots.count() else ["No constraint was in force: facts are ranked by their evidence alone."]
    return {"constraints": slots.count(), "notes": notes}


def _require_shared_relation(db: Database, table: str, what: str) -> None:
    if db.rows(f"FROM {table} SEMI JOIN relations ON relation = key LIMIT 1"):
        return
    theirs = db.values(f"SELECT DISTINCT relation FROM {table} ORDER BY 1 LIMIT 5")
    ours = db.values("SELECT name FROM relations ORDER BY 1 LIMIT 5")
    if ours and (theirs or table == "kb"):
        raise InputError(
            f"{what} shares no relation with the mentions. It has {', '.join(theirs) or 'none'}; "
            f"the mentions have {', '.join(ours)}. Spell the relations alike."
        )
