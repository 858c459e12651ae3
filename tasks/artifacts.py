"""What the Prefect UI shows of a run. Users' text is escaped, and goes only into tables."""

import base64
import re
import shlex
import string
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from uuid import UUID

import httpx
from prefect import task
from prefect.artifacts import (
    create_markdown_artifact,
    create_progress_artifact,
    update_progress_artifact,
)
from prefect.cache_policies import NO_CACHE
from prefect.settings import get_current_settings

from efire.engine.database import Database
from efire.engine.progress import Report
from efire.engine.steps import Info
from efire.engine.terminal import printable
from efire.explain.wording import RULES
from efire.runs.diff import best_changes, causes, comparing, headline, tally
from efire.runs.evaluate import METRICS
from efire.runs.folder import open_run, read_summary
from efire.runs.publish import Outcome

ROWS_SHOWN, CAUSES_SHOWN = 10, 50
# A longer word is broken, so that its table fits the page.
WORD = 40
PROGRESS_SECONDS = 2.0


def has_ui() -> bool:
    """The embedded server has none, so artifacts would be made for nobody."""
    return get_current_settings().server.ui.enabled


def show_run(outcome: Outcome) -> None:
    if has_ui():
        # As a state, so that a fault in showing the result does not fail the run.
        _show_run(outcome, return_state=True)


@task(name="Artifacts", task_run_name="Artifacts", cache_policy=NO_CACHE, persist_result=False)
def _show_run(outcome: Outcome) -> None:
    """Show the funnel, the P-R curve, the busiest constraints and what changed."""
    folder, summary = outcome.run, read_summary(outcome.run)
    # Under keys of their own, since a key stands for the latest artifact that has it.
    board = Board("trial" if outcome.is_trial else "refused" if outcome.is_refused else "")
    board.table("funnel", "From mentions to facts", ("stage", "count"), _funnel(summary))
    with open_run(folder) as db:
        db.run("report/busiest_constraints", top=2**31)
        rules = db.rows("FROM busiest_constraints")
    rows = [(_rule(*rule), rejected) for *rule, rejected in rules[:ROWS_SHOWN]]
    cut = f": the first {len(rows)} of {len(rules):,}" * (len(rows) < len(rules))
    board.table("constraints", f"The constraints that rejected most{cut}", ("constraint", "rejected"), rows)
    if "metrics" in summary:
        _show_curve(board, folder, summary["metrics"])
    if outcome.previous:
        _show_changes(board, outcome.previous, folder)
        differences = causes(read_summary(outcome.previous), summary)
        cut = f": the first {CAUSES_SHOWN} of {len(differences):,}" * (len(differences) > CAUSES_SHOWN)
        title = f"Inputs, settings and versions since the last run{cut}"
        board.table("causes", title, ("difference",), zip(differences[:CAUSES_SHOWN]))


@task(name="Artifacts", task_run_name="Artifacts", persist_result=False)
def show_scores(runs: list[Path], cards: list[Info]) -> None:
    """Show each run's metrics, and how its p25 differs from that of the first."""
    rows: list[tuple[object, ...]] = []
    for run, card in zip(runs, cards, strict=True):
        drift = "{value:+.4f} [{low:+.4f}, {high:+.4f}]".format_map(card["difference"]["p25"]) if rows else ""
        rows.append((run.name, card["facts"], *(f"{card[name]:.4f}" for name in METRICS), drift))
    header = ("run", "facts", *METRICS, "p25 less the latest (95% interval)")
    Board().table("evaluation", f"Runs against today's gold. {cards[0]['protocol']}", header, rows)


@dataclass(frozen=True)
class Board:
    """Where a run's artifacts go. One that was not published has a `mark`."""

    mark: str = ""

    def markdown(self, key: str, title: str, text: str) -> None:
        marked = f"{self.mark.capitalize()}, not published. " * bool(self.mark)
        create_markdown_artifact(text, "-".join(filter(None, ("efire", self.mark, key))), marked + title)

    def table(self, key: str, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.markdown(key, title, markdown_table(header, rows))


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Its cells wrap, while those of a table artifact do not."""
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in rows]
    return "\n".join([f"| {' | '.join(header)} |", "|---" * len(header) + "|", *lines]) if lines else "None."


def _cell(value: object) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    words = str(value).split(" ")
    return " ".join(_inert(word[start : start + WORD]) for word in words for start in range(0, len(word), WORD))


def _inert(text: str) -> str:
    """Escaping does not stop an address from becoming a link, but a word joiner in it does."""
    text = re.sub(r"(?i)(?<=www)(?=\.)|(?=://|@)", "\u2060", printable(text).replace("\n", " "))
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", text)


def _rule(kind: str, relation: str, other: str) -> str:
    return f"{RULES[kind].format(relation, other)} ({kind})" if kind in RULES else f"{kind} {relation} {other}"


def _funnel(summary: Info) -> list[tuple[str, int]]:
    rows = [("mentions", summary["mentions"]), ("candidates", summary["candidates"])]
    rows += [(f"rejected: {reason}", count) for reason, count in summary["reasons"].items()]
    rows += [("doubtful", summary.get("doubtful")), ("facts decided as easy", summary.get("easy_facts"))]
    return [row for row in rows if row[1]] + [("facts", summary["facts"])]


def _show_changes(board: Board, before: Path, after: Path) -> None:
    sections = []
    with comparing(before, after) as db:
        title = f"Since the last run: {headline(db)}"
        for kind, count in tally(db).items():
            if changes := best_changes(db, kind, ROWS_SHOWN):
                rows = [(f"({', '.join(triple)})", rank, _why(db, kind, triple, why)) for *triple, rank, why in changes]
                shown = f"the best {len(rows)} of {count:,}" if len(rows) < count else f"{count:,}"
                sections += [f"### {kind.capitalize()}: {shown}", markdown_table(("fact", "rank", "why"), rows)]
    if sections:
        command = shlex.join(["efire", "diff", str(before), str(after), "--out", "changes.csv"])
        sections.append(f"To list them all: {_inert(command)}")
    board.markdown("changes", title, "\n\n".join(sections) or "None.")


def _why(db: Database, kind: str, triple: Sequence[str], why: str) -> str:
    """With its constraint in words."""
    rejected = "rejected_before" if kind == "gained" else "rejected_after"
    rules = db.rows(
        f'SELECT "constraint", constraint_relation, constraint_other FROM {rejected} '
        'WHERE subject = ? AND relation = ? AND object = ? AND "constraint" IS NOT NULL',
        *triple,
    )
    for rule in rules:
        why = f": {_rule(*rule)}".join(why.rsplit(f" by {rule[0]}", 1))
    return why


def _show_curve(board: Board, folder: Path, metrics: dict[str, float]) -> None:
    # In Markdown, since the page of an image artifact prints its whole address.
    picture = base64.b64encode((folder / "tables" / "curves.svg").read_bytes()).decode()
    scores = ", ".join(f"{name} {value:.4f}" for name, value in metrics.items())
    markdown = f"![Precision against recall](data:image/svg+xml;base64,{picture})"
    board.markdown("precision-recall", f"Precision against recall: {scores}", markdown)


@contextmanager
def progress_artifact(title: str) -> Iterator[Report]:
    """Appears once a step has lasted a while. It is sent from a thread, so that the step never waits for the server."""
    percent, ended = 0.0, threading.Event()

    def report(share: float) -> None:
        nonlocal percent
        percent = 100 * share

    def send() -> None:
        if ended.wait(PROGRESS_SECONDS):
            return
        with suppress(httpx.HTTPError):
            artifact = cast(UUID, create_progress_artifact(percent, description=title))
            while not ended.wait(PROGRESS_SECONDS):
                update_progress_artifact(artifact, percent)
            update_progress_artifact(artifact, percent)

    if has_ui():
        threading.Thread(target=copy_context().run, args=(send,)).start()
    try:
        yield report
    finally:
        ended.set()
