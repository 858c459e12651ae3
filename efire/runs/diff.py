"""What differs between two runs: their facts, and the inputs, settings and versions behind them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from efire.engine.database import Database
from efire.engine.steps import Info
from efire.engine.tables import open_tables
from efire.runs.evaluate import measure
from efire.runs.folder import open_run

KINDS = ("overturned", "lost", "gained")
COLUMNS = ("subject", "relation", "object", "rank", "why")


@contextmanager
def comparing(before: Path, after: Path) -> Iterator[Database]:
    """A database with the table `changes`."""
    with Database() as db:
        for side, run in {"before": before, "after": after}.items():
            db.view(f"facts_{side}", run / "facts.parquet")
            db.view(f"rejected_{side}", run / "rejected.parquet")
            if (run / "doubtful.parquet").exists():
                db.view(f"doubtful_{side}", run / "doubtful.parquet")
            else:
                db.execute(f"CREATE VIEW doubtful_{side} AS FROM facts_{side} LIMIT 0")
        db.run("runs/changes")
        yield db


def share_changed(db: Database) -> float:
    """Of the facts that either run has, the share that only one has."""
    changed = db.value("SELECT count(*) FROM changes")
    return float(changed and changed / db.value("SELECT count(*) + (SELECT count(*) FROM gained) FROM facts_before"))


def tally(db: Database) -> dict[str, int]:
    return dict.fromkeys(KINDS, 0) | dict(db.rows("SELECT change, count(*) FROM changes GROUP BY change"))


def headline(db: Database) -> str:
    if not any((counts := tally(db)).values()):
        return "The facts are the same."
    listed = ", ".join(f"{count:,} {kind}" for kind, count in reversed(counts.items()))
    return f"{listed}: {share_changed(db):.2%} of the facts changed."


def best_changes(db: Database, kind: str, limit: int) -> list[Any]:
    return db.rows(f"SELECT {', '.join(COLUMNS)} FROM changes WHERE change = ? LIMIT ?", kind, limit)


def p25_of_both(before: Path, after: Path) -> tuple[float, float]:
    """Both against the gold of `after`, so that a change of gold is not taken for one of quality."""
    with open_run(after) as db:
        db.execute("DROP VIEW curve")
        now = measure(db)["p25"]
        open_tables(db, {table: list(before.glob(f"{table}.parquet")) for table in ("facts", "doubtful")})
        return measure(db)["p25"], now


def causes(before: Info, after: Info) -> list[str]:
    """The inputs, settings and versions in which two summaries differ."""
    return [*changed_inputs(before, after), *changed_values(before, after, "settings", "versions")]


def changed_inputs(before: Info, after: Info) -> Iterator[str]:
    """A file that was only moved is no change."""
    for role in before["inputs"] | after["inputs"]:
        was, now = ({each["sha256"]: each["path"] for each in run["inputs"].get(role, ())} for run in (before, after))
        gone = [path for digest, path in was.items() if digest not in now]
        new = [path for digest, path in now.items() if digest not in was]
        for path in dict.fromkeys(gone + new):
            fate = "was added" if path not in gone else "changed" if path in new else "was removed"
            yield f"{role}: {path or 'a DataFrame'} {fate}"


def changed_values(before: Info, after: Info, *sections: str) -> Iterator[str]:
    for section in sections:
        was, now = before.get(section, {}), after.get(section, {})
        for name in was | now:
            if was.get(name) != now.get(name):
                yield f"{section}: {name} was {was.get(name, 'absent')}, is {now.get(name, 'absent')}"
