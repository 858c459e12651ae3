"""The order of the steps of efire-plus."""

from efire.ilp import solve_ilp
from efire.likelihoods import weigh_as_chen
from efire.prepared import Prepared
from efire.steps import Output, Runner


def choose(run: Runner, prepared: Prepared) -> tuple[Output, Output, list[Output]]:
    """The steps that hold `candidates` and `chosen`, and any others whose files the run folder keeps."""
    weighed = run(weigh_as_chen, prepared.names, prepared.decided, prepared.lists)
    return weighed, run(solve_ilp, prepared.names, prepared.constraints, prepared.decided, weighed), []
