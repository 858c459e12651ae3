"""Score ranked facts against gold ones."""

from efire.database import Database
from efire.errors import InputError
from efire.read.naming import keyed
from efire.steps import Info, Output, Work


def evaluate(work: Work, naming: Output, ranked: Output, gold: Output, labels: list[Output]) -> Info:
    """Write the P-R `curve`."""
    metrics = measure(work.db)
    work.save("curve")
    return {"metrics": metrics}


def measure(db: Database) -> dict[str, float]:
    """The metrics of the table `facts` against `gold`, without the pairs in `labels`. Leaves the table `curve`."""
    db.run("labels_or_none")
    db.execute(f"CREATE OR REPLACE VIEW keyed_facts AS FROM {keyed(db, 'facts')}")
    db.run("evaluate")
    if not db.value("SELECT count(*) FROM scored_gold"):
        raise InputError("The gold set has no fact to score against, NA and labelled pairs aside. Give it some.")
    return dict(zip(("p25", "ap", "max_f1"), db.rows("FROM metrics")[0], strict=True))
