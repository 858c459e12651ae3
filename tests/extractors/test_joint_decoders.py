"""Each decoder, and the tagger's chances, against their definitions by brute force."""

from itertools import product

import numpy as np
import pytest

from efire.extractors.joint import decoders, table, tags
from efire.extractors.joint.chart import Chart, Labelling

SPANS = [(0, 1), (0, 2), (1, 2), (3, 4), (5, 7)]
JOINT = {
    "ilp": decoders.ilp,
    "belief-propagation": decoders.belief_propagation,
    "card-pyramid": decoders.card_pyramid,
    "table": lambda chart: table.search(chart, {}),
}


def chart_of(spans, entities, relations, fits):
    entities, count = np.c_[np.zeros(len(spans)), entities], len(spans)
    scores = np.full((count, count, len(fits) + 1), -np.inf)
    scores[..., 0] = 0
    for (left, right, label), score in relations.items():
        scores[left, right, label] = score
    allowed = np.zeros((len(fits) + 1, entities.shape[1], entities.shape[1]), bool)
    allowed[0] = True
    for label, types in enumerate(fits, 1):
        allowed[(label, *types)] = True
    return Chart(spans, entities, scores, allowed, np.zeros_like(entities[:, 1:]))


def random_chart(seed):
    random = np.random.default_rng(seed)
    cells = [(i, j, label) for i, j, label in product(range(5), range(5), (1, 2, 3)) if SPANS[i][1] <= SPANS[j][0]]
    relations = dict(zip(cells, random.normal(0, 2, len(cells)), strict=True))
    return chart_of(SPANS, random.normal(0, 2, (5, 2)), relations, [(1, 2), (2, 1), (1, 2)])


@pytest.mark.parametrize("seed", range(6))
def test_the_decoders_find_the_best_labelling(seed, monkeypatch):
    for module in (decoders, table):
        monkeypatch.setattr(module, "BEAM", 3**5)
    chart = random_chart(seed)
    every = [chart.completed(types) for types in product(range(3), repeat=5)]
    best = max(every, key=chart.score)
    for name in ("ilp", "card-pyramid", "table"):
        assert JOINT[name](chart) == best, name
    assert decoders.pipeline(chart).types == max(every, key=lambda each: chart.score(each._replace(links={}))).types
    assert chart.score(decoders.belief_propagation(chart)) > -np.inf


@pytest.mark.parametrize("seed", range(6))
def test_belief_propagation_is_exact_on_a_tree(seed):
    random = np.random.default_rng(seed)
    relations = {(left, left + 1, label): random.normal(1, 2) for left in (0, 1) for label in (1, 2)}
    chart = chart_of([(0, 1), (1, 2), (2, 3)], random.normal(size=(3, 2)), relations, [(1, 2), (2, 2)])
    marginals = np.zeros((3, 3))
    for *types, one, other in product(range(3), repeat=5):
        marginals[range(3), types] += np.exp(chart.score(Labelling(types, {(0, 1): one, (1, 2): other})))
    assert decoders.belief_propagation(chart).types == tuple(marginals.argmax(1))


@pytest.mark.parametrize("decode", JOINT.values(), ids=JOINT)
def test_john_married_paris(decode):
    """The survey's example: Paris looks like a place, but only people marry."""
    chart = chart_of([(0, 1), (2, 3)], np.log([[0.99, 0.01], [0.25, 0.75]]) + 5, {(0, 1, 1): 2.2}, [(1, 1)])
    assert decoders.pipeline(chart) == ((1, 2), {})
    assert decode(chart) == ((1, 1), {(0, 1): 1})


@pytest.mark.parametrize("decode", [decoders.pipeline, *JOINT.values()], ids=["pipeline", *JOINT])
def test_a_sentence_may_have_no_candidate(decode):
    assert decode(chart_of([], np.zeros((0, 2)), {}, [(1, 1)])) == ((), {})


def test_the_table_learns_what_no_pair_shows_alone():
    """A is in B and B in C. That A is in C looks unlikely, as it does when B is not in C."""
    spans, entities = [(0, 1), (1, 2), (2, 3)], np.full((3, 1), 9)
    chain, broken = (
        chart_of(spans, entities, {(0, 1, 1): 3, (1, 2, 1): b, (0, 2, 1): -0.5}, [(1, 1)]) for b in (3, -3)
    )
    truths = [Labelling((1, 1, 1), dict.fromkeys(links, 1)) for links in ([(0, 1), (1, 2), (0, 2)], [(0, 1)])]
    weights = table.learn([chain, broken] * 50, truths * 50)
    assert table.search(chain, {}) != truths[0]
    assert [table.search(chart, weights) for chart in (chain, broken)] == truths


def test_the_taggers_chances_and_gradient_sum_over_every_legal_tagging():
    logits = np.random.default_rng(0).normal(size=(4, 9))
    entities = [(start, end, kind) for start in range(4) for end in range(start + 1, 5) for kind in (0, 1)]

    def sets(start):
        yield ()
        yield from ((each, *rest) for each in entities if each[0] >= start for rest in sets(each[1]))

    odds = {chosen: np.exp(logits[range(4), tags.tags_of(4, chosen)].sum()) for chosen in sets(0)}
    found, total = tags.candidates(logits), sum(odds.values())
    assert len(found.spans) > 5
    for span, log_odds, chances in zip(*found, strict=True):
        for kind in (0, 1):
            assert chances[kind] == pytest.approx(sum(odds[each] for each in odds if (*span, kind) in each) / total)
            assert log_odds[kind] == pytest.approx(np.log(odds[((*span, kind),)] / odds[()]))
    expected = sum(value * np.eye(9)[tags.tags_of(4, chosen)] for chosen, value in odds.items()) / total
    # Beside a longer sentence, to which it is padded.
    errors = tags.gradient(np.zeros(10, int), np.r_[:4, :6])(np.arange(10), np.r_[logits, np.zeros((6, 9))])
    assert errors[:4] + np.eye(9)[0] == pytest.approx(expected)
