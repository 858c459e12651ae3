"""What sort of thing a name stands for, as far as its types and its relations say."""

import re
from collections import defaultdict
from functools import cached_property

import numpy as np

from efire.names.graph import BELIEVED, Flags, Graph, Ids
from efire.names.phrases import plain_words
from efire.names.words import singular, words_of

BODIES = set(
    "group club company firm business organization organisation agency institution university college school".split()  # noqa: SIM905
)
# Nouns by which a text refers to a thing, as in "the film".
_THINGS = """film movie book novel album song series show game band team city town village country state region river
    building station airport ship man woman person author artist actor singer player director founder patient product
    device system project study paper article model method drug disease material compound"""
KINDS = BODIES | set(_THINGS.split())
PERSON = re.compile(r"person|people|human|per$")
_PLACE = re.compile(r"place|loc|gpe|geo|city|town|country|region")
_CLASSING = re.compile(r"(is|was|be) ?an?|is|(is an? |has )?(type|kind|instance|category|class)( of)?")
_OF_PERSON = re.compile(r"\b(born|birth|died|death|spouse|married|nationality|graduated)")
_FIRM = re.compile(r"org|company|business")
_OF_FIRM = re.compile(r"\b(headquarter|subsidiary|manufactures|operates|industry|founded (in|by)|(acquired|owned) by)")
_TO_FIRM = re.compile(r"\b(ceo|founder|subsidiary|chairman) of$|\b(founded|acquired)$|\bworks (at|for)$")
_OF_PLACE = re.compile(r"\b(borders|capital of|flows)\b")
_TO_PLACE = re.compile(r"\b(born|died|lives|lived|located|based|headquartered) in$|place\b|\bborders$|^capital")


class Sorts:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._relations = [" ".join(plain_words(text)) for text in graph.relations.text]
        # For each triple, whether it only says what its subject is.
        self.classing = self._triples(_CLASSING, whole=True)
        self.number = np.array([text.lstrip("$€£¥")[:1].isdigit() for text in graph.entities.text], bool)
        self.person = self._entities(graph.subject[self._triples(_OF_PERSON)], PERSON)
        self.place, self.firm = (
            self._entities(np.r_[graph.subject[self._triples(of)], graph.object[self._triples(to)]], of_type)
            for of, to, of_type in ((_OF_PLACE, _TO_PLACE, _PLACE), (_OF_FIRM, _TO_FIRM, _FIRM))
        )

    def _triples(self, pattern: re.Pattern[str], whole: bool = False) -> Flags:
        find = pattern.fullmatch if whole else pattern.search
        found = np.array([bool(find(text)) for text in self._relations], bool)
        return np.asarray(found[self.graph.relation] & (self.graph.belief >= BELIEVED))

    def _entities(self, shown: Ids, of_type: re.Pattern[str]) -> Flags:
        entity, kind = self.graph.typed
        flags = np.zeros(len(self.graph.entities), bool)
        flags[shown] = True
        flags[entity[np.array([bool(of_type.match(text)) for text in self.graph.types], bool)[kind]]] = True
        return flags

    @cached_property
    def nouns(self) -> dict[int, set[str]]:
        """What each entity is said to be: "university", of a private university."""
        graph = self.graph
        nouns: dict[int, set[str]] = defaultdict(set)
        for (entities, kinds), text in (
            ((graph.subject[self.classing], graph.object[self.classing]), graph.entities.text),
            (graph.typed, graph.types),
        ):
            for entity, kind in zip(entities.tolist(), kinds.tolist(), strict=True):
                nouns[entity].update(map(singular, words_of(text[kind].casefold())[-1:]))
        return dict(nouns)
