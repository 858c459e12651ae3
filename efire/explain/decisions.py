"""Gather what is known about some decisions of a run."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from efire.engine.database import Database, identifier
from efire.explain import wording
from efire.explain.wording import PHRASES, REMEDIES, Row

RIVALS_SHOWN = 5
CITED = ("kind", "relation", "other", "words", "source", "line")
# The columns of `decisions` that phrases use. Any other, such as a method's `probability`, is shown as a figure.
WORDED = (
    *("n", "subject", "relation", "object", "stage", "reason", "phrase", "notes", "note", "implied", "doubtful"),
    *("rule", "rules", "remedy", "line", "best_score", "reverse_rank", "overruling"),
    *("rival_subject", "rival_relation", "rival_object", "rival_weight", "rival_redundancy"),
)


@dataclass
class Decision:
    """What became of one triple, and why."""

    subject: str
    relation: str
    object: str
    verdict: str  # kept, doubtful, rejected, or never a candidate
    reason: str
    stage: str | None = None
    notes: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)  # rank, score, mentions, redundancy_score, weight, ...
    terms: dict[str, float] = field(default_factory=dict)  # their sum is `log_odds`, or else `weight`
    rivals: list[Row] = field(default_factory=list)  # the best kept facts that it conflicts with
    constraints: list[dict[str, Any]] = field(default_factory=list)  # all that it would break
    mentions: list[Row] = field(default_factory=list)  # those that score it highest
    remedies: dict[str, list[str]] = field(default_factory=dict)  # CSV files that overrule it: pin, veto, allow
    margin: float | None = None  # what the ILP's optimum loses if it is forced in, where that was solved


def gather(db: Database, alpha: float, mentions: int, longest_sentence: int) -> list[str]:
    """Describe each row of `picked`, with up to so many mentions. Return the tables made, which share its `n`."""
    db.run("runs/ranking")
    db.run("explain/forbidden")
    db.run("explain/phrase_macro")
    db.run("explain/explained")
    db.run("explain/rivals", most=RIVALS_SHOWN + 1)
    db.run("explain/decisions", most=RIVALS_SHOWN + 1)
    if mentions:
        db.run("explain/best_mentions", most=mentions, longest=longest_sentence, alpha=alpha)
    return ["decisions", "term_values", "rivals", *["best_mentions"] * bool(mentions)]


def decisions(db: Database, tables: list[str], settings: Row) -> list[Decision]:
    """What `gather` found, in words."""
    parts: dict[tuple[str, int], list[Row]] = defaultdict(list)
    for table in tables[1:]:
        for record in records(db, table):
            parts[table, record.pop("n")].append(record)
    rules = {rule["rule"]: wording.worded(rule) for rule in records(db, "cited_rules")}

    found = []
    for row in records(db, "decisions"):
        n, broken = row["n"], [rules[rule] for rule in row["rules"]]
        filling = row | {"rule": broken and broken[0]["words"]}
        if row["reason"] == "unlisted":
            limits, prefers = (settings["candidate_floor"], settings["top_k"]), parts["best_mentions", n][0]["prefers"]
            verdict, reason = "never a candidate", wording.why_unlisted(row["best_score"], *limits, prefers)
        else:
            verdict = "rejected" if row["reason"] else "doubtful" if row["doubtful"] else "kept"
            reason = PHRASES[row["phrase"]].format_map(filling)
        lines = {row["remedy"]: [row["line"]], "allow": [rule["line"] for rule in broken[:1]]}
        found.append(
            Decision(
                *(row["subject"], row["relation"], row["object"], verdict, reason, row["stage"]),
                notes=[PHRASES[note].format_map(filling) for note in row["notes"]],
                figures={name: value for name, value in row.items() if name not in WORDED and value is not None},
                terms={name: value for terms in parts["term_values", n] for name, value in terms.items() if value},
                rivals=parts["rivals", n],
                constraints=broken,
                mentions=parts["best_mentions", n],
                remedies={name: _csv_file(name, each) for name, each in lines.items() if name and each},
            )
        )
    return found


def as_json(db: Database, tables: list[str], held: str = "true") -> str:
    """What `gather` found, by column, for a page's script. `held` chooses among the rows by their `n`."""
    rules = records(db, f"(FROM cited_rules WHERE rule IN (SELECT unnest(rules) FROM decisions WHERE {held}))")
    cited = {rule["rule"]: {name: rule[name] for name in CITED} for rule in map(wording.worded, rules)}
    parts = [f'"cited": {json.dumps(cited)}', f'"worded": {json.dumps(WORDED)}']
    for table in tables:
        columns = ", ".join(
            ("{0}: list(round({0}, 6))" if kind == "DOUBLE" else "{0}: list({0})").format(identifier(name))
            for name, kind in db.columns(table).items()
        )
        parts.append(f'"{table}": ' + db.value(f"SELECT to_json({{{columns}}}) FROM {table} WHERE {held}"))
    return "{" + ", ".join(parts) + "}"


def records(db: Database, table: str, *parameters: object) -> list[dict[str, Any]]:
    """The rows of a table by column, with JSON's types."""
    return [json.loads(row) for row in db.values(f"SELECT to_json(t) FROM {table} t", *parameters)]


def _csv_file(remedy: str, lines: list[str]) -> list[str]:
    _, header, last_cell = REMEDIES[remedy]
    return [header, *(f"{line},{last_cell}" for line in lines)]
