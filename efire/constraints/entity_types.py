"""Entity types from a tagger, decided jointly with the relations (Roth and Yih, 2004).

"Paris is a GPE" is one more candidate for the ILP. It clashes with the slots that the schema closes to that type,
and with the entity's other types.
"""

from dataclasses import replace

import numpy as np

from efire.constraints.conflicts import Triples
from efire.engine.database import Database
from efire.errors import InputError
from efire.solver.arrays import Flags


def load_tags(db: Database, unscored: float) -> list[str]:
    """Make `tags` from the table `details`. Return a note if the schema says nothing of some of their types."""
    db.run("constraints/types")
    db.run("constraints/tags", unscored=unscored)
    if faults := db.values("FROM tag_faults"):
        raise InputError("\n".join(faults))
    unknown = db.values("SELECT DISTINCT type FROM tags JOIN types t ON t.id = relation AND name IS NULL ORDER BY 1")
    known = db.values("SELECT name FROM types WHERE name IS NOT NULL ORDER BY 1 LIMIT 8")
    if not (unknown and known):
        return []
    return [f"No constraint concerns the entity types {', '.join(unknown[:8])}. Some concern {', '.join(known)}."]


def with_tags(db: Database, triples: Triples) -> Triples:
    """The triples, then each row of `tags` as the triple (entity, type, entity)."""
    entity, relation = db.arrays("SELECT entity, relation FROM tags ORDER BY id").values()
    if not len(entity):
        return triples
    return replace(
        triples,
        subject=np.r_[triples.subject, entity],
        relation=np.r_[triples.relation, relation],
        object=np.r_[triples.object, entity],
        overrules=np.r_[triples.overrules, np.zeros(len(entity), bool)],
    )


def with_best_types(typed: Triples, accepted: Flags) -> Flags:
    """Extend accepted triples with each entity's most confident tag that fits them."""
    taken = np.r_[accepted, np.zeros(len(typed.subject) - len(accepted), bool)]
    if len(taken) == len(accepted):
        return accepted
    fitting = np.flatnonzero(~typed.problem.opposed(taken)[len(accepted) :]) + len(accepted)
    return np.asarray(taken | typed.problem.greedy(fitting))


def against_the_tagger(db: Database, triples: Triples) -> Flags:
    """The triples that do not fit their entities' most confident tags."""
    typed, none = with_tags(db, triples), np.zeros(len(triples.subject), bool)
    return none if typed is triples else typed.problem.opposed(with_best_types(typed, none))[: len(none)]
