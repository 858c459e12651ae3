"""An entity's page."""

from typing import Literal

from pydantic import BaseModel, Field

from efire.engine.steps import Info
from efire.explain.decisions import records
from efire.workbench.index import Index, NotFoundError
from efire.workbench.search import Search, entities_named, page_of

FACTS, SENTENCES, NEIGHBOURS, CONFLICTS, NAMES = 10, 2, 16, 12, 50


class EntityView(BaseModel):
    name: str
    verdict: Literal["", "kept", "doubtful", "rejected"] = ""
    page: int = Field(0, ge=0, le=10**9)
    conflicts: int = Field(0, ge=0, le=10**9)


def describe(index: Index, view: EntityView) -> Info:
    with index.asking() as db:
        alike = entities_named(db, view.name)
        if not alike:
            raise NotFoundError(f'No entity is called "{view.name}".')
        name = view.name if view.name in alike else alike[0]
        db.execute(
            """CREATE TABLE around AS SELECT n, subject, object, subject = $1 OR object = $1 AS own FROM entries
            WHERE subject = $1 OR object = $1 OR rival_subject = $1 OR rival_object = $1""",
            name,
        )
        # Each neighbour by its best fact.
        linking = "FROM around WHERE own AND n % 3 = 0 AND subject <> object"
        links = db.values(f"SELECT min(n) {linking} GROUP BY subject, object ORDER BY 1")
        lost = db.values("SELECT n FROM around WHERE n % 3 = 2 ORDER BY n")
        contested = lost[view.conflicts * CONFLICTS :][:CONFLICTS]
        rows = index.rows(db, links[:NEIGHBOURS] + contested)
        pairs = "FROM pairs_of_names WHERE kind = 'entity' AND (other = $1 OR (name = $1 AND NOT merged))"
        search = Search(q=name, match="exact", verdict=view.verdict, page=view.page)
        facts = page_of(index, db, search, FACTS, SENTENCES)
        ends = {row[end] for row in facts["rows"] for end in ("subject", "object")}
        return {
            "name": name,
            "label": db.value("SELECT min(label) FROM all_entities WHERE name = ?", name),
            "alike": [each for each in alike if each != name],
            "pairs": records(db, f"({pairs} ORDER BY merged DESC, confidence DESC, name LIMIT {NAMES})", name),
            "pair_count": db.value(f"SELECT count(*) {pairs}", name),
            "names": index.other_names(db, *ends),
            "facts": facts,
            "neighbours": {"total": len(links), "rows": rows[: len(links[:NEIGHBOURS])]},
            "conflicts": {"total": len(lost), "size": CONFLICTS, "rows": rows[len(links[:NEIGHBOURS]) :]},
        }
