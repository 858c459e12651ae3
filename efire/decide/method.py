"""What a method is: its stage 1, its weights and its finish."""

from typing import NamedTuple

from efire.decide.easy_first import easy_first, pins_only
from efire.engine.runner import Runner, log
from efire.errors import InputError
from efire.read.sources import Given
from efire.settings import Settings

# Settings that only a method with evidence terms can honour.
EVIDENCE_SETTINGS = ("min_precision", "min_sources", "closed_schema", "contains", "part_of")


class Reach(NamedTuple):
    """Which of a mention's scores can go towards a candidate."""

    floor: float
    top_k: int


class Method:
    """A method says how candidates are weighed. The rest has the defaults of the paper's."""

    # Whether the KB and the constraints are in force.
    constrained = True
    # Whether names that stand for one thing are merged.
    merges = False
    # Whether it weighs a mention by its source, document and sentence.
    reads_citations = False
    # What the result calls the stage that follows stage 1.
    last_stage = "ilp"
    # Said with every result.
    caveat = ""

    def __init__(self, easy: bool = False) -> None:
        self.easy = easy

    @property
    def first_stage(self) -> str:
        return "easy" if self.easy else "ilp"

    def admit(self, settings: Settings, has_model: bool) -> None:
        """Refuse a request that the method would ignore."""
        asked = [name for name in EVIDENCE_SETTINGS if getattr(settings, name) != Settings.model_fields[name].default]
        for name in asked + ["model"] * has_model:
            advice = ", calibrated on labels from `efire review`" if name == "min_precision" else ""
            raise InputError(f"--{name.replace('_', '-')} needs --method efire-plus{advice}, not {settings.method}.")

    def reach(self, settings: Settings) -> Reach:
        return Reach(settings.candidate_floor, settings.top_k)

    def decide_first(self, run: Runner) -> None:
        """Stage 1, which writes `triples`."""
        settings = run.settings
        if not self.easy and settings.epsilon != Settings.model_fields["epsilon"].default:
            log.warning(
                "--epsilon changes no fact under %s, which has no easy stage. Try --method efire.", settings.method
            )
        run(easy_first if self.easy else pins_only)

    def weigh(self, run: Runner, given: Given) -> None:
        """Write `candidates`."""
        raise NotImplementedError

    def finish(self, run: Runner) -> None:
        """Revise `candidates` and `chosen` after the ILP."""
