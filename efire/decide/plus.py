"""efire-plus: weigh candidates by the sum of their evidence."""

from efire.decide.finish import finish
from efire.decide.log_odds import weigh_evidence
from efire.decide.method import Method
from efire.engine.runner import Runner
from efire.errors import InputError
from efire.evidence.calibration import ENOUGH_LABELS, fit_model
from efire.evidence.model import read_model
from efire.evidence.providers.rules import apply_rules
from efire.evidence.support import gather_support, number_kb
from efire.evidence.terms import gather_terms
from efire.read.sources import Given
from efire.settings import Settings


class Plus(Method):
    def admit(self, settings: Settings, has_model: bool) -> None:
        """It honours every setting."""

    def weigh(self, run: Runner, given: Given) -> None:
        run.each(read_model.on(source) for source in given["model"])
        run(number_kb)
        run(gather_support)
        gather_terms(run)
        if not given["model"] and run.settings.calibrate and (run.paths("labels") or run.paths("kb")):
            run(fit_model)
        if run.settings.min_precision and not run.paths("model.json"):
            raise InputError(
                "--min-precision needs probabilities, and there is nothing to calibrate on. Run without it, fill in "
                f"the sheet from `efire review` and give that as --labels (at least {ENOUGH_LABELS[0]} candidates, "
                "some right and some wrong), or give an earlier --model."
            )
        run(weigh_evidence)

    def finish(self, run: Runner) -> None:
        if run.settings.min_precision or any(report["mined_rules"] for report in run.reports(apply_rules)):
            run(finish)
