from itertools import product

import numpy as np
import pytest

from efire.extractors.maxent import MaxEnt
from efire.extractors.miml import MultiInstance
from efire.extractors.multir import MultiR, cover
from efire.extractors.registry import settings_for
from efire.extractors.universal import UniversalSchema
from efire.text.corpus import Argument, Mention
from tests.extractors.contract import Contract, PairContract


@pytest.mark.slow
class TestMultiR(PairContract):
    name = "multir"


@pytest.mark.slow
class TestMiml(Contract):
    name = "miml"


@pytest.mark.slow
class TestUniversalSchema(Contract):
    name = "universal-schema"


def said(subject, words, object_, relation=None):
    tokens = ["it", *words.split(), "that"]
    ends = Argument(subject, 0, 1), Argument(object_, len(tokens) - 1, len(tokens))
    return Mention(" ".join(tokens), tokens, *ends, relation)


def fitted(kind, mentions):
    return kind.fit(mentions, settings_for("maxent"), lambda share: None)


def pair_score(model, mentions, relation):
    return model.rank_pairs(mentions)[1][0, model.relations.index(relation)]


@pytest.mark.parametrize("seed", range(10))
def test_the_cover_is_the_best_labelling_that_gives_exactly_the_facts(seed):
    random = np.random.default_rng(seed)
    scores, wanted = random.normal(size=(4, 4)), {1, 2} if seed % 2 else {1, 2, 3}
    best = max(
        (labels for labels in product(range(4), repeat=4) if set(labels) - {0} == wanted),
        key=lambda labels: scores[range(4), labels].sum(),
    )
    assert tuple(cover(scores, np.zeros(4, int), np.isin([range(4)], list(wanted)))) == best


@pytest.mark.parametrize("kind", [MultiR, MultiInstance])
def test_a_sentence_that_merely_names_a_facts_pair_is_not_learnt_as_stating_it(kind):
    """Each pair of the KB is also said to have been visited, as are more pairs that the KB lacks."""
    mentions = [said(f"p{at}", words, f"c{at}", "born") for at in range(100) for words in ("was born in", "visited")]
    mentions += [said(f"q{at}", "visited", f"d{at}", "NA") for at in range(600)]
    unseen = [said("a", "was born in", "b"), said("a", "visited", "c")]
    model, plain = fitted(kind, mentions), fitted(MaxEnt, mentions)
    stated, named = getattr(model, "sentences", model).distributions(unseen)[:, model.relations.index("born")]
    assert stated > 0.9
    assert named < plain.distributions(unseen)[1, plain.relations.index("born")] / 2


@pytest.mark.parametrize("kind", [MultiInstance, UniversalSchema])
def test_a_pair_can_have_two_relations(kind):
    mentions = [said(f"a{at}", "is the capital of", f"b{at}", each) for at in range(60) for each in ("capital", "in")]
    mentions += [said(f"c{at}", "lies far from", f"d{at}", "NA") for at in range(60)]
    model, unseen = fitted(kind, mentions), [said("x", "is the capital of", "y")]
    assert min(pair_score(model, unseen, "capital"), pair_score(model, unseen, "in")) > 0.7


def test_universal_schema_infers_what_no_sentence_states_and_one_way_only():
    """Every capital is in its country. The pair that lacks this fact is only ever said to be `and`."""
    mentions = [said(f"a{at}", "and", f"b{at}", each) for at in range(60) for each in ("capital", "in")]
    mentions += [said(f"c{at}", "and", f"d{at}", "in") for at in range(200)]
    mentions += [said(f"e{at}", "and", f"f{at}", "NA") for at in range(1000)]
    model = fitted(UniversalSchema, [*mentions, said("Lima", "and", "Peru", "capital")])
    assert pair_score(model, [said("Lima", "and", "Peru")], "in") > 0.8
    assert pair_score(model, [said("Lima", "and", "Chad")], "in") < 0.3
    assert pair_score(model, [said("c0", "and", "d0")], "capital") < 0.3
