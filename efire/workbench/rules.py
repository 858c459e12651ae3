"""The constraints in force, and what lifting or declaring one would do."""

from typing import Literal

from pydantic import BaseModel, Field

from efire.engine.database import constant
from efire.engine.steps import Info
from efire.explain.decisions import records
from efire.report.content import marked
from efire.workbench.index import Index, NotFoundError
from efire.workbench.search import LONGEST, PAGE, Search, page_of

SHOWN = 8


class RuleSearch(BaseModel):
    q: str = Field("", max_length=LONGEST)
    page: int = Field(0, ge=0, le=10**9)


class Rule(BaseModel):
    kind: Literal["S-unique", "O-unique", "S-S", "O-O", "S-O", "S-type", "O-type"]
    relation: str
    other: str = ""


def list_rules(index: Index, search: RuleSearch) -> Info:
    """Those that rejected most come first."""
    tests = " AND ".join(f"contains(text, plain({constant(word)}))" for word in search.q.split()[:20]) or "true"
    with index.asking() as db:
        rules = records(db, f"(FROM rules WHERE {tests} LIMIT {PAGE} OFFSET {search.page * PAGE})")
        total = db.value(f"SELECT count(*) FROM rules WHERE {tests}")
    return {"total": total, "size": PAGE, "rules": list(map(marked, rules))}


def preview(index: Index, asked: Rule) -> Info:
    """If it is in force, what lifting it frees and what still loses. And the facts that break it."""
    other = None if asked.kind.endswith("unique") else asked.other
    if asked.kind in ("S-S", "O-O") and other == asked.relation:
        raise NotFoundError("That is one relation twice. Choose two, or a constraint on one.")
    with index.asking() as db:
        for relation in (asked.relation, *[other] * (asked.kind in ("S-S", "O-O", "S-O"))):
            if not db.rows("FROM all_relations WHERE name = ?", relation):
                raise NotFoundError(f'No mention has the relation "{relation}".')
        number = f"rule_of({', '.join(map(constant, (asked.kind, asked.relation, other)))})"
        answer: Info = {"rule": {"kind": asked.kind, "relation": asked.relation, "other": other}, "in_force": False}
        if found := records(db, f"(FROM rules WHERE rule = {number})"):
            answer = {"rule": marked(found[0]), "in_force": True}
            for fate in ("freed", "held"):
                search = Search(rule=found[0]["rule"], fate=fate, verdict="rejected")
                answer[fate] = page_of(index, db, search, SHOWN)["rows"]
            for row in answer["held"]:
                [row["further"]] = db.rows(
                    """SELECT kind, relation, other FROM rules
                    WHERE rule = (SELECT further_rule FROM further_breaches WHERE n = ?) LIMIT 1""",
                    row["n"],
                )
        db.run("workbench/breaking", kind=asked.kind, relation=asked.relation, other=other)
        [(facts, entities)] = db.rows("SELECT count(*), count(DISTINCT entity) FROM breaking")
        rows = index.rows(db, db.values(f"SELECT n FROM breaking ORDER BY entity, n LIMIT {SHOWN}"))
        return answer | {"breaking": {"facts": facts, "entities": entities, "rows": rows}}
