"""Score published runs against the gold as it is now."""

from prefect import flow

from efire.job import Evaluation
from efire.runs.compare import compare
from efire.runs.publish import GateError, good_runs
from efire.tasks.artifacts import show_scores
from efire.tasks.orphans import in_turn
from efire.tasks.reporting import FLOW_OPTIONS, conclude, reported
from efire.tasks.runner import retried


@flow(name="efire-evaluate", **FLOW_OPTIONS)
@reported
def evaluate(evaluation: Evaluation) -> None:
    """Score the latest good runs against one gold, so that a slow drift shows."""
    with in_turn():
        runs = good_runs(evaluation.out)[: evaluation.runs]
        cards = retried(compare)(runs, evaluation.gold)
        show_scores(runs, cards)
    if (p25 := cards[0]["p25"]) < evaluation.min_p25:
        raise GateError(f"The p25 of {runs[0]} is {p25:.4f}, below {evaluation.min_p25:g}.")
    conclude(f"The p25 of {runs[0]} is {p25:.4f}. The artifact efire-evaluation has the runs before it.")
