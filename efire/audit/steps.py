"""The steps of an audit."""

from dataclasses import replace
from typing import TypedDict

import numpy as np

from efire.audit import SUSPECT
from efire.audit.suspicion import CAUSES, USUAL, Auditor, UniformGraphError
from efire.constraints.conflicts import Triples
from efire.constraints.periods import load_periods
from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.steps import Work, step
from efire.evidence.graph.tables import Numbering
from efire.evidence.model import chance
from efire.evidence.providers.plausibility import LEAST_FACTS
from efire.explain.wording import RULES
from efire.names.duplicates import likely_duplicates

MOST_SUGGESTIONS = 3000


class AuditReport(TypedDict):
    facts: int
    suspects: int
    conflicts: int
    suggestions: int


class DuplicatesReport(TypedDict):
    duplicates: int


@step(reads="kb statements", may_read="kb_dates", writes="entities relations checked periods")
def number_graph(work: Work) -> None:
    """Number the graph's names and facts, as a run does its candidates."""
    db = work.db
    db.run("audit/checked")
    load_periods(db)
    db.run("constraints/successions")
    db.write("successions", work.folder / "periods.parquet")
    work.save("entities", "relations", "checked")


@step(
    reads="checked periods entities relations kb_names kb_facts slots.npz",
    may_read="labels types",
    writes="audit audit.csv",
    summarised=True,
)
def audit_facts(work: Work) -> AuditReport:
    """Rank every fact by how likely it is to be wrong."""
    db = work.db
    db.run("audit/marks")
    triples = Triples.from_table(db, "checked", Slots.load(work.file("slots.npz")))
    count = len(triples.subject)
    if count < LEAST_FACTS or not _load_verdicts(db):
        work.note("The graph is too small or too uniform to learn from, so only constraints are checked.")
        db.load("verdicts", id=np.arange(count), log_odds=np.full(count, USUAL), cause=np.full(count, -1))
        db.load("suggestions", id=np.arange(0), value=np.arange(0))

    # Of facts in conflict, the likeliest stand, and the others are blamed. One marked wrong blames nothing.
    order = db.arrays(
        "SELECT id FROM verdicts LEFT JOIN marks USING (id) WHERE correct IS NOT FALSE "
        "ORDER BY correct, log_odds DESC, id"
    )["id"]
    precedence = np.full(count, count)
    precedence[order] = np.arange(len(order))
    standing = triples.problem.greedy(order[~triples.self_conflicting[order]])
    triples.blame(db, standing, precedence)
    firm = replace(triples, overrules=np.ones(count, bool))
    db.load("firmness", id=np.arange(count), declared=firm.problem.opposed(standing) | firm.self_conflicting)
    db.run("audit/audit", causes=CAUSES, rules=list(RULES.items()))
    if not db.rows("FROM entities WHERE label IS NOT NULL LIMIT 1"):
        db.execute("ALTER TABLE audit DROP subject_name; ALTER TABLE audit DROP object_name")
    work.save("audit")
    db.write_for_spreadsheets("audit", work.folder / "audit.csv")
    [(suspects, suggested)] = db.rows("SELECT count(*) FILTER (suspicion >= ?), count(suggestion) FROM audit", SUSPECT)
    conflicts = db.value("SELECT count(*) FROM blame")
    return {"facts": count, "suspects": suspects, "conflicts": conflicts, "suggestions": suggested}


def _load_verdicts(db: Database) -> bool:
    """Make `verdicts` and `suggestions`, if there is anything to learn."""
    numbering = Numbering.load(db)
    graph = numbering.graph(numbering.facts(db, "SELECT subject, relation, object, 1 FROM checked ORDER BY id"))
    labelled = "SELECT subject, relation, object, correct::INTEGER FROM labelled ORDER BY ALL"
    try:
        auditor = Auditor(graph, numbering.words(db), numbering.facts(db, labelled))
    except UniformGraphError:
        return False
    log_odds, cause = auditor.verdicts()
    db.load("verdicts", id=np.arange(len(cause)), log_odds=log_odds, cause=cause)
    worst = np.argsort(log_odds, kind="stable")[: min(MOST_SUGGESTIONS, np.count_nonzero(chance(-log_odds) >= SUSPECT))]
    ids, values = auditor.suggestions(worst)
    db.load("suggestions", id=ids, value=values)
    return True


@step(reads="kb", writes="duplicates duplicates.csv", summarised=True)
def list_duplicates(work: Work) -> DuplicatesReport:
    """List the entities that may be one."""
    db, found = work.db, likely_duplicates(work.db, "kb")
    db.run(
        "audit/duplicates", found=[[name, other, str(confidence), reason] for name, other, confidence, reason in found]
    )
    work.save("duplicates")
    db.write_for_spreadsheets("duplicates", work.folder / "duplicates.csv")
    return {"duplicates": len(found)}
