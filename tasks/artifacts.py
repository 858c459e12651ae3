"""What the Prefect UI shows of a run. Users' text goes only into tables, whose cells are not read as Markdown."""

import base64
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from pathlib import Path
from typing import cast
from uuid import UUID

import httpx
from prefect import task
from prefect.artifacts import (
    create_markdown_artifact,
    create_progress_artifact,
    create_table_artifact,
    update_progress_artifact,
)
from prefect.settings import get_current_settings

from efire.engine.progress import Report
from efire.engine.steps import Info
from efire.runs.diff import COLUMNS, KINDS, best_changes, causes, comparing, headline
from efire.runs.evaluate import METRICS
from efire.runs.folder import open_run, read_summary

ROWS_SHOWN = 10
PROGRESS_SECONDS = 2.0


def has_ui() -> bool:
    """The embedded server has none, so artifacts would be made for nobody."""
    return get_current_settings().server.ui.enabled


@task(name="show run", task_run_name="show run", persist_result=False)
def show_run(folder: Path, previous: Path | None) -> None:
    """Publish the funnel, the P-R curve, the busiest constraints and what changed."""
    summary = read_summary(folder)
    show_table("funnel", "From mentions to facts", ("stage", "count"), _funnel(summary))
    with open_run(folder) as db:
        db.run("report/busiest_constraints", top=ROWS_SHOWN)
        rows = db.rows("FROM busiest_constraints")
        show_table("constraints", "The constraints that rejected most", list(db.columns("busiest_constraints")), rows)
    if "metrics" in summary:
        _show_curve(folder, summary["metrics"])
    if previous:
        with comparing(previous, folder) as db:
            changes = [(kind, *row) for kind in KINDS for row in best_changes(db, kind, ROWS_SHOWN)]
            show_table("changes", f"Since the last run: {headline(db)}", ("change", *COLUMNS), changes)
        differences = [(cause,) for cause in causes(read_summary(previous), summary)]
        show_table("causes", "Inputs, settings and versions since the last run", ("difference",), differences)


@task(name="show scores", task_run_name="show scores", persist_result=False)
def show_scores(runs: list[Path], cards: list[Info]) -> None:
    """Publish each run's metrics, and how its p25 differs from that of the first."""
    rows: list[tuple[object, ...]] = []
    for run, card in zip(runs, cards, strict=True):
        drift = "{value:+.4f} [{low:+.4f}, {high:+.4f}]".format_map(card["difference"]["p25"]) if rows else ""
        rows.append((run.name, card["facts"], *(round(card[name], 4) for name in METRICS), drift))
    header = ("run", "facts", *METRICS, "p25 less the latest (95% interval)")
    show_table("evaluation", f"Runs against today's gold. {cards[0]['protocol']}", header, rows)


def show_table(key: str, description: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if table := [dict(zip(header, row, strict=True)) for row in rows]:
        create_table_artifact(table, f"efire-{key}", description)
    else:
        create_markdown_artifact("None.", f"efire-{key}", description)


def _funnel(summary: Info) -> list[tuple[str, int]]:
    return [
        ("mentions", summary["mentions"]),
        ("candidates", summary["candidates"]),
        *((f"rejected: {reason}", count) for reason, count in summary["reasons"].items()),
        ("easy facts", summary["easy_facts"]),
        ("all facts", summary["facts"]),
    ]


def _show_curve(folder: Path, metrics: dict[str, float]) -> None:
    # In Markdown, since the page of an image artifact prints its whole address.
    picture = base64.b64encode((folder / "tables" / "curves.svg").read_bytes()).decode()
    scores = ", ".join(f"{name} {value:.4f}" for name, value in metrics.items())
    markdown = f"![Precision against recall](data:image/svg+xml;base64,{picture})"
    create_markdown_artifact(markdown, "efire-precision-recall", f"Precision against recall: {scores}")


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
