"""Answer a question about an entity, an entity and a relation, or a triple."""

from pathlib import Path
from typing import Any

from efire.engine.database import Database
from efire.errors import InputError
from efire.explain.decisions import Decision, decisions, gather, records
from efire.explain.merges import is_reversed, kept_names, merge_notes
from efire.explain.text import Explanation
from efire.explain.wording import triple
from efire.read.keys import keyed
from efire.runs.folder import open_run, read_summary

MENTIONS_SHOWN, LONGEST_SENTENCE, CHANGES_SHOWN = 5, 1000, 5
# Each margin reads the whole ILP again, so the larger that is, the fewer a question gets.
VARIABLES_FOR_MARGINS = 100_000


def explain(
    folder: Path, subject: str, relation: str | None = None, object: str | None = None, limit: int = 10
) -> Explanation:
    """Up to `limit` triples of each verdict. Those of an entity alone get one line each."""
    if limit < 1:
        raise InputError(f"The limit is {limit}. Give 1 or more.")
    summary, brief = read_summary(folder), relation is None and object is None
    with open_run(folder) as db:
        known = _look_up(db, "entity", subject), _look_up(db, "relation", relation), _look_up(db, "entity", object)
        if relation and object and is_reversed(db, relation):
            known = known[2], known[1], known[0]
        keys, names = [key for key, _ in known], [name for _, name in known]
        db.run("runs/ranking")
        db.run("explain/question", keys=keys, names=names, most=limit)
        if not (matches := db.value("SELECT count(*) FROM matches")):
            why = _why_nothing(db, keys, *names)
            if relation and object:
                return Explanation([Decision(names[0], names[1], names[2], "never a candidate", why)])
            return Explanation([], why)

        tables = gather(db, summary["settings"]["alpha"], 0 if brief else MENTIONS_SHOWN, LONGEST_SENTENCE)
        found = decisions(db, tables, summary["settings"])
        remarks = merge_notes(db, names[0]) if brief else []
        if not brief:
            for decision in found:
                decision.notes += merge_notes(db, decision.subject, decision.relation, decision.object)
            losers = db.rows("SELECT n, id FROM explained WHERE reason = 'conflict' AND status = 'open' ORDER BY n")
            solved = 1 + VARIABLES_FOR_MARGINS // (1 + summary["ilp"]["candidates"])
            for n, candidate in losers[:solved]:
                _add_margin(db, folder, found[n - 1], candidate, summary["optimal"])
            for n, _ in losers[solved:]:
                found[n - 1].notes.append("Ask about this triple alone for its margin.")
    left_out = matches - len(found)
    return Explanation(
        found, f"{left_out:,} more left out: raise --limit to see them." * bool(left_out), brief, remarks
    )


def _look_up(db: Database, kind: str, name: str | None) -> tuple[Any, Any]:
    """The key of a name, and how the result spells it. Aliases and normalising apply as they did in the run."""
    if name is None:
        return None, None
    name = str(name).strip()
    if (kind, name) == ("relation", "NA"):
        raise InputError("NA means that there is no relation, so it is never a candidate. Ask about another relation.")
    table, columns = ("entities", (["name"], [])) if kind == "entity" else ("relations", ([], ["name"]))
    db.execute("CREATE OR REPLACE TABLE typed_name AS SELECT ? AS name", name)
    key = db.value(f"SELECT name FROM {keyed(db, 'typed_name', *columns)}")
    if found := db.rows(f"SELECT key, name FROM {table} WHERE name = $1 OR key = $2 ORDER BY name <> $1", name, key):
        return found[0][0], found[0][1]
    if kept := kept_names(db, kind, name):
        if len(kept) > 1:
            raise InputError(
                f'"{name}" stands for {" or ".join(kept):.300}, by where it is stated. Ask about one of those.'
            )
        return tuple(db.rows(f"SELECT key, name FROM {table} WHERE name = ?", kept[0])[0])
    db.execute(f"CREATE OR REPLACE VIEW known_names AS FROM {table}")
    if len(shown := db.rows("SELECT key, name FROM known_names WHERE label = ? LIMIT 2", name)) == 1:
        return shown[0][0], shown[0][1]
    db.run("explain/near_names", name=name)
    near = ", ".join(db.values("FROM near_names"))
    hint = f"Did you mean {near}?" if near else "No name is close to it either."
    raise InputError(f'No mention has the {kind} "{name}". {hint}')


def _why_nothing(db: Database, keys: list[str | None], subject: str, relation: str | None, object: str | None) -> str:
    """For a question that no triple matches."""
    db.run("explain/mention_counts", keys=keys)
    mentions, as_na, turned = db.rows("FROM mention_counts")[0]
    if not mentions:
        places = f" as its subject and {object} as its object" if object else ""
        return f"No mention has {subject}{places}." + f" Mentions the other way round: {turned:,}." * bool(turned)
    about = f"{subject} and {object}" if object else subject
    lack = f"gives {relation} a score" if relation else "makes a candidate"
    na = f" NA, meaning no relation, comes first in {as_na:,}." * bool(as_na)
    return f"No mention of {about} ({mentions:,} in all) {lack}.{na}"


def _add_margin(db: Database, folder: Path, decision: Decision, candidate: int, optimal: bool) -> None:
    from efire.decide.margin import margin

    forced = margin(db, folder, candidate)
    decision.margin = forced.loss
    if not (optimal and forced.proved):
        verdict = f"the best answer found in time changes by {-forced.loss:+.3f}, which is not proved"
    elif forced.loss < 1e-6:
        verdict = "the optimum loses nothing, so it was a tie"
    else:
        verdict = f"the optimum loses {forced.loss:,.{3 if forced.loss >= 0.001 else 6}f}"
    decision.notes.append(f"Margin: if it is forced in, {verdict}.")
    for change, ids in (
        ("leave", forced.leaving),
        ("enter with it", [id for id in forced.entering if id != candidate]),
    ):
        if ids:
            db.run("explain/named_candidates", ids=ids)
            listed = ", ".join(map(triple, records(db, f"(FROM named_candidates LIMIT {CHANGES_SHOWN})")))
            more = f" and {len(ids) - CHANGES_SHOWN:,} more" * (len(ids) > CHANGES_SHOWN)
            decision.notes.append(f"Would {change}: {listed}{more}.")
