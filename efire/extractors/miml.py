"""MIML-RE (Surdeanu et al., 2012): a classifier of sentences, and above it one for each relation that judges a pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, log_expit, logit

from efire.extractors import linear
from efire.extractors.bags import BagClassifier, Bags, SentenceModel
from efire.extractors.base import Parameters, Report
from efire.extractors.linear import Examples, Floats, Rows
from efire.text.corpus import Mention

FOLDS = 3
ROUNDS = 1
SURE = 0.999


@dataclass
class MultiInstance(BagClassifier):
    sentences: SentenceModel
    weights: Floats

    def __post_init__(self) -> None:
        self.relations = self.sentences.relations

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: Any, report: Report) -> Self:
        """Expectation maximisation. A sentence is relabelled by a classifier that has not seen its pair."""
        bags, seed = Bags(mentions), settings.seed
        sentences, examples = SentenceModel.untrained(bags)
        targets: Floats = np.eye(len(bags.relations), dtype=np.float32)[bags.labels]
        folds = bags.folds(FOLDS, seed)

        def learn(rows: Rows) -> Floats:
            def gradient(among: Rows, logits: Floats) -> Floats:
                return (linear.softmax(logits) - targets[rows[among]]) * bags.weights[rows[among], None]

            return linear.fit(examples.take(rows), len(bags.relations), gradient, seed=seed)

        for done in range(ROUNDS + 1):
            unseen = np.zeros_like(targets)
            for fold in range(FOLDS):
                held = np.flatnonzero(folds == fold)
                unseen[held] = linear.softmax(examples.take(held).logits(learn(np.flatnonzero(folds != fold))))
                report((done * FOLDS + fold + 1) / ((ROUNDS + 1) * FOLDS + 1))
            tally = Tally.of(bags, unseen)
            weights = tally.learn(bags, seed)
            if done < ROUNDS:
                targets = tally.relabel(bags, unseen, weights)
        sentences.adopt(learn(np.arange(len(mentions))))
        return cls(sentences, weights)

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        return cls(SentenceModel.restore(parameters), parameters.arrays["pair_weights"])

    def parameters(self) -> Parameters:
        arrays, names = self.sentences.parameters()
        return Parameters(arrays | {"pair_weights": self.weights}, names)

    def judge(self, bags: Bags) -> tuple[Floats, Floats]:
        stated = self.sentences.distributions(bags.mentions)
        tally = Tally.of(bags, stated)
        return expit(tally.own() + tally.company.logits(self.weights)), stated


class Tally(NamedTuple):
    """What the sentences of each pair say of each relation."""

    size: Floats
    total: Floats
    # The log of the chance that no sentence states it.
    silence: Floats
    # The labels of the pair and of its reverse, from which is learnt which go together.
    company: Examples

    @classmethod
    def of(cls, bags: Bags, stated: Floats) -> "Tally":
        best, members = bags.greatest(stated), bags.members
        best[:, 0] = 0
        company = Examples.measured_alone(np.c_[best, bags.reversal @ best])
        return cls(members.sum(1)[:, None], members @ stated, members @ _log_not(stated), company)

    def own(self) -> Floats:
        """The log-odds of a relation by its own labels: midway between "at least one" and "most"."""
        at_least_one, most = -np.expm1(self.silence), self.total / self.size
        return np.asarray((logit(at_least_one.clip(1e-6, SURE)) + logit(most.clip(1e-6, SURE))) / 2)

    def learn(self, bags: Bags, seed: int) -> Floats:
        own = self.own()
        return linear.fit(
            self.company, own.shape[1], lambda rows, logits: expit(own[rows] + logits) - bags.facts[rows], seed=seed
        )

    def relabel(self, bags: Bags, stated: Floats, weights: Floats) -> Floats:
        """Each sentence's own opinion, times how much likelier it makes its pair's facts by stating them."""
        bag, company = bags.bag, self.company.logits(weights)
        total, silence = self.total[bag] - stated, self.silence[bag] - _log_not(stated)
        without = Tally(self.size[bag], total, silence.clip(max=0), self.company)
        stating = without._replace(total=total + 1, silence=silence + np.log1p(-SURE))
        gain = log_expit(stating.own() + company[bag]) - log_expit(without.own() + company[bag])
        gain = np.where(bags.facts[bag], gain, -np.inf)
        gain[:, 0] = 0
        return linear.softmax(np.log(stated.clip(1e-9)) + gain)


def _log_not(chances: Floats) -> Floats:
    return np.asarray(np.log1p(-chances.clip(max=SURE)))
