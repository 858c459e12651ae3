"""The steps that take the paper's measurements."""

import time

import numpy as np

from efire.compare import compare
from efire.database import Database
from efire.evaluate import measure
from efire.read.sources import Source
from efire.report.curves import curve_points
from efire.steps import Info, Output, Work
from efire.text import extract as extraction
from efire.text.corpus import NA, read_corpus
from efire.text.pipeline import MODEL

MAX_PAIRWISE_ROWS = 2_000_000
PAIRWISE_SECONDS = 60


def corpus_statistics(work: Work, outputs: list[Output]) -> Info:
    """Table 2: how often pairs and entities recur, and how often a mention's three best relations are right."""
    db = work.db
    measure(db)
    for query in ("corpus", "forbidden", "graded"):
        db.run(query)
    return {
        "mentions": db.value("SELECT coalesce(sum(mentions), 0) FROM pairs"),
        "recurrence": db.rows("FROM corpus"),
        "top_precision": db.values("FROM top_precision"),
    }


def paper_model(work: Work, outputs: list[Output], solve: bool) -> Info:
    """Table 3: the size of the ILP as Eqs. 7 to 11 write it, with a row for each conflicting pair, and its time."""
    db = work.db
    db.run("paper_model")
    size: Info = {
        "variables": db.value("SELECT count(*) FROM variables"),
        "rows": db.value("FROM row_count"),
    }
    return size | (_solve_pairwise(db) if solve and 0 < size["rows"] <= MAX_PAIRWISE_ROWS else {})


def score_ranking(work: Work, outputs: list[Output]) -> Info:
    """Figure 3: the metrics of the table `facts`, and its P-R curve thinned for drawing."""
    metrics = measure(work.db)
    work.save("judged", "scored_gold")
    return metrics | {"curve": {axis: values.round(4).tolist() for axis, values in curve_points(work.db).items()}}


def compare_with_first(work: Work, scored: list[Output]) -> Info:
    """How far each later ranking is from the first, with a bootstrap interval."""
    cards = compare([each.table("judged") for each in scored], scored[0].table("scored_gold"))
    return {"differences": [card["difference"] for card in cards[1:]]}


def rank_pairs(work: Work, corpus: Source, trained: Output) -> Info:
    """Write an attention model's own ranking as `facts`, and time that as its test."""
    started = time.perf_counter()
    extraction.rank_pairs(corpus.file, trained.folder / MODEL, work.folder / "facts.parquet")
    return {"seconds": time.perf_counter() - started}


def labelled_facts(work: Work, corpus: Source) -> None:
    """Write the triples that a corpus is labelled with, as `facts`."""
    import pyarrow as pa

    mentions = read_corpus(corpus.file, labelled=True)
    triples = sorted({(each.head.entity, each.relation, each.tail.entity) for each in mentions if each.relation != NA})
    columns = {name: [row[n] for row in triples] for n, name in enumerate(("subject", "relation", "object"))}
    work.db.connection.register("facts", pa.table(columns))
    work.save("facts")


def _solve_pairwise(db: Database) -> Info:
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    weight = db.arrays("SELECT weight FROM variables ORDER BY variable")["weight"]
    row, variable = db.arrays("FROM coefficients").values()
    at_most_one = LinearConstraint(csr_array((np.ones(len(row)), (row, variable)), (row.max() + 1, len(weight))), ub=1)
    started = time.perf_counter()
    limits = {"time_limit": PAIRWISE_SECONDS, "mip_rel_gap": 0}
    answer = milp(-weight, integrality=1, bounds=Bounds(0, 1), constraints=at_most_one, options=limits)
    proved = bool(answer.success)
    return {"seconds": time.perf_counter() - started, "proved": proved, "objective": -answer.fun if proved else None}
