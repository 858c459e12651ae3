"""The relations that a schema asks for, as extractors see them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from efire.text.kinds import VALUES

# Words of a relation that holds both ways.
MUTUAL = {"spouse", "married", "sibling", "twin", "cousin", "borders", "neighbor", "neighbour", "colleague"}


class Slot(NamedTuple):
    """The schema's `types`, and the `tags` of the entities that fit them. With no tags, any name fits."""

    types: Sequence[str] = ()
    tags: Sequence[str] = ()

    def admits(self, tag: str | None) -> bool:
        """An entity of no known type may be anything but a value."""
        if not self.types:
            return True
        if self.tags and tag:
            return tag.lower() in self.tags
        return tag not in VALUES and not (self.tags and {each.upper() for each in self.tags} & VALUES)


class Relation(NamedTuple):
    name: str
    subject: Slot = Slot()
    object: Slot = Slot()
    # How a sentence would state it, as in "{subject} was born in {object}".
    phrases: Sequence[str] = ()
    # An ontology's, for a name such as P19.
    label: str = ""

    def admits(self, subject: str | None, object: str | None) -> bool:
        return self.subject.admits(subject) and self.object.admits(object)

    @property
    def is_mutual(self) -> bool:
        return self.subject == self.object and not MUTUAL.isdisjoint(self.words)

    @property
    def words(self) -> list[str]:
        """Of its label or name, or of the last part of an IRI or a path."""
        last = self.label or re.split(r"[/#:]", self.name.rstrip("/"))[-1]
        return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", last).lower())
