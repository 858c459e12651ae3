"""Find triples by their names, and by where they came from and what became of them."""

from typing import Literal

from pydantic import BaseModel, Field

from efire.engine.database import Database, constant
from efire.engine.steps import Info
from efire.explain.wording import VERDICTS
from efire.workbench.index import Index

PAGE, LONGEST = 25, 2000
TEXT_COLUMNS = ("subject", "relation", "object")


class Search(BaseModel):
    """An empty field asks for nothing."""

    q: str = Field("", max_length=LONGEST)
    # Each word is in some name; or all of it is an entity's name but for case and accents; or is that name exactly.
    match: Literal["words", "name", "exact"] = "words"
    relation: str = ""
    source: str = ""
    document: str = ""
    reason: str = ""
    rule: int | None = Field(None, ge=0, lt=2**52)
    # Of what a rule rejected: those that break no other, or those that do.
    fate: Literal["", "freed", "held"] = ""
    verdict: Literal["", "kept", "doubtful", "rejected"] = ""
    sort: Literal[
        "n", "rank", "subject", "relation", "object", "score", "probability", "suspicion", "mentions", "phrase"
    ] = "n"
    descending: bool = False
    page: int = Field(0, ge=0, le=10**9)


def find(index: Index, search: Search) -> Info:
    with index.asking() as db:
        return page_of(index, db, search)


def page_of(index: Index, db: Database, search: Search, size: int = PAGE, mentions: int = 0) -> Info:
    """How many match under each verdict, and a page of one: that asked for, or else the first with any."""
    column = search.sort if search.sort in index.columns else "n"
    key = f"lower({column})" if column in TEXT_COLUMNS else "n" if column == "rank" else column
    tests = " AND ".join(_tests(db, search)) or "true"
    # A search is made once. With none, there is nothing to be saved by a copy.
    kind = "VIEW" if tests == "true" else "TABLE"
    db.execute(f"CREATE {kind} found AS SELECT n, {key} AS key FROM entries WHERE {tests}")
    counted = dict(db.rows("SELECT n % 3, count(*) FROM found GROUP BY ALL"))
    counts = {verdict: counted.get(place, 0) for place, verdict in enumerate(VERDICTS)}
    first = next((name for name, count in counts.items() if count), "kept")
    verdict = search.verdict or first
    numbers = db.values(
        f"""SELECT n FROM found WHERE n % 3 = {list(VERDICTS).index(verdict)}
        ORDER BY key {"DESC" * search.descending}, n LIMIT {size} OFFSET {search.page * size}"""
    )
    db.execute(f"DROP {kind} found")
    return {"counts": counts, "verdict": verdict, "size": size, "rows": index.rows(db, numbers, mentions)}


def entities_named(db: Database, name: str) -> list[str]:
    """Those that have this name, show it, or took it in, whatever its case and accents."""
    return db.values(
        """SELECT name FROM all_entities WHERE plain_name = plain($1) OR plain_label = plain($1)
        UNION SELECT other FROM pairs_of_names WHERE merged AND kind = 'entity' AND plain_name = plain($1)
        ORDER BY ALL LIMIT 100""",
        name.strip(),
    )


def _having(word: str) -> str:
    """In one of a triple's names, or in a name that one of them took in."""
    has = f"contains(text, plain({constant(word)}))"
    merged = (
        f"{end} IN (SELECT name FROM taken_in WHERE is_relation = {end == 'relation'} AND {has})"
        for end in TEXT_COLUMNS
    )
    return f"({has} OR {' OR '.join(merged)})"


def _tests(db: Database, search: Search) -> list[str]:
    def involving(entities: list[str]) -> str:
        return " OR ".join(f"{end} = {constant(name)}" for name in entities for end in ("subject", "object")) or "false"

    tests = []
    if search.q.strip():
        ways = [involving([search.q] if search.match == "exact" else entities_named(db, search.q))]
        if search.match == "words":
            ways.append(" AND ".join(map(_having, search.q.split()[:20])))
        tests.append(f"(({') OR ('.join(ways)}))")
    equal = {"relation": search.relation, "phrase": search.reason, "rule": search.rule}
    tests += [f"{column} = {constant(value)}" for column, value in equal.items() if value]
    origin = {"source": search.source, "document": search.document.strip()}
    if stated := [f"{column} = {constant(value)}" for column, value in origin.items() if value]:
        tests.append(f"n IN (SELECT n FROM origins WHERE {' AND '.join(stated)})")
    if search.fate:
        tests.append(f"n {'NOT' * (search.fate == 'freed')} IN (SELECT n FROM further_breaches)")
    return tests
