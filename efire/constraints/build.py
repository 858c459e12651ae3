"""Bring the constraints of a run into force: what the KB teaches, plus the user's own, less what the user allows."""

import numpy as np
from scipy import sparse

from efire.constraints.enforce import ConstraintsReport, enforce_constraints
from efire.constraints.files import read_constraints, read_kbs
from efire.constraints.overlaps import Overlaps
from efire.engine.runner import Runner
from efire.engine.steps import Output, Work, step
from efire.engine.tables import open_tables
from efire.errors import InputError
from efire.names.matching import require_shared_relation, respell
from efire.read.keys import NAMING
from efire.read.sources import Given
from efire.settings.fields import PERIOD_COLUMNS

# Clashes grow with the square of this.
MAX_LEARNT_RELATIONS = 5_000


def build_constraints(run: Runner, given: Given, typed: bool = False) -> Output[ConstraintsReport]:
    read_knowledge(run, given)
    return derive_constraints(run, typed)


def read_knowledge(run: Runner, given: Given) -> None:
    """Read the KBs, the schemas and the files of constraints."""
    run.each(read_constraints.on(source) for source in given["constraints"])
    if given["kb"]:
        run(list_relations)
        read_kbs(run, given["kb"])


def derive_constraints(run: Runner, typed: bool) -> Output[ConstraintsReport]:
    """`typed` says that the mentions give entity types, which a schema's constraints then cover too."""
    if run.paths("statements"):
        # Merging may have changed them.
        run(list_relations)
        run(spell_kb, not (run.paths("rule_rows") or run.paths("schema.json")))
        run(learn_constraints)
    return run(enforce_constraints, typed)


@step(reads="relations", writes="in_use")
def list_relations(work: Work) -> None:
    """List the mentions' relations. New mentions seldom change them, so what needs only these stays cached."""
    work.db.execute("CREATE VIEW in_use AS SELECT key FROM relations ORDER BY key")
    work.save("in_use")


@step(reads="statements entities relations", may_read=f"synonyms {NAMING}", writes="kb", may_write="kb_dates")
def spell_kb(work: Work, alone: bool) -> None:
    """Spell the KB's facts as the mentions do. If it is `alone`, no declared constraint can link their relations."""
    db = work.db
    db.run("names/kb_entities")
    respell(db, "relations", "FROM kb_relations")
    # A KB of names alone is of use too.
    if alone and (db.rows("FROM kb_relations LIMIT 1") or not db.has("synonyms")):
        require_shared_relation(db, "The KB")
    respell(db, "entities", "FROM kb_entities")
    db.run("names/kb")
    work.save("kb")
    if db.has("statements", *PERIOD_COLUMNS):
        work.save("kb_dates")


@step(reads="kb in_use", writes="learnt")
def learn_constraints(work: Work) -> None:
    """The whole KB is evidence, but only the relations in use get constraints."""
    judged = (
        "FROM kb WHERE relation IN (FROM in_use) OR NOT EXISTS (FROM in_use) GROUP BY relation HAVING count(*) >= 10"
    )
    if (count := work.db.value(f"SELECT count(*) FROM (SELECT relation {judged})")) > MAX_LEARNT_RELATIONS:
        raise InputError(
            f"The KB has ten or more facts of each of {count:,} relations, and constraints are learnt among at most "
            f"{MAX_LEARNT_RELATIONS:,}. Keep to those in use (`efire learn --mentions`), or use --relation-aliases."
        )
    db = work.db
    db.run("constraints/kb_slots")
    if not len(tested := db.arrays("FROM tested_slots")["slot"]):
        open_tables(db, {"learnt": []})
    else:
        slot, entity, facts = db.arrays("FROM seats").values()
        overlaps = Overlaps.of(sparse.csr_array((facts, (slot, np.unique(entity, return_inverse=True)[1]))), tested)
        unique = overlaps.unique()
        columns = map(np.concatenate, zip((unique[0], *unique), *overlaps.clashes(), strict=True))
        db.load("found", **dict(zip(("slot", "other_slot", "support", "strength"), columns, strict=True)))
        db.run("constraints/learnt_rules")
    work.save("learnt")
