"""The step that gathers what the report shows."""

import json

from efire.engine.database import Database, identifier
from efire.engine.steps import SETTING, Info, Work, step
from efire.explain import wording
from efire.explain.decisions import WORDED, gather, records
from efire.read.keys import NAMING
from efire.report.accuracy import accuracy

# Past this many mentions, the tables can only be a sample, and mentions without sentences are not worth a pass.
LARGE_RUN = 100_000
ROWS_SHOWN, ROWS_OF_A_LARGE_RUN, MOST_BYTES = 3000, 1000, 4_000_000
MENTIONS_SHOWN, LONGEST_SENTENCE = 3, 400
CONSTRAINTS_SHOWN = 100
WEAK_SUPPORT, WEAK_STRENGTH, MANY_CONFIDENT = 30, 0.85, 3


@step(
    reads="facts doubtful rejected candidates scores mentions repeats files entities relations constraints",
    may_read=f"periods votes gold labels kb {NAMING}",
    writes="decisions.json",
    may_write="curves.svg",
)
def draft_report(
    work: Work,
    *,
    method: str = SETTING,
    alpha: float = SETTING,
    epsilon: float = SETTING,
    top_k: int = SETTING,
    candidate_floor: float = SETTING,
) -> Info:
    """Gather what the report shows: data for its script, its picture, and the values of its template."""
    db = work.db
    graded = db.has("gold")
    large = db.value("SELECT count(*) FROM mentions") > LARGE_RUN
    quoted = not large or db.has("scores", "sentence")
    shown = ROWS_OF_A_LARGE_RUN if large else ROWS_SHOWN
    db.run("report/report_rows", shown=shown)
    tables = gather(db, alpha, MENTIONS_SHOWN if quoted else 0, LONGEST_SENTENCE)
    db.run("report/true_losses")
    if graded:
        db.run("report/in_gold")

    while len(data := _script_data(db, tables, shown)) > MOST_BYTES:
        shown = int(0.95 * min(shown, db.value("SELECT max(n) // 3 FROM decisions")) * MOST_BYTES / len(data))
    (work.folder / "decisions.json").write_bytes(data)

    db.run("report/corpus")
    return {
        "shown": shown,
        "quoted": quoted,
        "corpus": records(db, "corpus"),
        "stages": db.rows("SELECT stage, count(*) FROM facts GROUP BY stage ORDER BY min(rank)"),
        "accuracy": accuracy(work, method, top_k, candidate_floor) if graded else None,
        **_constraints(db, epsilon),
    }


def _script_data(db: Database, tables: list[str], shown: int) -> bytes:
    """JSON that is safe inside a script element: the first rows of each verdict by column, and the words for them."""
    held = f"n // 3 <= {shown}"
    rules = records(db, f"(FROM cited_rules WHERE rule IN (SELECT unnest(rules) FROM decisions WHERE {held}))")
    words = {
        "rules": {rule["rule"]: [rule["words"], rule["source"], rule["line"]] for rule in map(wording.worded, rules)},
        "phrases": wording.PHRASES,
        "labels": wording.LABELS,
        "remedies": wording.REMEDIES,
        "worded": WORDED,
    }
    parts = [f'"words": {json.dumps(words)}']
    for table in tables:
        columns = ", ".join(
            ("{0}: list(round({0}, 6))" if kind == "DOUBLE" else "{0}: list({0})").format(identifier(name))
            for name, kind in db.columns(table).items()
        )
        parts.append(f'"{table}": ' + db.value(f"SELECT to_json({{{columns}}}) FROM {table} WHERE {held}"))
    return ("{" + ", ".join(parts) + "}").encode().replace(b"<", b"\\u003c")


def _constraints(db: Database, epsilon: float) -> Info:
    db.run("report/constraint_tolls", epsilon=epsilon, most=CONSTRAINTS_SHOWN)
    ranked = [wording.worded(rule) for rule in records(db, "constraint_tolls")]
    for rule in ranked:
        weak = (rule["support"] or 0) < WEAK_SUPPORT or (rule["strength"] or 1) < WEAK_STRENGTH
        doubts = {
            "weak support": weak and rule["origin"] == "learnt",
            "confident facts lost": rule["confident"] >= MANY_CONFIDENT,
        }
        rule["doubts"] = [doubt for doubt, holds in doubts.items() if holds]
    return {"constraints": ranked, "constraint_count": db.value("SELECT count(*) FROM tolls")}
