"""Learn from a few marked facts, and choose those to mark next by co-testing (Sun and Grishman, 2012)."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from efire.errors import InputError
from efire.extractors.base import Found, Matrix
from efire.extractors.catalog.supervised import FeatureSettings
from efire.extractors.feature_space import SHARES, FeatureSpace
from efire.extractors.features import Features
from efire.extractors.instances import Instance, instances
from efire.extractors.lexicon import Lexicon
from efire.extractors.pairs import found_in
from efire.extractors.propagation import LabelPropagation, graph_sample, nearest
from efire.text.corpus import NA, Mention

# One view sees the two entities alone, and the other the words that join them.
ARGUMENTS = ("entity", "types", "wordnet")
# Most pairs in a text are unrelated. Until this many are marked so, others drawn at random stand in.
LEAST_UNRELATED = 40
LEAST_SCORE = 0.05
# Each question is chosen from among this many of the most contended.
SHORTLIST = 4

View = tuple[FeatureSpace, csr_array]


def learn_from_facts(
    mentions: Sequence[Mention], marked: Mapping[tuple[str, str, str], bool], spacy_model: str, count: int, seed: int
) -> tuple[list[Found], list[tuple[str, ...]]]:
    """The mentions found, and `count` questions: a triple, its sentence and its document."""
    labels = {(s, o): NA for (s, _, o), is_right in marked.items() if not is_right}
    labels |= {(s, o): relation for (s, relation, o), is_right in marked.items() if is_right}
    related = [each for each in mentions if labels.get(each.pair, NA) != NA]
    if not related:
        raise InputError("No sentence names both entities of a fact that is marked right. Spell them as the text does.")
    signatures = {(each.head.type, each.tail.type) for each in related}
    mentions = [each for each in mentions if (each.head.type, each.tail.type) in signatures]
    unmarked = sorted({each.pair for each in mentions} - labels.keys())
    wanted = min(LEAST_UNRELATED, 2 * len(related), len(unmarked) // 4) - list(labels.values()).count(NA)
    presumed = dict.fromkeys(random.Random(seed).sample(unmarked, max(wanted, 0)), NA)
    if not presumed and len({labels.get(each.pair) for each in mentions} - {None}) < 2:
        raise InputError("There is too little to learn from. Label a second relation or a wrong fact, or add text.")
    graph = graph_sample(
        [each._replace(relation=labels.get(each.pair) or presumed.get(each.pair)) for each in mentions], seed
    )

    model = LabelPropagation.fit(graph, FeatureSettings(spacy_model=spacy_model, seed=seed), lambda share: None)
    found = [
        found_in(
            mention, {name: score for name, score in zip(model.relations, row, strict=True) if score >= LEAST_SCORE}
        )
        for mention, row in zip(mentions, model.distributions(mentions).tolist(), strict=True)
        if any(score >= LEAST_SCORE for name, score in zip(model.relations, row, strict=True) if name != NA)
    ]
    views = two_views(list(instances(graph, spacy_model)), model.classifier.space.lexicon)
    likeliest = (model.labels * (np.array(model.relations) != NA)).argmax(1)
    questions: dict[tuple[str, str], tuple[str, ...]] = {}
    for row in worth_asking(graph, views, model.nodes, model.labels, count, seed):
        each = graph[row]
        triple = each.head.entity, model.relations[likeliest[row]], each.tail.entity
        questions.setdefault(each.pair, (*triple, each.quoted or each.sentence, each.document or ""))
    return found, list(questions.values())[:count]


def two_views(found: Sequence[Instance], lexicon: Lexicon) -> list[View]:
    spaces = (FeatureSpace.of(found, lexicon, kinds) for kinds in (ARGUMENTS, sorted(SHARES.keys() - ARGUMENTS)))
    return [(space, space.named_features(found)) for space in spaces]


def worth_asking(
    mentions: Sequence[Mention], views: Sequence[View], nodes: csr_array, scores: Matrix, count: int, seed: int
) -> list[int]:
    """The unlabelled rows: first those on which the views differ, and of those the ones that `scores` leave closest.

    The most contended are often oddities, or all alike. So the first `count` are those that stand for many others.
    """
    is_known = np.array([each.relation is not None for each in mentions])
    known = [each for each in mentions if each.relation is not None]
    one, other = (
        Features.fit_rows(known, space, rows[is_known], seed).row_distributions(rows).argmax(1) for space, rows in views
    )
    second, first = np.sort(np.pad(scores, ((0, 0), (1, 0))), 1)[:, -2:].clip(1e-12).T
    doubt = second / first
    order = np.lexsort((-doubt, one == other))
    order = order[~is_known[order]]
    chosen = order[representatives(nodes[order], nodes[is_known], doubt[order], count)]
    return list(dict.fromkeys([*chosen.tolist(), *order.tolist()]))


def representatives(rows: csr_array, known: csr_array, doubt: Matrix, count: int) -> list[int]:
    """Of the first rows, each time the one that brings the doubtful rows most nearer to one that is known or chosen."""
    if not rows.shape[0]:
        return []
    likeness = (rows[: SHORTLIST * count] @ rows.T).toarray()
    np.fill_diagonal(likeness, 0)
    gains = csr_array((likeness - np.cbrt(nearest(rows, known, 1).max(1).toarray().ravel())).clip(0))
    chosen: list[int] = []
    for _ in range(min(count, len(likeness))):
        worth = gains @ doubt
        worth[chosen] = -1
        chosen.append(int(worth.argmax()))
        gained = gains[chosen[-1:]].toarray()[0]
        gained[chosen[-1]] = 1
        gains.data = (gains.data - gained[gains.indices]).clip(0)
    return chosen
