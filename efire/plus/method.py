"""The order of the steps of efire-plus."""

from efire.ilp import solve_ilp
from efire.plus.context import put_in_context
from efire.plus.evidence import gather_evidence
from efire.plus.model import read_model
from efire.plus.weigh import weigh_evidence
from efire.prepared import Prepared
from efire.steps import Output, Runner


def choose(run: Runner, prepared: Prepared) -> tuple[Output, Output, list[Output]]:
    """The steps that hold `candidates` and `chosen`, and any others whose files the run folder keeps."""
    names, constraints, decided = prepared.names, prepared.constraints, prepared.decided
    gathered = run(
        gather_evidence, prepared.files, names, constraints, prepared.kb, prepared.sums, decided, prepared.lists
    )
    described = run(put_in_context, prepared.naming, names, constraints, decided, gathered)
    models = run.each(read_model, [(source,) for source in prepared.given["model"]])
    weighed = run(weigh_evidence, names, constraints, decided, gathered, described, models)
    solved = run(solve_ilp, names, constraints, decided, weighed)
    return weighed, solved, [gathered, described, *models]
