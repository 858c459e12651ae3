"""All that the mentions and the KB say about names, as arrays."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from efire.engine.database import Database

Ids = NDArray[np.int64]
Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
# A triple that no mention scores as high as this is no evidence that two names are one.
BELIEVED = 0.5


class Merge(NamedTuple):
    """`name` becomes `other`: everywhere, in one document, or as the value of one subject and relation."""

    name: int
    other: int
    confidence: float
    reason: str
    reversed: bool = False
    document: int | None = None
    subject: int | None = None
    relation: int | None = None


@dataclass
class Findings:
    merges: list[Merge] = field(default_factory=list)
    near_merges: list[Merge] = field(default_factory=list)

    def renaming(self, size: int) -> Ids:
        """What each name becomes everywhere."""
        renamed = np.arange(size)
        for merge in self.merges:
            if merge.document is None and merge.subject is None:
                renamed[merge.name] = merge.other
        return renamed

    def follow_chains(self) -> None:
        """Within a document, a name may have become one that has become a third."""
        local: dict[tuple[int, int | None], Merge]
        local = {(merge.name, merge.document): merge for merge in self.merges if merge.document is not None}
        for place, merge in enumerate(self.merges):
            passed = {merge.name}
            while (further := local.get((merge.other, merge.document))) and further.other not in passed:
                passed.add(further.name)
                merge = merge._replace(other=further.other, confidence=min(merge.confidence, further.confidence))
            self.merges[place] = merge


@dataclass(frozen=True)
class Names:
    """The entities or the relations, by id."""

    text: list[str]
    mentions: Ids
    # It is the KB's, the schema's or a classifier's, and so differs from every other that is.
    known: Flags
    # It is an id, whose letters mean nothing.
    opaque: Flags
    # What a person says is the same, and the pairs that they say differ.
    same: list[Merge]
    apart: list[tuple[int, int]]

    def __len__(self) -> int:
        return len(self.text)


@dataclass(frozen=True)
class Graph:
    entities: Names
    relations: Names
    subject: Ids
    relation: Ids
    object: Ids
    # The best score of each triple, and whether the KB has it.
    belief: Numbers
    in_kb: Flags
    # Declared unique slots. A slot is twice a relation for its subjects, and one more for its objects.
    unique_slots: Ids
    # Each (entity, place), where a place is a document or else a sentence. Documents come first.
    placed: tuple[Ids, Ids]
    documents: int
    # Each (entity, type), and the types' names.
    typed: tuple[Ids, Ids]
    types: list[str]

    def under(self, relations: Findings) -> "Graph":
        """With its triples under the relations that are kept."""
        turned = np.isin(self.relation, [merge.name for merge in relations.merges if merge.reversed])
        return replace(
            self,
            subject=np.where(turned, self.object, self.subject),
            relation=relations.renaming(len(self.relations))[self.relation],
            object=np.where(turned, self.subject, self.object),
        )

    @cached_property
    def cased(self) -> bool:
        """Whether capitals tell proper names from common nouns."""
        every = len(self.entities) // 5000 + 1
        mixed = [text != text.lower() and text != text.upper() for text in self.entities.text[::every]]
        return bool(mixed and np.average(mixed, weights=self.entities.mentions[::every] + 0.1) > 0.1)


def load_graph(db: Database) -> Graph:
    """From the tables of sql/names/graph.sql."""

    def columns(query: str) -> list[NDArray[Any]]:
        return list(db.arrays(query).values())

    def names(kind: str) -> Names:
        text, *rest = columns(f"SELECT name, mentions, known, opaque FROM {kind}_nodes ORDER BY id")
        verdicts = db.rows("SELECT name, other, same, reversed FROM node_verdicts WHERE kind = ? ORDER BY ALL", kind)
        same = [Merge(name, other, 1.0, "a person said so", turned) for name, other, yes, turned in verdicts if yes]
        apart = [(name, other) for name, other, yes, _ in verdicts if not yes]
        return Names(text.tolist(), rest[0], rest[1], rest[2], same, apart)

    subject, relation, object_, belief, in_kb = columns("FROM edges ORDER BY subject, relation, object")
    one, two, place = columns("FROM placed_sightings")
    typed = columns("FROM typed_nodes")
    return Graph(
        names("entity"),
        names("relation"),
        subject,
        relation,
        object_,
        belief,
        in_kb,
        columns("FROM declared_slots")[0],
        (np.r_[one, two], np.tile(place, 2)),
        db.value("SELECT count(document) FROM places"),
        (typed[0], typed[1]),
        db.values("SELECT DISTINCT type FROM node_types ORDER BY type"),
    )
