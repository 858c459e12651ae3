"""The records that extraction tools write. Each tool is a model that gives the rows of a long table.

A record is known by its `keys`. To read another tool, write its model and add it to TOOLS.
"""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import Field, model_validator

from efire.read.shapes import Entity, Part, Record, Row, Text, ends, joined, under


class OpenNRE(Record):
    """Also any record of one triple whose ends are objects."""

    tool, keys = "OpenNRE", {"h", "head", "subject"}
    h: Entity = under("h", "head", "subject", default=...)
    t: Entity = under("t", "tail", "object", default=...)
    relation: str = under("relation", "predicate", "label", "type", default=...)
    score: str | None = under("score", "confidence", "probability")

    @classmethod
    def matches(cls, record: dict[str, Any]) -> bool:
        return any(isinstance(record.get(key), dict) for key in cls.keys)

    def rows(self) -> Iterator[Row]:
        yield self.row(relation=self.relation, score=self.score, **ends(self.h, self.t))


class OpenNREBag(Record):
    tool, keys = "OpenNRE bags", {"entpair"}
    entpair: tuple[str, str]
    relation: str
    score: str

    def rows(self) -> Iterator[Row]:
        yield self.row(self.entpair[0], self.relation, self.entpair[1], self.score)


class GLiREL(Record):
    tool, keys = "GLiREL", {"head_text", "tail_text", "label"}
    head_text: Text
    tail_text: Text
    label: str
    score: str | None = None

    def rows(self) -> Iterator[Row]:
        yield self.row(self.head_text, self.label, self.tail_text, self.score)


class Triple(Part):
    """As an object or an array. A language model leaves parts out, so none is required."""

    subject: str | None = under("subject", "head", "sub", "subj", "s", "source")
    relation: str | None = under("relation", "predicate", "rel", "label", "type", "p", "r")
    object: str | None = under("object", "tail", "obj", "o", "target")
    score: str | None = under("score", "confidence", "probability")
    subject_type: str | None = under("subject_type", "head_type")
    object_type: str | None = under("object_type", "tail_type")
    valid_from: str | None = None
    valid_to: str | None = None
    source: str | None = under("extractor", "model", "system")
    document: str | None = under("document", "doc_id")
    sentence: str | None = under("sentence", "sent", "text")

    @model_validator(mode="before")
    @classmethod
    def _from_array(cls, given: Any) -> Any:
        match given:
            case {"head_text": head, "tail_text": tail}:
                return given | {"subject": joined(head), "object": joined(tail)}
            case dict():
                return given
            # A fourth part that is no number is the rest of a name that was split at a comma.
            case [_, _, _] | [_, _, _, int() | float()] if not any(isinstance(part, list | dict) for part in given):
                return dict(zip(("subject", "relation", "object", "score"), given, strict=False))
        return {"subject": f"{given!r:.200}"}


class Triples(Record):
    """Text2KGBench, most scripts around a language model, and REBEL's or GLiREL's list for one text."""

    tool, keys, whole_text = "lists of triples", {"triples", "triplets", "relations"}, True
    triples: list[Triple] | None = under(*sorted(keys), default=...)

    @classmethod
    def matches(cls, record: dict[str, Any]) -> bool:
        return any(isinstance(record.get(key), list) for key in cls.keys)

    @model_validator(mode="before")
    @classmethod
    def _without_indices(cls, given: Any) -> Any:
        match given:
            case {"entities": list(), "relations": [{"head": int()}, *_]}:
                raise ValueError("head and tail are indices into `entities`, and not names")
        return given

    def rows(self) -> Iterator[Row]:
        shared = {"source": self.source, "document": self.document, "sentence": self.sentence}
        for triple in self.triples or ():
            yield Row(**shared | {field: value for field, value in vars(triple).items() if value is not None})


class Span(NamedTuple):
    start: int
    end: int
    label: str
    text: str

    @property
    def entity(self) -> Entity:
        return Entity.model_validate({"id": None if self.label == "--NME--" else self.label, "name": self.text})


class Triplet(NamedTuple):
    subject: Span
    label: str
    object: Span
    confidence: float


class ReLiK(Record):
    tool, keys, whole_text = "ReLiK", {"triplets"}, True
    triplets: list[Triplet]

    @classmethod
    def matches(cls, record: dict[str, Any]) -> bool:
        match record:
            case {"triplets": [[[int(), int(), _, _], *_] | {"subject": [int(), int(), _, _] | {"start": _}}, *_]}:
                return True
        return False

    def rows(self) -> Iterator[Row]:
        for subject, label, object, confidence in self.triplets:
            yield self.row(relation=label, score=str(confidence), **ends(subject.entity, object.entity))


class Relationship(Part):
    source: Entity
    target: Entity
    type: str


class Page(Part):
    page_content: str | None = None


class LangChain(Record):
    tool, keys, whole_text = "LangChain", {"relationships"}, True
    relationships: list[Relationship]
    # Here `source` is the text that was read.
    source: str | None = under("extractor", "model")
    page: Page | str | None = under("source")

    def rows(self) -> Iterator[Row]:
        text = self.page.page_content if isinstance(self.page, Page) else None
        for each in self.relationships:
            yield self.row(relation=each.type, **ends(each.source, each.target))._replace(sentence=text)


class Token(Part):
    word: str


class Sentence(Part):
    tokens: tuple[Token, ...] = ()
    kbp: tuple[Triple, ...] = ()
    openie: tuple[Triple, ...] = ()


class CoreNLP(Record):
    tool, keys = "CoreNLP", {"sentences"}
    sentences: list[Sentence]
    document: str | None = under("docId", "id")

    @classmethod
    def matches(cls, record: dict[str, Any]) -> bool:
        match record:
            case {"sentences": [dict(), *_]}:
                return True
        return False

    def rows(self) -> Iterator[Row]:
        for sentence in self.sentences:
            text = " ".join(token.word for token in sentence.tokens)
            for each in (*sentence.kbp, *sentence.openie):
                yield self.row(each.subject, each.relation, each.object)._replace(sentence=text)


class Label(Part):
    h: int = Field(ge=0)
    t: int = Field(ge=0)
    r: str


class DocRED(Record):
    tool, keys, whole_text = "DocRED", {"vertexSet"}, True
    vertices: list[Annotated[list[Entity], Field(min_length=1)]] = under("vertexSet")
    labels: tuple[Label, ...] = ()

    def entities(self) -> list[Entity]:
        """Each goes by its longest name, which is the likeliest to mean the same in another document."""
        return [max(names, key=lambda each: len(each.name or "")) for names in self.vertices]

    def rows(self) -> Iterator[Row]:
        entities = self.entities()
        for label in self.labels:
            yield self.row(relation=label.r, **_ends_at(entities, label.h, label.t))


class DocREDResult(Record):
    tool, keys, whole_text = "DocRED results", {"h_idx", "t_idx"}, True
    title: str
    h_idx: int = Field(ge=0)
    t_idx: int = Field(ge=0)
    r: str
    score: str | None = None

    def rows_in(self, documents: dict[str, list[Entity]]) -> Iterator[Row]:
        if self.title not in documents:
            raise ValueError(f"--documents has no document {self.title!r}. Name the file that the model read.")
        yield self.row(relation=self.r, score=self.score, **_ends_at(documents[self.title], self.h_idx, self.t_idx))


def _ends_at(entities: list[Entity], subject: int, object: int) -> dict[str, Any]:
    if max(subject, object) >= len(entities):
        raise ValueError(f"there is no entity {max(subject, object)} among the document's {len(entities)}. Correct it.")
    return ends(entities[subject], entities[object])


# The first that matches reads the file.
TOOLS: tuple[type[Record], ...] = (
    DocREDResult,
    DocRED,
    OpenNREBag,
    GLiREL,
    OpenNRE,
    ReLiK,
    LangChain,
    CoreNLP,
    Triples,
)
