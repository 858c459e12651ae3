"""The terms whose sum is a fact's log-odds, and the reasons for which efire-plus sets a candidate aside."""

from typing import NamedTuple


class Term(NamedTuple):
    """Each is measured so that more is better, which keeps every default weight positive.

    A weight is the median of those that benchmarks/plus.py finds with each family of data sets left out.
    """

    weight: float
    meaning: str


# What a triple's own mentions say of it.
OWN_TERMS = {
    "confidence": Term(0.35, "the best score that the extractor gave it"),
    "repeats": Term(1.0, "how often it was extracted; repeats within a document count for less"),
    "consistency": Term(0.5, "its mean score over all mentions of the pair"),
    "votes": Term(2.8, "the sources that give it, each weighted by how often it agrees with the others"),
    "response": Term(1.4, "how many unscored triples shared its response"),
    "grounding": Term(5.7, "whether its subject and object are in its sentence"),
    "self_loop": Term(1.0, "whether its subject is its object"),
}
# What other facts say of it.
CONTEXT_TERMS = {
    "rivals": Term(1.0, "its share of the evidence in slots that hold few values"),
    "clash": Term(1.4, "the share of its entities' other evidence that a constraint sets against it"),
    "kb_type": Term(1.0, "how well its entities' facts in the KB suit this relation"),
    "kb_clash": Term(2.0, "the share of its entities' facts in the KB that never go with this relation"),
    "kb_rival": Term(1.0, "whether the KB has another value in its unique slot"),
    "kb_relation": Term(0.5, "how much rarer its relation is in the KB than in the mentions"),
    "known": Term(0.7, "whether the KB already has it"),
    "hierarchy": Term(2.0, "whether its container is on one chain with the entity's other containers"),
    "rule": Term(1.0, "support from another fact on the pair, by a rule mined from the KB"),
    "one_way": Term(1.0, "whether the reverse fact is stronger, in a relation that holds one way only"),
}
TERMS = OWN_TERMS | CONTEXT_TERMS
INTERCEPT = -0.7

MEANINGS = {name: term.meaning for name, term in TERMS.items()} | {
    "base": "where every fact starts; after calibration, with what was learnt of its relation, sources and names",
    "implied": "the odds of its premise, discounted by the rule and because no mention states it",
}

REASONS = {
    "placeholder": "its subject or object is a null word, a type's name or the relation's own name",
    "unknown-relation": "the schema is closed and lacks its relation; --relation-aliases can map it to one",
    "few-sources": "fewer sources give it than --min-sources asks",
    "pooled": "it is another spelling of a value, and its evidence went to that fact",
    "below-precision": "keeping it would take the expected precision under --min-precision",
}
