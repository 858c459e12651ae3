"""Score finished runs and files of triples under one protocol, with bootstrap intervals on their differences."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from efire.engine.database import Database
from efire.engine.runner import Runner, log
from efire.engine.source import Source
from efire.engine.steps import Info, Work, step
from efire.errors import InputError
from efire.read.keys import NAMING, keyed
from efire.read.labels import read_labels
from efire.read.sources import Tables, sources
from efire.read.tables import refuse
from efire.read.triples import open_triples, read_gold
from efire.runs.evaluate import METRICS, curve_metrics, protocol, scorecard
from efire.runs.folder import open_run, read_summary
from efire.runs.spelling import respell_gold, spelling_notes
from efire.settings import Settings

RESAMPLES, BUCKETS = 1000, 4096


def compare(results: Sequence[Path], gold: Tables, labels: Tables = None) -> list[Info]:
    """A scorecard for each run folder or file. Each after the first has its `difference` from the first.

    The pairs in `labels`, and those that were labelled for any of the runs, are left out of all.
    """
    cards: list[Info] = []
    draws = []
    with tempfile.TemporaryDirectory(prefix="efire-") as scratch:
        run = Runner(Settings(), Path(scratch))
        run.each(read_gold.on(source) for source in sources(gold))
        if not (gold_parts := run.paths("gold")):
            raise InputError("No gold was given. Name a file or a DataFrame of true facts.")
        label_parts = [run(read_labels, sheets).path("labels")] if (sheets := sources(labels)) else []
        label_parts += [part for result in results for part in result.glob("tables/labels/*.parquet")]
        for result in results:
            db, ranked_by = _open(result, run)
            with db:
                for table, parts in (("gold", gold_parts), ("labels", label_parts)):
                    if parts:  # A run's aliases apply to these as they did to its mentions.
                        db.view(f"given_{table}", parts)
                        db.execute(f"CREATE OR REPLACE VIEW {table} AS FROM {keyed(db, f'given_{table}')}")
                if run.paths("gold_names"):
                    db.view("gold_names", run.paths("gold_names"))
                    _list_names(db)
                    respell_gold(db)
                cards.append({"ranked_by": ranked_by} | scorecard(db) | protocol(db))
                for note in spelling_notes(db, "ranking"):
                    log.warning("%s: %s", result, note)
                if len(results) > 1:
                    draws.append(_resample(db))
    for card, drawn in zip(cards[1:], draws[1:], strict=True):
        lows, highs = np.percentile(drawn - draws[0], [2.5, 97.5], axis=0).round(9).tolist()
        card["difference"] = {
            name: {"value": round(card[name] - cards[0][name], 9), "low": low, "high": high}
            for name, low, high in zip(METRICS, lows, highs, strict=True)
        }
    return cards


def _list_names(db: Database) -> None:
    """A file of triples has no tables of its names."""
    if "entities" not in db.stored:
        db.execute(
            """CREATE VIEW entities AS SELECT DISTINCT unnest([subject, object]) AS key FROM facts;
            CREATE VIEW relations AS SELECT DISTINCT relation AS key FROM facts"""
        )


def _open(result: Path, run: Runner) -> tuple[Database, str | None]:
    """A database with the result as `facts`, and the column that ranks them."""
    if result.is_dir():
        read_summary(result)
        return open_run(result), "rank"
    run = run.branch()
    ranked = run.each(read_ranked.on(source) for source in sources(result))
    return run.database(f"facts doubtful labels kb {NAMING}"), ranked[0].report


@step(writes="facts")
def read_ranked(work: Work, source: Source) -> str | None:
    """Read any file of triples as ranked facts. Return the column that ranks them."""
    present = open_triples(work.db, source, optional=["rank", "score"])
    ranked_by = next((column for column in ("rank", "score") if column in present), None)
    work.db.run("runs/ranked_file", ranked_by=ranked_by or "")
    refuse(work.db, source, "FROM order_faults")
    work.save("facts")
    return ranked_by


def _resample(db: Database) -> NDArray[np.float64]:
    """The metrics of each resample. Subjects are drawn with all their facts, and alike for every result."""
    db.run("runs/resampling", buckets=BUCKETS)
    step, bucket, facts, hits = db.arrays("FROM fact_counts").values()
    gold = np.bincount(db.arrays("FROM gold_buckets")["bucket"], minlength=BUCKETS)
    random = np.random.default_rng(0)
    drawn = np.empty((RESAMPLES, len(METRICS)))
    for row in drawn:
        times = random.poisson(size=BUCKETS)
        weight = times[bucket]
        facts_so_far, hits_so_far = (np.bincount(step, weight * counts).cumsum() for counts in (facts, hits))
        row[:] = curve_metrics(facts_so_far, hits_so_far, int(times @ gold) or 1)
    return drawn
