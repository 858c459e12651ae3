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
    marks = {sheet: sheet.marks(out) for sheet in (LABELS, MERGES)}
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
    # A merged name is in the result under the other, so only what its mentions stated tells them apart.
    test = "relation = $1" if question["kind"] == "relation" else "subject = $1 OR object = $1"
    stating = (
        "SELECT DISTINCT n FROM all_mentions WHERE contains(stated, $1) AND n IN (SELECT n FROM entries WHERE {})"
    ).format(test.replace("$1", "$2"))
    sides = []
    for name in (question["name"], question["other"]):
        if question["merged"] and name == question["name"]:
            numbers = db.values(f"{stating} ORDER BY n LIMIT {FACTS_OF_A_NAME}", name, question["other"])
        else:
            numbers = db.values(f"SELECT n FROM entries WHERE {test} ORDER BY n % 3, n LIMIT {FACTS_OF_A_NAME}", name)
        sides.append(index.rows(db, numbers, MENTIONS_SHOWN))
    return question | {"sides": sides}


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


def require_unopposed(index: Index, cells: Cells, verdict: str | None) -> None:
    """A run stops at a fact that two files mark differently, so such a verdict is refused at once."""
    with index.asking() as db:
        given = db.rows(
            "SELECT correct, file, row FROM given_labels WHERE subject = ? AND relation = ? AND object = ?",
            *LABELS.key(cells),
        )
    for correct, file, row in given:
        if verdict == ("no" if correct else "yes") and Path(file).parts[-2:] != ("verdicts", "labels.csv"):
            raise InputError(f"{file}, row {row}, marks it {'right' if correct else 'wrong'}. Change it there.")
