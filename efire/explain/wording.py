"""Decisions in plain words. The terminal and the report fill in the phrases that decisions.sql picks."""

from collections.abc import Mapping
from typing import Any

from efire.evidence.support import REASONS
from efire.evidence.terms import MEANINGS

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
    "ilp": "Chosen by the optimiser (the ILP), which seeks the conflict-free set of facts with the most weight.",
    "baseline": "Kept by a plain baseline, which applies no constraint.",
    "doubtful": "It breaks no constraint, but is not believed: {note}.",
    "evidence": "Doubtful, and among the facts because of --keep-doubtful or --min-precision.",
    "doubtful loser": "It is doubtful, so it yields to anything likelier.",
    "contradicts-kb": f"The KB has {RIVAL}, and you declared that {{rule}}.",
    "implied": "Implied by another fact, under a rule mined from the KB.",
    "conflict": f"Lost to {RIVAL}: {{rule}}.",
    "self-conflict": "It conflicts with itself: {rule}.",
    "vetoed": "Vetoed: your labels mark it wrong.",
    "pooled": f"Pooled: it is another spelling of {RIVAL}, which took its evidence.",
    "note": "Note: {note}",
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
    "pin": ("To keep it, give these lines to --labels", "subject,relation,object,correct", "yes"),
    "veto": ("To reject it, give these lines to --labels", "subject,relation,object,correct", "no"),
    "allow": ("To lift what it breaks, give these lines to --constraints", "kind,relation,other,action", "allow"),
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
