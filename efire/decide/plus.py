"""efire-plus: weigh candidates by the sum of their evidence."""

from efire.constraints.kb_conflicts import date_kb
from efire.constraints.periods import allow_succession
from efire.decide.finish import admit_doubtful, end_periods, imply, list_corrections
from efire.decide.log_odds import weigh_evidence
from efire.decide.method import Method, Reach
from efire.decide.whole import keep_whole
from efire.engine.runner import Runner
from efire.errors import InputError
from efire.evidence.calibration import ENOUGH_LABELS, fit_model
from efire.evidence.model import read_model
from efire.evidence.noise import CLEAN
from efire.evidence.providers.plausibility import judge_plausibility
from efire.evidence.providers.rules import apply_rules
from efire.evidence.support import gather_support, number_kb, seek_names
from efire.evidence.terms import gather_terms
from efire.read.sources import Given
from efire.settings import Settings

WEAK = Reach(floor=0.02, top_k=5)


class Plus(Method):
    merges = reads_citations = True

    def admit(self, settings: Settings, has_model: bool) -> None:
        """It honours every setting."""

    def reach(self, settings: Settings) -> Reach:
        """A floor or a top k of the user's own is kept to."""
        default = super().reach(Settings())
        return WEAK if settings.weak_mentions and super().reach(settings) == default else super().reach(settings)

    def decide_first(self, run: Runner) -> None:
        if run.paths("periods"):
            run(allow_succession)
        super().decide_first(run)

    def weigh(self, run: Runner, given: Given) -> None:
        run.each(read_model.on(source) for source in given["model"])
        if run.paths("kb_dates"):
            run(date_kb)
        run(number_kb)
        run.sharded(seek_names.on())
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
        run(weigh_evidence, max((report["implausible"] for report in run.reports(judge_plausibility)), default=0.0))

    def finish(self, run: Runner) -> None:
        [beliefs] = run.reports(weigh_evidence)
        # An extractor that errs also misses facts, but a clean graph comes back as it is.
        if beliefs["noise"] > CLEAN and any(report["mined_rules"] for report in run.reports(apply_rules)):
            run(imply, beliefs["cut"])
        run(admit_doubtful)
        run(keep_whole)
        if run.paths("periods"):
            run(end_periods)
        if run.paths("kb"):
            run(list_corrections)
