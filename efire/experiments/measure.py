"""The steps that take the paper's measurements."""

import time

import numpy as np

from efire.engine.database import Database
from efire.engine.source import Source
from efire.engine.steps import Info, Output, Work, step
from efire.extractors import extraction
from efire.extractors.steps import MODEL
from efire.read.keys import NAMING
from efire.report.curves import curve_points
from efire.runs.compare import compare
from efire.runs.evaluate import measure
from efire.text.corpus import NA, read_corpus

MAX_PAIRWISE_ROWS = 2_000_000
PAIRWISE_SECONDS = 60


@step(
    reads="facts rejected gold scores mentions repeats entities relations constraints",
    may_read=f"doubtful labels {NAMING}",
)
def corpus_statistics(work: Work) -> Info:
    """Table 2: how often pairs and entities recur, and how often a mention's three best relations are right."""
    db = work.db
    measure(db)
    for query in ("report/corpus", "explain/forbidden", "report/true_losses", "report/by_relation"):
        db.run(query)
    return {
        "mentions": db.value("SELECT coalesce(sum(mentions), 0) FROM pairs"),
        "recurrence": db.rows("FROM corpus"),
        "top_precision": db.values("FROM top_precision"),
    }


@step(reads="candidates relations constraints")
def paper_model(work: Work, solve: bool) -> Info:
    """Table 3: the size of the ILP as Eqs. 7 to 11 write it, with a row for each conflicting pair, and its time."""
    db = work.db
    db.run("experiments/paper_model")
    size: Info = {
        "variables": db.value("SELECT count(*) FROM variables"),
        "rows": db.value("FROM row_count"),
    }
    return size | (_solve_pairwise(db) if solve and 0 < size["rows"] <= MAX_PAIRWISE_ROWS else {})


@step(reads="facts gold", may_read=f"doubtful labels {NAMING}", writes="graded_facts scored_gold")
def score_ranking(work: Work) -> Info:
    """Figure 3: the metrics of the table `facts`, and its P-R curve thinned for drawing."""
    metrics = measure(work.db)
    work.save("graded_facts", "scored_gold")
    return metrics | {"curve": {axis: values.round(4).tolist() for axis, values in curve_points(work.db).items()}}


@step()
def compare_with_first(work: Work, scored: list[Output[Info]]) -> Info:
    """How far each later ranking is from the first, with a bootstrap interval."""
    cards = compare([each.path("graded_facts") for each in scored], scored[0].path("scored_gold"))
    return {"differences": [card["difference"] for card in cards[1:]]}


@step(reads=MODEL, writes="facts")
def rank_pairs(work: Work, corpus: Source) -> Info:
    """Write an attention model's own ranking as `facts`, and time that as its test."""
    started = time.perf_counter()
    extraction.rank_pairs(corpus.file, work.file(MODEL), work.folder / "facts.parquet")
    return {"seconds": time.perf_counter() - started}


@step(writes="facts")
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
