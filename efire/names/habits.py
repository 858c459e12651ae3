"""How one input treats names, going by all its pairs at once.

A few pairs show no habit, so each share is counted as if there were some more that show none.
"""

from dataclasses import dataclass, field

import numpy as np

from efire.names.graph import Flags, Graph, Numbers
from efire.names.likeness import SHORTENINGS, Likeness, is_form
from efire.names.pairs import Pairs

# Where this share of the lookalikes that have a neighbour in common are linked, and so differ, trust falls to 1/e.
DENSE = 0.2
# So many short names that share neighbours with their long ones are no accident of a few families.
MANY = 25


@dataclass(frozen=True)
class Habits:
    cased: bool
    # For each likeness, the share of the input's pairs that the KB would have too, as different entities.
    kept_apart: Numbers
    # From 0 to 1, how much a neighbour in common says.
    trust: float = 1
    # For each likeness, from 0 to 1: how far such pairs share neighbours as often as two forms of one name do.
    trends: Numbers = field(default_factory=lambda: np.zeros(len(Likeness)))
    # Whether it has no capitals to mark a name's words, and shortens names as a matter of course.
    shortening: bool = False


def borne_out(signs: dict[str, Numbers]) -> Flags:
    return np.asarray((signs["neighbours"] > 0.15) & (signs["linked"] == 0) & (signs["one_slot"] == 0))


def habits_of(graph: Graph, pairs: Pairs, signs: dict[str, Numbers], forms_borne_out: float) -> Habits:
    shortened = np.isin(pairs.likeness, SHORTENINGS)
    sharing = shortened & (signs["shared"] > 0)
    trust = float(np.exp(-((signs["linked"][sharing].sum() / (sharing.sum() + 30) / DENSE) ** 2)))
    clear = shortened & (signs["crowd"] == 0) & (signs["common_noun"] == 0) & (signs["subjects"] > 0)
    clear |= graph.cased & (pairs.likeness == Likeness.SURNAME) & (signs["crowd"] < 1.5)
    trends = _counts(pairs, clear & borne_out(signs)) / (forms_borne_out * _counts(pairs, clear) + 10)
    # Input that shortens names in one way is likely to do so in others.
    trends = np.maximum(trends, 0.5 * min(trends.max(), 1) * ~is_form(np.arange(len(Likeness)))).clip(max=1)
    shortening = not graph.cased and (clear & borne_out(signs)).sum() >= MANY and trust * trends.max() > 0.7
    return Habits(graph.cased, kept_apart(graph, pairs), trust, trust * trends, bool(shortening))


def kept_apart(graph: Graph, pairs: Pairs) -> Numbers:
    known, used = (side & ~graph.entities.opaque for side in (graph.entities.known, graph.entities.mentions > 0))
    theirs, ours = (_counts(pairs, side[pairs.name] & side[pairs.other]) for side in (known, used))
    scale, forms = used.sum() / max(known.sum(), 1), is_form(np.arange(len(Likeness)))
    # Any large KB has names that hold others, so that says less than its having two forms of one name.
    each = np.minimum((theirs - 1).clip(0) * scale / (ours + 3), 0.75)
    return np.asarray(np.maximum(each, min((theirs[forms].sum() - 2) * scale / (ours[forms].sum() + 3), 0.95)))


def _counts(pairs: Pairs, chosen: Flags) -> Numbers:
    return np.bincount(pairs.likeness[chosen], minlength=len(Likeness)).astype(float)
