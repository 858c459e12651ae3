"""Decisions in plain words. The terminal and the report fill in the phrases that decisions.sql picks."""

from collections.abc import Mapping
from typing import Any

from efire.evidence.support import REASONS
from efire.evidence.terms import DOUBTS, MEANINGS

# A row of a table, by column.
Row = Mapping[str, Any]

RULES = {
    "S-unique": "a subject has one {0}",
    "O-unique": "an object of {0} has one subject",
    "S-S": "nothing is the subject of both {0} and {1}",
    "O-O": "nothing is the object of both {0} and {1}",
    "S-O": "nothing is both a subject of {0} and an object of {1}",
    "S=S": "a subject has one and the same object in {0} and in {1}",
    "O=O": "an object has one and the same subject in {0} and in {1}",
    "S=O": "what a subject has as its {0} is its one subject in {1}",
    "S-type": "no {1} is a subject of {0}",
    "O-type": "no {1} is an object of {0}",
}
RIVAL, REVERSE = "({rival_subject}, {rival_relation}, {rival_object})", "({object}, {relation}, {subject})"
PHRASES = {reason: f"Set aside: {meaning}." for reason, meaning in REASONS.items()} | {
    "pinned": "Pinned: your labels mark it right.",
    "easy": "An easy decision: enough confident mentions agree on it, and no fact accepted before it conflicts.",
    "ilp": "Kept: it is part of the best supported set of facts that can stand together.",
    "baseline": "Kept by a plain baseline, which applies no constraint.",
    "doubtful": "It breaks no constraint, but is not believed: {note}.",
    "evidence": "Doubtful, and among the facts because of --keep-doubtful or --min-precision.",
    "doubtful loser": "It is doubtful, so it yields to anything likelier.",
    "contradicts-kb": f"The KB has {RIVAL}, and you declared that {{rule}}.",
    "implied": "Implied by another fact, under a rule mined from the KB.",
    "conflict": f"Lost to {RIVAL}: {{rule}}.",
    "self-conflict": "It conflicts with itself: {rule}.",
    "vetoed": "Vetoed: your labels mark it wrong.",
    "pooled": f"It is another spelling of {RIVAL}, which took its evidence.",
    "audited": "{note}",
    "note": "Note: {note}",
    "overruling": "It breaks a constraint learnt from the KB, and is kept because its own evidence outweighs that.",
    "more rules": "It breaks more than one constraint, so lifting one may not free it.",
    "score of RC": "Its score is 1 + RC / (1 + RC). A mention that ranks it first adds to RC: the surer, the more.",
    "score of weight": "Its score is weight / (1 + weight).",
    "score of log-odds": "Its score is weight / (1 + weight), and its weight is ln(1 + exp(log-odds)).",
    "pinned rival": "Your labels pin its rival.",
    "easy rival": "Its rival was an easy decision, with a redundancy of {rival_redundancy:.3f} against "
    "{redundancy_score:.3f}.",
    "easy tie": "It was a tie: both have a redundancy of {redundancy_score:.3f}, and the order of their names decided.",
    "outweighed": "The optimiser chose its rival, which weighs {rival_weight:.3f} against {weight:.3f}.",
    "outweighed by several": "It weighs {weight:.3f}, and the optimiser chose the facts that it conflicts with.",
    "tie": "It was a tie: both weigh {weight:.3f}, and a hash of their names decided.",
    "implied loser": "No mention states it, so it yields to any fact that was kept before it.",
    "more rivals": "It conflicts with more kept facts than are shown.",
    "reverse kept": f"The reversed triple {REVERSE} was kept, at rank {{reverse_rank:,}}.",
    "reverse legal": f"The reversed triple {REVERSE} would have been legal.",
}
# What to tell the user, the header of the CSV file that the lines go in, and each line's last cell.
REMEDIES = {
    "pin": (
        "To keep it, save these lines and run efire again DIR --labels FILE",
        "subject,relation,object,correct",
        "yes",
    ),
    "veto": (
        "To reject it, save these lines and run efire again DIR --labels FILE",
        "subject,relation,object,correct",
        "no",
    ),
    "allow": (
        "To lift the first constraint, save these lines and run efire again DIR --constraints FILE",
        "kind,relation,other,action",
        "allow",
    ),
}
# For figures and terms. One that is not listed goes by its own name.
LABELS = MEANINGS | {
    "redundancy_score": "redundancy (RC)",
    "votes": "votes by source",
    "log_odds": "log-odds",
    "subject_likelihood": "how well the subject fits the relation",
    "object_likelihood": "how well the object fits the relation",
    "pair_likelihood": "how likely the two are related at all",
    "score_sum": "the sum of its mentions' scores",
    "score_max": "its best mention's score",
    "pooled_score": "its mentions' scores, pooled",
}
VERDICTS = {
    "kept": ("Facts", "what efire believes"),
    "doubtful": ("Doubtful", "they break no constraint, but the evidence is against them"),
    "rejected": ("Rejected", "they lost a conflict, or were set aside"),
}
# A name for each phrase that gives a triple its verdict.
OUTCOMES = {
    "ilp": "best supported",
    "easy": "many mentions agree",
    "pinned": "marked right",
    "baseline": "not checked",
    "implied": "implied by another fact",
    "evidence": "kept in doubt",
    "doubtful": "weak evidence",
    "conflict": "lost a conflict",
    "self-conflict": "conflicts with itself",
    "contradicts-kb": "contradicts the KB",
    "vetoed": "marked wrong",
    "pooled": "another spelling of a fact",
    "placeholder": "not a real name",
    "unknown-relation": "relation not in the schema",
    "few-sources": "too few sources",
    "below-precision": "under the precision asked for",
    "audited": "audited",
}
GLOSSARY = {
    "Mention": "An extractor's reading of one sentence. The triples that mentions propose are candidates.",
    "Fact, doubtful, rejected": "A fact is believed. A doubtful candidate breaks no constraint, but the evidence is "
    "against it. A rejected one lost a conflict, or was set aside.",
    "Constraint": "A rule such as that a country has one capital. No two facts break one that you declared. One that "
    "was learnt from a knowledge base (KB) gives way to very strong evidence, and such facts are marked as exceptions.",
    "Support, strength": "How much of the KB a learnt constraint rests on, and a cautious estimate of the share that "
    "obeys it.",
    "S-unique, O-unique": "In files of constraints: a subject (S) has one object (O), or an object has one subject.",
    "S-S, O-O, S-O": "In files of constraints: nothing is the subject of both relations, the object of both, or the "
    "subject of the first and an object of the second.",
    "Log-odds": "The points for and against a candidate, added up. Above 0, it is likelier right than wrong.",
    "Weight": "A candidate's evidence as a positive number. The optimiser (ILP) keeps the conflict-free set with the "
    "most weight, so one candidate can lose to several lighter ones.",
    "Redundancy (RC)": "How often and how surely the extractor chose a candidate. A certain mention adds 1, an unsure "
    "one nearly 0.",
    "Score": "A fact's score orders the facts, and is not a probability. A mention's score is the extractor's own.",
    "Gold": "Facts known to be true, given only to measure the result. A fact that the gold lacks counts as wrong.",
}
# All that a page's script needs to put decisions in words.
VOCABULARY = {
    "rules": RULES,
    "phrases": PHRASES,
    "labels": LABELS,
    "doubts": DOUBTS,
    "remedies": REMEDIES,
    "verdicts": VERDICTS,
    "outcomes": OUTCOMES,
    "glossary": GLOSSARY,
}


def triple(row: Row) -> str:
    return f"({row['subject']}, {row['relation']}, {row['object']})"


def label(name: str) -> str:
    return LABELS.get(name) or name.replace("_", " ")


def reason(row: Row) -> str:
    """One sentence on why a row of `rejected` lost."""
    rule = row["constraint"] and RULES[row["constraint"]].format(row["constraint_relation"], row["constraint_other"])
    return PHRASES[row["reason"]].format_map({**row, "rule": rule})


def worded(rule: Row) -> dict[str, Any]:
    """A row of `forbidden`, with what it says in `words` and where it came from in `source`."""
    if rule["origin"] == "learnt":
        unit = "facts" if rule["kind"].endswith("unique") else "entities"
        source = "learnt from the KB"
        source += f", support {rule['support']:,} {unit}" if rule["support"] else ""
        source += f", strength {rule['strength']:.2f}" if rule["strength"] else ""
    else:
        source = f"declared in {rule['file'] or 'your schema'}" + (f", row {rule['row']:,}" if rule["row"] else "")
    return {**rule, "words": RULES[rule["kind"]].format(rule["relation"], rule["other"]), "source": source}


def why_unlisted(best_score: float, floor: float, top_k: int, prefers: str | None) -> str:
    """Why a triple that mentions score never became a candidate. `prefers` is its best mention's own reading."""
    if best_score < floor:
        cause = f"Its best score, {best_score:.6g}, is below the floor of {floor:g} (--candidate-floor)."
    else:
        cause = f"It scores up to {best_score:.6g}, but is outside the top {top_k} of its mentions (--top-k)."
    if prefers == "NA":
        return f"{cause} Its best mention reads the sentence as NA: no relation."
    return f"{cause} Its best mention prefers {prefers}." if prefers else cause
