"""The step that gathers what the report shows."""

import json
from collections.abc import Callable

from efire.engine.database import Database
from efire.engine.steps import SETTING, Info, Work, step
from efire.explain import wording
from efire.explain.decisions import as_json, gather, records
from efire.explain.rows import list_triples, short_columns
from efire.read.keys import NAMING
from efire.report.accuracy import accuracy

# Past this many mentions, the tables can only be a sample, and mentions without sentences are not worth a pass.
LARGE_RUN = 100_000
# Of each verdict. Short rows have the first claim on the room, and explanations get the rest.
LISTED, EXPLAINED = 80_000, 3000
LISTED_OF_A_LARGE_RUN, EXPLAINED_OF_A_LARGE_RUN = 10_000, 1000
MOST_BYTES, MOST_BYTES_OF_ROWS = 4_200_000, 3_600_000
MENTIONS_SHOWN, LONGEST_SENTENCE = 3, 400
CONSTRAINTS_SHOWN, MERGES_SHOWN = 100, 1000
WEAK_SUPPORT, WEAK_STRENGTH, MANY_CONFIDENT = 30, 0.85, 3
NUMBERS = ("n", "rank", "score", "probability", "mentions")


@step(
    reads="facts doubtful rejected candidates scores mentions repeats files entities relations constraints",
    may_read=f"periods votes gold labels kb names {NAMING}",
    writes="rows.json decisions.json",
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
    fits = db.value("SELECT count(*) FROM (SELECT 1 FROM facts UNION ALL SELECT 1 FROM rejected)") <= LISTED
    list_triples(db, LISTED if fits else LISTED_OF_A_LARGE_RUN)
    db.run("report/short_rows", explained=EXPLAINED_OF_A_LARGE_RUN if large else EXPLAINED)
    tables = gather(db, alpha, MENTIONS_SHOWN if quoted else 0, LONGEST_SENTENCE)
    db.run("report/true_losses")
    if graded:
        db.run("report/in_gold")

    listed, rows = _fitted(lambda most: _coded_rows(db, most), _last_place(db, "short_rows"), MOST_BYTES_OF_ROWS)
    explained, decisions = _fitted(
        lambda most: as_json(db, tables, f"n // 3 <= {most}"),
        min(listed, _last_place(db, "picked")),
        MOST_BYTES - len(rows),
    )
    (work.folder / "rows.json").write_bytes(rows)
    (work.folder / "decisions.json").write_bytes(decisions)

    db.run("report/corpus")
    db.run("report/merges", most=MERGES_SHOWN)
    return {
        "listed": listed,
        "explained": explained,
        "quoted": quoted,
        "corpus": records(db, "corpus"),
        "merges": records(db, "merges"),
        "exceptions": db.value("SELECT count(*) FROM facts WHERE overrules"),
        "accuracy": accuracy(work, method, top_k, candidate_floor) if graded else None,
        **_constraints(db, epsilon),
    }


def _last_place(db: Database, table: str) -> int:
    return int(db.value(f"SELECT coalesce(max(n) // 3, 0) FROM {table}"))


def _fitted(make: Callable[[int], str], most: int, room: int) -> tuple[int, bytes]:
    """How many rows of each verdict fit in the room, and their JSON, made safe inside a script element."""
    while len(data := make(most).encode().replace(b"<", b"\\u003c")) > room and most:
        most = int(0.95 * most * room / len(data))
    return most, data


def _coded_rows(db: Database, most: int) -> str:
    """By column. Any value but a number is written once, and referred to by its place in `values`."""
    columns, places = short_columns(db, "short_rows"), dict[object, int]({None: 0})
    lists = ", ".join(f"coalesce(list({expression}), [])" for expression in columns.values())
    [found] = db.rows(f"SELECT {lists} FROM short_rows WHERE n // 3 <= {most}")
    cells = dict(zip(columns, found, strict=True))
    numbers = {name: cells.pop(name) for name in NUMBERS if name in cells}
    coded = {name: [places.setdefault(value, len(places)) for value in column] for name, column in cells.items()}
    data = {"numbers": numbers, "coded": coded, "values": list(places)}
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _constraints(db: Database, epsilon: float) -> Info:
    db.run("report/constraint_tolls", epsilon=epsilon, most=CONSTRAINTS_SHOWN)
    ranked = [marked(rule) for rule in records(db, "constraint_tolls")]
    return {"constraints": ranked, "constraint_count": db.value("SELECT count(*) FROM tolls")}


def marked(rule: Info) -> Info:
    """A constraint in words, with the `doubts` that its figures raise."""
    weak = (rule["support"] or 0) < WEAK_SUPPORT or (rule["strength"] or 1) < WEAK_STRENGTH
    doubts = {
        "weak support": weak and rule["origin"] == "learnt",
        "confident facts lost": rule["confident"] >= MANY_CONFIDENT,
    }
    return wording.worded(rule) | {"doubts": [doubt for doubt, holds in doubts.items() if holds]}
