"""Two names of one thing are told of in the same words, even where they share no neighbour."""

import numpy as np

from efire.names.graph import Numbers
from efire.names.pairs import Lexicon, Pairs
from efire.names.sets import Sets, spans


def shared_topic(pairs: Pairs, lexicon: Lexicon, neighbours: Sets) -> Numbers:
    """From 0 to 1: how far the neighbours of each two names have the same words, the rarer the better."""
    # An id or a date is one word.
    texts = [
        core or text.replace(" ", "") for core, text in zip(lexicon.cores, lexicon.graph.entities.text, strict=True)
    ]
    ids: dict[str, int] = {}
    words = np.array([ids.setdefault(word, len(ids)) for text in texts for word in text.split()], int)
    lengths = np.array([len(text.split()) for text in texts], int)
    owner, neighbour = np.divmod(neighbours.keys, neighbours.width)
    held = spans((np.cumsum(lengths) - lengths)[neighbour], lengths[neighbour])
    topics = Sets(np.repeat(owner, lengths[neighbour]), words[held], len(lengths))

    weights = np.log((len(lengths) + 1) / np.maximum(topics.holders, 1)) ** 2
    totals = np.bincount(topics.keys // topics.width, weights[topics.keys % topics.width], len(lengths))
    one, other = lexicon.root[pairs.name], lexicon.root[pairs.other]
    pair, word = topics.shared(one, other)
    cosine = np.bincount(pair, weights[word], len(pairs)) / np.sqrt(totals[one] * totals[other] + 1e-9)
    return np.asarray(np.sqrt(cosine))
