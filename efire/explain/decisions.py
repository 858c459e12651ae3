"""Gather everything that is known about some decisions of a run."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from efire.database import Database
from efire.explain import wording
from efire.explain.wording import Row, Rule

RIVALS_SHOWN = 5
# Columns that a `Decision` words by itself. Any other, such as a method's `probability`, is one of its `figures`.
WORDED = (
    *("n", "id", "terms", "reason", "stage", "overrules", "best_score", "subject", "relation", "object"),
    *("constraint", "constraint_relation", "constraint_other"),
    *("rival_subject", "rival_relation", "rival_object", "rival_rank"),
    *("subject_id", "relation_id", "object_id", "subject_key", "relation_key", "object_key"),
)


@dataclass
class Decision:
    """What became of one triple, and why."""

    subject: str
    relation: str
    object: str
    verdict: str  # kept, rejected, or never a candidate
    reason: str
    stage: str | None = None
    figures: dict[str, Any] = field(default_factory=dict)  # rank, score, mentions, redundancy_score, weight, ...
    terms: Row = field(default_factory=dict)  # these add up to the weight
    notes: list[str] = field(default_factory=list)
    rivals: list[Row] = field(default_factory=list)  # the best kept facts that it conflicts with
    rules: list[Rule] = field(default_factory=list)  # every constraint that it would break
    mentions: list[Row] = field(default_factory=list)  # those that score it highest
    remedies: dict[str, list[str]] = field(default_factory=dict)  # CSV lines that overrule it


def records(db: Database, table: str) -> list[dict[str, Any]]:
    """The rows of a table by column, with JSON's types."""
    rows: list[dict[str, Any]] = json.loads("[" + ",".join(db.values(f"SELECT to_json(t) FROM {table} t")) + "]")
    return rows


def gather(db: Database, settings: Row, mentions: int, longest_sentence: int) -> list[Decision]:
    """A decision for each row of the table `picked`, with up to so many of its mentions. Leaves the table `asked`."""
    db.run("asked")
    db.run("forbidden")
    db.run("meetings", most=RIVALS_SHOWN + 1)
    db.run("blame")
    db.run("rivals")
    rivals, reverses = _by_row(db, "rivals"), dict(db.rows("FROM reverses"))
    rules = defaultdict(list)
    for n, *rule in db.rows("FROM broken_rules"):
        rules[n].append(Rule(*rule))
    evidence: dict[int, list[Row]] = defaultdict(list)
    if mentions:
        db.run("evidence", most=mentions, longest=longest_sentence, alpha=settings["alpha"])
        evidence = _by_row(db, "evidence")

    decisions = []
    for row in records(db, "asked"):
        n = row["n"]
        verdict, reason = _verdict(row, evidence[n], settings)
        notes = [
            wording.arithmetic(row, rivals[n]),
            len(rivals[n]) > RIVALS_SHOWN and f"It conflicts with more kept facts than the {RIVALS_SHOWN} shown.",
            n in reverses and wording.reverse(row, reverses[n]),
        ]
        decisions.append(
            Decision(
                *(row["subject"], row["relation"], row["object"], verdict, reason, row["stage"]),
                figures={name: row[name] for name in _figures(tuple(row)) if row[name] is not None},
                terms={name: value for name, value in (row["terms"] or {}).items() if value is not None},
                notes=[note for note in notes if note],
                rivals=rivals[n][:RIVALS_SHOWN],
                rules=rules[n],
                mentions=evidence[n],
                remedies=wording.remedies(row, rules[n]),
            )
        )
    return decisions


def _verdict(row: Row, mentions: list[Row], settings: Row) -> tuple[str, str]:
    if row["reason"] != "unlisted":
        return "rejected" if row["reason"] else "kept", wording.reason(row)
    limits = settings["candidate_floor"], settings["top_k"]
    return "never a candidate", wording.why_unlisted(row["best_score"], *limits, mentions[0]["prefers"])


@cache
def _figures(columns: tuple[str, ...]) -> list[str]:
    return [name for name in columns if name not in WORDED]


def _by_row(db: Database, table: str) -> dict[int, list[Row]]:
    grouped: dict[int, list[Row]] = defaultdict(list)
    for record in records(db, table):
        grouped[record.pop("n")].append(record)
    return grouped
