"""The step that gathers what the report shows."""

import json
from collections import Counter

from efire.database import Database
from efire.explain import wording
from efire.explain.decisions import Decision, gather, records
from efire.explain.wording import Rule
from efire.report.accuracy import accuracy
from efire.steps import Info, Output, Work

ROWS_SHOWN, BYTES_A_TABLE = 2000, 2_000_000
MENTIONS_SHOWN, LONGEST_SENTENCE = 3, 300
# Past this many, mentions with no sentence to show are not worth another pass over all scores.
MOST_BARE_MENTIONS = 200_000
CONSTRAINTS_SHOWN = 100
WEAK_SUPPORT, WEAK_STRENGTH = 30, 0.85
MANY_CONFIDENT = 3


def draft_report(
    work: Work, kept: list[Output], *, method: str, alpha: float, epsilon: float, top_k: int, candidate_floor: float
) -> Info:
    """Write decisions.json, for the page's script, and return the rest."""
    db = work.db
    graded = "gold" in db.values("SHOW TABLES")
    quoted = "sentence" in db.columns("scores") or db.value("SELECT count(*) FROM mentions") <= MOST_BARE_MENTIONS
    db.run("report_rows", most=ROWS_SHOWN)
    decisions = gather(db, {"alpha": alpha}, MENTIONS_SHOWN if quoted else 0, LONGEST_SENTENCE)
    if graded:
        _mark_gold(db, decisions)
    script, shown = _for_script(decisions)
    (work.folder / "decisions.json").write_bytes(script)

    db.run("corpus")
    return {
        "shown": shown,
        "quoted": quoted,
        "corpus": records(db, "corpus"),
        "kept": db.rows("SELECT stage, count(*) FROM facts GROUP BY stage ORDER BY min(rank)"),
        "lost": db.rows("SELECT reason, count(*) FROM rejected GROUP BY ALL ORDER BY 2 DESC, 1"),
        "accuracy": accuracy(db, method, top_k, candidate_floor) if graded else None,
        **_constraints(db, epsilon),
    }


def _mark_gold(db: Database, decisions: list[Decision]) -> None:
    keys = "(subject_key, relation_key, object_key)"
    known = db.values(f"SELECT {keys} IN (SELECT (subject, relation, object) FROM gold) FROM asked ORDER BY n")
    for decision, in_gold in zip(decisions, known, strict=True):
        decision.figures["in_gold"] = in_gold


def _for_script(decisions: list[Decision]) -> tuple[bytes, dict[str, int]]:
    """JSON that is safe inside a script element, with as many decisions as fit, and how many of each verdict."""
    rules: dict[Rule, int] = {}
    rows, size, shown = [], Counter[str](), Counter[str](kept=0, rejected=0)
    for decision in decisions:
        row = _json(vars(decision) | {"rules": [rules.setdefault(rule, len(rules)) for rule in decision.rules]})
        if size[decision.verdict] + len(row) <= BYTES_A_TABLE:
            rows.append(row)
            size[decision.verdict] += len(row)
            shown[decision.verdict] += 1
    words = {
        "rules": [[rule.words[:LONGEST_SENTENCE], rule.source] for rule in rules],
        "labels": wording.LABELS,
        "remedies": wording.REMEDIES,
    }
    return b'{"words":%b,"decisions":[%b]}' % (_json(words), b",".join(rows)), dict(shown)


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def _json(value: object) -> bytes:
    return _encode(value).replace("<", "\\u003c").encode()


def _constraints(db: Database, epsilon: float) -> Info:
    db.run("constraint_tolls", epsilon=epsilon, most=CONSTRAINTS_SHOWN)
    ranked = []
    for *columns, rejected, confident, true_facts in db.rows("FROM constraint_tolls"):
        rule = Rule(*columns)
        learnt = rule.origin == "learnt"
        doubts = {
            "weak support": learnt and ((rule.support or 0) < WEAK_SUPPORT or (rule.strength or 1) < WEAK_STRENGTH),
            "confident facts lost": confident >= MANY_CONFIDENT,
        }
        ranked.append(
            {"kind": rule.kind, "words": rule.words, "source": rule.source}
            | {"rejected": rejected, "confident": confident, "true_facts": true_facts}
            | {"doubts": [doubt for doubt, holds in doubts.items() if holds]}
        )
    return {"constraints": ranked, "constraint_count": db.value("SELECT count(*) FROM tolls")}
