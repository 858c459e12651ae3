"""Decisions in plain words. The terminal and the report both say these sentences."""

import csv
import io
from collections.abc import Mapping
from typing import Any, NamedTuple

# A row of `facts` or `rejected`, by column.
Row = Mapping[str, Any]

RULES = {
    "S-unique": "a subject has one {0}",
    "O-unique": "an object of {0} has one subject",
    "S-S": "nothing is the subject of both {0} and {1}",
    "O-O": "nothing is the object of both {0} and {1}",
    "S-O": "nothing is both a subject of {0} and an object of {1}",
}
KEPT = {
    "pinned": "Pinned: your labels mark it right.",
    "easy": "An easy decision: enough confident mentions agree on it, and no fact accepted before it conflicts.",
    "ilp": "Chosen by the optimiser (the ILP), which seeks the conflict-free set of facts with the most weight.",
    "baseline": "Kept by a plain baseline, which applies no constraint.",
}
SCORES = {
    "easy": "Its score is 1 + RC / (1 + RC). Each mention that reads it first adds to RC, the more the surer it is.",
    "ilp": "Its score is weight / (1 + weight).",
    "baseline": "Its score is weight / (1 + weight).",
}
REJECTED = {
    "conflict": "Lost to {rival}: {rule}.",
    "self-conflict": "It conflicts with itself: {rule}.",
    "vetoed": "Vetoed: your labels mark it wrong.",
}
# What to tell the user, and the header of the CSV file that the lines go in.
REMEDIES = {
    "pin": ("To keep it, give this to --labels", "subject,relation,object,correct"),
    "veto": ("To reject it, give this to --labels", "subject,relation,object,correct"),
    "allow": ("To lift what it breaks, give this to --constraints", "kind,relation,other,action"),
}
# For figures and terms. One that is not listed goes by its own name.
LABELS = {
    "redundancy_score": "redundancy (RC)",
    "subject_likelihood": "how well the subject fits the relation",
    "object_likelihood": "how well the object fits the relation",
    "pair_likelihood": "how likely the two are related at all",
    "score_sum": "the sum of its mentions' scores",
    "score_max": "its best mention's score",
    "pooled_score": "its mentions' scores, pooled",
}


class Rule(NamedTuple):
    """A constraint, and where it came from."""

    kind: str
    relation: str
    other: str | None
    origin: str = "declared"
    support: int | None = None
    strength: float | None = None

    @property
    def words(self) -> str:
        return RULES[self.kind].format(self.relation, self.other)

    @property
    def source(self) -> str:
        if self.origin != "learnt":
            return "declared by you"
        unit = "facts" if self.kind.endswith("unique") else "entities"
        support = f", support {self.support:,} {unit}" if self.support else ""
        return f"learnt from the KB{support}" + (f", strength {self.strength:.2f}" if self.strength else "")


def triple(row: Row, prefix: str = "") -> str:
    return f"({row[prefix + 'subject']}, {row[prefix + 'relation']}, {row[prefix + 'object']})"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def label(name: str) -> str:
    return LABELS.get(name) or name.replace("_", " ")


def reason(row: Row) -> str:
    """One sentence on why a row of `rejected` lost, or a row of `facts` was kept."""
    if not row.get("reason"):
        return KEPT[row["stage"]]
    rule = row["constraint"] and Rule(row["constraint"], row["constraint_relation"], row["constraint_other"]).words
    return REJECTED[row["reason"]].format(rival=triple(row, "rival_"), rule=rule)


def why_unlisted(best_score: float, floor: float, top_k: int, prefers: str | None) -> str:
    """Why a triple that mentions score never became a candidate. `prefers` is its best mention's own reading."""
    if best_score < floor:
        cause = f"Its best score, {best_score:.3g}, is below the floor of {floor:g} (--candidate-floor)."
    else:
        cause = f"It scores up to {best_score:.3g}, but is outside the top {top_k} of every mention (--top-k)."
    if prefers == "NA":
        return f"{cause} Its best mention reads the sentence as NA: no relation."
    return f"{cause} Its best mention prefers {prefers}." if prefers else cause


def arithmetic(row: Row, rivals: list[Row]) -> str | None:
    """How a fact got its score, or how a conflict was decided as far as the `rivals`, best first, tell."""
    if not row["reason"]:
        return SCORES.get(row["stage"])
    if row["reason"] != "conflict" or not rivals:
        return None
    if row["stage"] == "pinned":
        return "Your labels pin its rival."
    if row["stage"] == "easy":
        theirs, ours = rivals[0]["redundancy_score"], row["redundancy_score"]
        if theirs == ours:
            return f"It was a tie: both have a redundancy score of {ours:.3f}, and the order of their names decided."
        return f"Its rival was an easy decision, with a redundancy score of {theirs:.3f} against {ours:.3f}."
    theirs, ours = rivals[0]["weight"], row["weight"]
    if theirs is None or ours is None:
        return None
    if len(rivals) > 1:
        return f"It weighs {ours:.3f}, and the optimiser gained more from the facts that it conflicts with."
    if abs(theirs - ours) < 1e-6:
        return f"It was a tie: both weigh {ours:.3f}, and a hash of their names decided."
    return f"The optimiser chose its rival, which weighs {theirs:.3f} against {ours:.3f}."


def reverse(row: Row, rank: int | None) -> str:
    """For a triple whose reverse was kept, at `rank`, or conflicts with no kept fact."""
    turned = f"The reversed triple ({row['object']}, {row['relation']}, {row['subject']})"
    return f"{turned} was kept, at rank {rank:,}." if rank else f"{turned} would have been legal."


def remedies(row: Row, rules: list[Rule]) -> dict[str, list[str]]:
    """The lines that overrule a decision, under keys of `REMEDIES`."""
    names = row["subject"], row["relation"], row["object"]
    if not row["reason"]:
        return {} if row["stage"] == "pinned" else {"veto": [_csv(*names, "no")]}
    if row["reason"] == "vetoed":
        return {}
    lines = {"allow": [_csv(*rule[:3], "allow") for rule in rules]} if rules else {}
    # A pin displaces a rival, but it cannot break a declared constraint with itself or with another pin.
    immovable = row["reason"] == "self-conflict" or row["stage"] == "pinned"
    if immovable and any(rule.origin != "learnt" for rule in rules):
        return lines
    return {"pin": [_csv(*names, "yes")], **lines}


def _csv(*cells: object) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().removesuffix("\r\n")
