"""A run or an audit, copied into tables that answer a page quickly."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from efire.engine.database import Database, identifier, literal
from efire.engine.steps import Info
from efire.explain.decisions import as_json, gather, records
from efire.explain.rows import list_triples, short_columns
from efire.names.words import LETTERS
from efire.runs.folder import open_run, read_summary
from efire.runs.review import pick_facts

MENTIONS_SHOWN, LONGEST_SENTENCE = 5, 1000
QUESTIONS, CHOICES = 300, 1000


class NotFoundError(LookupError):
    """The run has no such thing."""


class Index:
    def __init__(self, run: Path, scratch: Path) -> None:
        self.run, self.summary = run, read_summary(run)
        self.is_audit = self.summary.get("kind") == "audit"
        self._db, self._lock = open_run(run), threading.Lock()
        self._db.execute(f"SET temp_directory = {literal(scratch / uuid4().hex)}")
        self._build(self._db, self.summary["settings"])
        self.columns = short_columns(self._db, "entries")
        self.choices = self._choices(self._db)

    def _build(self, db: Database, settings: Info) -> None:
        if self.is_audit:
            db.view("audited", self.run / "audit.parquet")
            db.view("duplicates", self.run / "duplicates.parquet")
            db.run("workbench/audit_rows", most=QUESTIONS)
            db.run("explain/forbidden")
        else:
            list_triples(db, most=2**40)
        db.run("workbench/entries", letters=[letter + typed for letter, typed in LETTERS.items()])
        db.run("workbench/origins", floor=settings["candidate_floor"])
        db.run("explain/best_mentions", most=MENTIONS_SHOWN, longest=LONGEST_SENTENCE, alpha=settings["alpha"])
        db.run("read/cell_macros")
        db.run("workbench/all_mentions", normalize=settings["normalize"])
        db.run("workbench/rules", epsilon=settings["epsilon"])
        if self.is_audit:
            db.execute("CREATE VIEW telling AS FROM suspects")
        else:
            pick_facts(db, QUESTIONS)
            db.execute("CREATE VIEW telling AS SELECT n, place FROM picks JOIN entries ON candidate = id")
        db.run("workbench/questions", most=QUESTIONS)
        for view in db.values("SELECT view_name FROM duckdb_views() WHERE NOT internal"):
            db.execute(f"DROP VIEW {identifier(view)}")

    @staticmethod
    def _choices(db: Database) -> Info:
        """What the filters offer, the commonest first."""

        def commonest(column: str, table: str) -> list[str]:
            grouped = f"FROM {table} WHERE {column} IS NOT NULL GROUP BY ALL"
            return db.values(f"SELECT {column}, count(*) {grouped} ORDER BY 2 DESC, 1 LIMIT {CHOICES}")

        return {
            "relations": sorted(commonest("relation", "entries")),
            "sources": sorted(commonest("source", "origins")),
            "reasons": commonest("phrase", "entries"),
            "documents": bool(db.rows("FROM origins WHERE document IS NOT NULL LIMIT 1")),
            "rules": db.rows(f"SELECT rule::TEXT, kind, relation, other FROM rules WHERE rejected > 0 LIMIT {CHOICES}"),
            "counts": dict(db.rows("SELECT n % 3, count(*) FROM entries GROUP BY ALL")),
        }

    @contextmanager
    def asking(self) -> Iterator[Database]:
        """One question at a time. The tables that it makes are gone afterwards."""
        with self._lock:
            self._db.execute("BEGIN")
            try:
                yield self._db
            finally:
                self._db.execute("ROLLBACK")

    def rows(self, db: Database, numbers: Sequence[int], mentions: int = 0) -> list[Info]:
        """The short rows with these `n`, in that order, each with up to so many of its best mentions."""
        if not numbers:
            return []
        among = f"n IN ({', '.join(str(int(n)) for n in numbers)})"
        cells = ", ".join(f"{expression} AS {identifier(name)}" for name, expression in self.columns.items())
        found = {row["n"]: row for row in records(db, f"(SELECT {cells} FROM entries WHERE {among})")}
        if mentions:
            for row in found.values():
                row["best_mentions"] = []
            for mention in records(db, f"(FROM all_mentions WHERE {among} ORDER BY rowid)"):
                if len(best := found[mention.pop("n")]["best_mentions"]) < mentions:
                    best.append(mention)
        return [found[n] for n in numbers]

    def other_names(self, db: Database, *entities: str) -> list[str]:
        """The names that were merged into these, by which a sentence may call them."""
        merged = "FROM pairs_of_names WHERE merged AND kind = 'entity' AND other IN (SELECT unnest(?::TEXT[]))"
        return db.values(f"SELECT name {merged} ORDER BY confidence DESC, name LIMIT 200", list(entities))

    def decision(self, subject: str, relation: str, object: str) -> Info:
        """One triple's short row and, as JSON text, all that explains it."""
        with self.asking() as db:
            found = db.rows(
                """SELECT n, subject_id, object_id, candidate, rule IS NOT NULL,
                    (SELECT key FROM all_relations WHERE name = $2)
                FROM entries WHERE subject = $1 AND relation = $2 AND object = $3""",
                *(subject, relation, object),
            )
            if not found:
                raise NotFoundError(f"This run has no candidate ({subject}, {relation}, {object}).")
            parameters = ("n", "subject", "object", "candidate", "contested", "relation")
            answer: Info = {"row": self.rows(db, [found[0][0]])[0], "names": self.other_names(db, subject, object)}
            if not self.is_audit:
                db.run("workbench/desk", **dict(zip(parameters, found[0], strict=True)))
                tables = gather(db, self.summary["settings"]["alpha"], 0, 0)
                answer["decisions"] = as_json(db, [*tables, "best_mentions"])
            return answer
