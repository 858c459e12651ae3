"""The order of the steps of efire-plus."""

from efire.errors import InputError
from efire.ilp import solve_ilp
from efire.plus.calibrate import ENOUGH_LABELS, fit_model
from efire.plus.context import put_in_context
from efire.plus.evidence import gather_evidence
from efire.plus.finish import finish, list_chosen
from efire.plus.model import read_model
from efire.plus.weigh import weigh_evidence
from efire.prepared import Prepared
from efire.steps import Output, Runner


def choose(run: Runner, prepared: Prepared) -> tuple[Output, Output, list[Output]]:
    """The steps that hold `candidates` and `chosen`, and any others whose files the run folder keeps."""
    naming, names, constraints, decided = prepared.naming, prepared.names, prepared.constraints, prepared.decided
    models = run.each(read_model, [(source,) for source in prepared.given["model"]])
    gathered = run(
        gather_evidence, naming, prepared.files, names, constraints, prepared.kb, prepared.sums, decided, prepared.lists
    )
    described = run(put_in_context, naming, names, constraints, decided, gathered)
    if not models and run.settings.calibrate and (prepared.labels or prepared.kb):
        fitted = run(fit_model, names, decided, gathered, described)
        models = [fitted] if fitted.info["calibrated"] else []
    if run.settings.min_precision and not models:
        raise InputError(
            "--min-precision needs probabilities, and there is nothing to calibrate on. Run without it, fill in the "
            f"sheet from `efire review` and give that as --labels (at least {ENOUGH_LABELS[0]} candidates, some "
            "right and some wrong), or give an earlier --model."
        )

    weighed = run(weigh_evidence, names, constraints, decided, gathered, described, models)
    solved = run(solve_ilp, names, constraints, decided, weighed)
    if run.settings.min_precision or described.info["summary"]["mined_rules"]:
        weighed = run(finish, names, prepared.labels, constraints, decided, described, weighed, solved)
        solved = run(list_chosen, weighed)
    return weighed, solved, [gathered, described, *models]
