"""The methods, by name. Nothing else tests a method's name."""

from efire.decide.method import Method
from efire.decide.plus import Plus
from efire.decide.weights import likelihoods, weigh, weigh_as_chen, weigh_plainly
from efire.engine.runner import Runner
from efire.read.sources import Given
from efire.settings import Settings


class Likelihood(Method):
    """The paper's Eq. 6."""

    def weigh(self, run: Runner, given: Given) -> None:
        run.sharded(likelihoods.on())
        run(weigh)


class Chen(Method):
    caveat = "Its weight is a reconstruction of that of Chen et al. (2014)."

    def weigh(self, run: Runner, given: Given) -> None:
        run(weigh_as_chen)


class Baseline(Method):
    """Pools each triple's scores, and applies no constraint."""

    constrained = False
    last_stage = "baseline"

    def weigh(self, run: Runner, given: Given) -> None:
        run(weigh_plainly, run.settings.method)


BASELINES = ("max", "sum", "noisy-or")
METHODS: dict[str, Method] = {
    "efire-plus": Plus(),
    "efire": Likelihood(easy=True),
    "efire-1s": Chen(easy=True),
    "efire-2s": Likelihood(),
    "chen": Chen(),
    **dict.fromkeys(BASELINES, Baseline()),
}


def method_of(settings: Settings) -> Method:
    return METHODS[settings.method]
