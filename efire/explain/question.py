"""Answer a question about an entity, an entity and a relation, or a triple."""

from pathlib import Path
from typing import Any

from efire.database import Database
from efire.errors import InputError
from efire.explain.decisions import Decision, gather
from efire.explain.text import Explanation
from efire.explain.wording import counted
from efire.read.naming import keyed
from efire.run_folder import open_run, read_summary

MENTIONS_SHOWN, LONGEST_SENTENCE = 5, 1000


def explain(
    folder: Path, subject: str, relation: str | None = None, object: str | None = None, limit: int = 10
) -> Explanation:
    """Up to `limit` triples of each verdict. Those of an entity alone get one line each."""
    if limit < 1:
        raise InputError(f"The limit is {limit}. Give 1 or more.")
    settings = read_summary(folder)["settings"]
    with open_run(folder) as db:
        found = _look_up(db, "entities", subject), _look_up(db, "relations", relation), _look_up(db, "entities", object)
        keys, names = [key for key, _ in found], [name for _, name in found]
        db.run("question", keys=keys, names=names, most=limit)
        brief = relation is None and object is None
        decisions = gather(db, settings, 0 if brief else MENTIONS_SHOWN, LONGEST_SENTENCE)
        left_out = db.value("SELECT count(*) FROM matches") - len(decisions)
        remark = f"{left_out:,} more left out: raise --limit to see them." if left_out else ""
        if not decisions:
            remark = _why_nothing(db, *names)
            if relation and object:
                decisions, remark = [Decision(names[0], names[1], names[2], "never a candidate", remark)], ""
    return Explanation(decisions, remark, brief)


def _look_up(db: Database, table: str, name: str | None) -> tuple[Any, Any]:
    """The key of a name, and how the result spells it. Aliases and normalising apply as they did in the run."""
    if name is None:
        return None, None
    if (table, name) == ("relations", "NA"):
        raise InputError("NA means that there is no relation, so it is never a candidate. Ask about another relation.")
    db.execute("CREATE OR REPLACE TABLE typed AS SELECT ? AS name", name := str(name).strip())
    as_key = keyed(db, "typed", *((["name"], []) if table == "entities" else ([], ["name"])))
    query = f"SELECT key, name FROM {table} WHERE name = $1 OR key = (SELECT name FROM {as_key}) ORDER BY name <> $1"
    if found := db.rows(query, name):
        return found[0][0], found[0][1]
    db.execute(f"CREATE VIEW known AS FROM {table}")
    db.run("near_names", name=name)
    near = ", ".join(f'"{each}"' for each in db.values("FROM near_names"))
    hint = f"Did you mean {near}?" if near else "No name is close to it either."
    raise InputError(f'No mention has the {"entity" if table == "entities" else "relation"} "{name}". {hint}')


def _why_nothing(db: Database, subject: str, relation: str | None, object: str | None) -> str:
    """For a question that no triple matches."""
    db.run("mentioned")
    mentions, as_na, reversed_mentions = db.rows("FROM mentioned")[0]
    if not mentions:
        turned = f" The other way round, they have {counted(reversed_mentions, 'mention')}." * bool(reversed_mentions)
        return f"No mention has {subject}" + (f" as its subject and {object} as its object.{turned}" if object else ".")
    about = f"{subject} and {object}" if object else subject
    lack = f"gives {relation} a score" if relation else "makes a candidate"
    na = f" NA, meaning no relation, comes first in {as_na:,}." * bool(as_na)
    return f"No mention of {about} ({mentions:,} in all) {lack}.{na}"
