"""What to ask a reviewer next, and what the answers so far say of the facts' precision."""

import math
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from efire.engine.database import Database
from efire.engine.steps import Info
from efire.errors import InputError
from efire.explain.decisions import records
from efire.workbench.index import MENTIONS_SHOWN, Index
from efire.workbench.sheets import LABELS, MERGES, Cells, Key

# In the order in which they are asked: the table of questions, and the sheet of answers.
QUEUES = {"facts": ("fact_questions", LABELS), "names": ("name_questions", MERGES), "kb": ("kb_questions", LABELS)}
FACTS_OF_A_NAME = 4
Z_95 = 1.96


class Asked(BaseModel):
    queue: Literal["facts", "names", "kb"] = "facts"


def next_question(index: Index, out: Path, asked: Asked) -> Info:
    """From the queue asked for or, once that is done, from the next that is not."""
    labels = labels_of(index, out)
    as_written = {LABELS.key(row): row["verdict"] for row in labels}
    as_merged = {LABELS.key(row["now"]): row["verdict"] for row in labels}
    marks = {LABELS: as_written | as_merged, MERGES: MERGES.marks(out)}
    with index.asking() as db:
        waiting = {
            name: [each for each in records(db, table) if sheet.key(each) not in marks[sheet]]
            for name, (table, sheet) in QUEUES.items()
        }
        onward = list(QUEUES)[list(QUEUES).index(asked.queue) :]
        queue = next((name for name in (*onward, *QUEUES) if waiting[name]), asked.queue)
        answer = {
            "queue": queue,
            "waiting": {name: len(each) for name, each in waiting.items()},
            "estimate": _estimate(db, marks[LABELS]),
        }
        return answer | {"question": _with_evidence(index, db, waiting[queue][0]) if waiting[queue] else None}


def _with_evidence(index: Index, db: Database, question: Info) -> Info:
    if "n" in question:
        names = index.other_names(db, question["subject"], question["object"])
        return question | index.rows(db, [question["n"]], MENTIONS_SHOWN)[0] | {"names": names}
    return question | {"sides": [_side(index, db, question, question[end]) for end in ("name", "other")]}


def _side(index: Index, db: Database, question: Info, name: str) -> list[Info]:
    """Some facts of one of two names, each with a mention that has this very name."""
    is_relation = question["kind"] == "relation"
    test = "relation = $1" if is_relation else "subject = $1 OR object = $1"
    if not question["merged"]:
        numbers = db.values(f"SELECT n FROM entries WHERE {test} ORDER BY n % 3, n LIMIT {FACTS_OF_A_NAME}", name)
        return index.rows(db, numbers, MENTIONS_SHOWN)

    # Merged names are one in the result, so only what the mentions stated tells them apart.
    stating = db.rows(
        f"""SELECT n, file, row FROM first_keys WHERE ({test.replace("$1", "key_of($2)")})
        AND n IN (SELECT n FROM entries WHERE {test}) QUALIFY dense_rank() OVER (ORDER BY n % 3, n) <= {FACTS_OF_A_NAME}
        ORDER BY n % 3, n""",
        *(question["other"], name),
    )
    rows = index.rows(db, list(dict.fromkeys(n for n, _, _ in stating)), MENTIONS_SHOWN)
    for row in rows:
        row["best_mentions"] = [
            each for each in row["best_mentions"] if (row["n"], each["file"], each["row"]) in stating
        ]
    return rows


def _estimate(db: Database, marks: dict[Key, str]) -> Info | None:
    """From the facts drawn by lot, down to the first not yet judged: further on, the reviewer chose what to judge."""
    verdicts = []
    for key in db.rows("SELECT subject, relation, object FROM drawn ORDER BY place"):
        if key not in marks:
            break
        verdicts.append(marks[key])
    right, judged = verdicts.count("yes"), verdicts.count("yes") + verdicts.count("no")
    if not judged:
        return None
    population = db.value("SELECT count(*) FROM entries WHERE n % 3 = 0 AND stage IS DISTINCT FROM 'pinned'")
    low, high = interval(right, judged, population)
    return {"right": right, "judged": judged, "facts": population, "low": low, "high": high}


def interval(right: int, judged: int, population: int) -> tuple[float, float]:
    """Wilson's, at 95%. It closes as the sample becomes the whole population."""
    share, spread = right / judged, Z_95**2 * (population - judged) / max(population - 1, 1) / judged
    centre, reach = share + spread / 2, math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return (centre - reach) / (1 + spread), (centre + reach) / (1 + spread)


def labels_of(index: Index, out: Path) -> list[Info]:
    """The verdicts on facts. One follows its names when they are merged: `now` is the triple as this run has it."""
    rows = LABELS.read(out)
    with index.asking() as db:
        merged = db.rows(
            """SELECT kind, name, other, reversed FROM pairs_of_names
            WHERE merged AND NOT local AND name IN (SELECT unnest(?::TEXT[]))""",
            [name for cells in rows for name in LABELS.key(cells)],
        )
    kept = {(kind == "relation", name): (other, turned) for kind, name, other, turned in merged}

    def now(cells: Cells) -> Cells:
        subject, object = (kept.get((False, cells[end]), (cells[end],))[0] for end in ("subject", "object"))
        relation, turned = kept.get((True, cells["relation"]), (cells["relation"], False))
        return dict(zip(LABELS.keys, (subject, relation, object)[:: -1 if turned else 1], strict=True))

    return [cells | {"verdict": LABELS.verdict(cells), "now": now(cells)} for cells in rows]


def put_label(index: Index, out: Path, cells: Cells, verdict: str | None) -> str | None:
    """It takes the place of any verdict on the same fact under a name that has since been merged."""
    _require_unopposed(index, cells, verdict)
    before, key = LABELS.put(out, cells, verdict), LABELS.key(cells)
    for row in labels_of(index, out):
        if LABELS.key(row["now"]) == key != LABELS.key(row):
            before = LABELS.put(out, row, None)
    return before


def _require_unopposed(index: Index, cells: Cells, verdict: str | None) -> None:
    """A run stops at a fact that two files mark differently, so such a verdict is refused at once."""
    with index.asking() as db:
        given = db.rows(
            "SELECT correct, file, row FROM given_labels WHERE subject = ? AND relation = ? AND object = ?",
            *LABELS.key(cells),
        )
    for correct, file, row in given:
        if verdict == ("no" if correct else "yes") and Path(file).parts[-2:] != ("verdicts", "labels.csv"):
            raise InputError(f"{file}, row {row}, marks it {'right' if correct else 'wrong'}. Change it there.")
