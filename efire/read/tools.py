"""The records that extraction tools write. Each tool is a model that gives the rows of a long table.

A record is known by its `keys`. To read another tool, write its model and add it to TOOLS.
"""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator


class Row(NamedTuple):
    subject: str | None = None
    relation: str | None = None
    object: str | None = None
    score: str | None = None
    source: str | None = None
    document: str | None = None
    sentence: str | None = None
    subject_name: str | None = None
    object_name: str | None = None
    subject_type: str | None = None
    object_type: str | None = None


def _joined(text: Any) -> Any:
    """Text that may come as tokens, or as sentences of tokens."""
    return " ".join(str(_joined(part)) for part in text) if isinstance(text, list | tuple) else text


Text = Annotated[str, BeforeValidator(_joined)]


def _under(*keys: str, default: Any = None) -> Any:
    return Field(default, validation_alias=AliasChoices(*keys))


class Part(BaseModel):
    # Scores stay text too, so that one place judges those of all formats.
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class Record(Part):
    tool: ClassVar[str]
    keys: ClassVar[set[str]]
    # The record holds all that was found in one text.
    whole_text: ClassVar[bool] = False

    source: str | None = _under("source", "extractor", "model", "system")
    document: str | None = _under("document", "doc_id", "id", "title")
    sentence: Text | None = _under("sentence", "sent", "text", "token", "tokens")

    @classmethod
    def matches(cls, record: dict[str, Any]) -> bool:
        return cls.keys <= record.keys()

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def row(
        self, subject: str | None, relation: str | None, object: str | None, score: str | None = None, **more: Any
    ) -> Row:
        return Row(subject, relation, object, score, self.source, self.document, self.sentence, **more)


class Entity(Part):
    id: str | None = None
    name: Text | None = _under("name", "text", "word")
    type: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"name": given}


def _ends(subject: Entity, object: Entity) -> dict[str, Any]:
    return {
        "subject": subject.id or subject.name,
        "object": object.id or object.name,
        "subject_name": subject.id and subject.name,
        "object_name": object.id and object.name,
        "subject_type": subject.type,
        "object_type": object.type,
    }


class OpenNRE(Record):
    tool, keys = "OpenNRE", {"h", "t", "relation"}
    h: Entity
    t: Entity
    relation: str
    score: str | None = None

    def rows(self) -> Iterator[Row]:
        yield self.row(relation=self.relation, score=self.score, **_ends(self.h, self.t))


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

    subject: Text | None = _under("subject", "head", "sub", "subj", "s", "head_text", "source")
    relation: str | None = _under("relation", "predicate", "rel", "label", "type", "p", "r")
    object: Text | None = _under("object", "tail", "obj", "o", "tail_text", "target")
    score: str | None = _under("score", "confidence", "probability")
    subject_type: str | None = _under("subject_type", "head_type")
    object_type: str | None = _under("object_type", "tail_type")

    @model_validator(mode="before")
    @classmethod
    def _from_array(cls, given: Any) -> Any:
        if not isinstance(given, list | tuple):
            return given
        # A fourth part that is no number is the rest of a name that was split at a comma: the triple is lost.
        if len(given) > 4 or (len(given) == 4 and not isinstance(given[3], int | float)):
            return {"subject": given}
        return dict(zip(("subject", "relation", "object", "score"), given, strict=False))


class Triples(Record):
    """Text2KGBench, most scripts around a language model, and REBEL's or GLiREL's list for one text."""

    tool, keys, whole_text = "lists of triples", {"triples", "triplets", "relations"}, True
    triples: list[Triple] | None = _under(*sorted(keys), default=...)

    @classmethod
    def matches(cls, record: dict[str, Any]) -> bool:
        return any(isinstance(record.get(key), list) for key in cls.keys)

    def rows(self) -> Iterator[Row]:
        return (self.row(**vars(triple)) for triple in self.triples or ())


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
            yield self.row(relation=label, score=str(confidence), **_ends(subject.entity, object.entity))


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
    source: str | None = _under("extractor", "model")
    page: Page | str | None = _under("source")

    def rows(self) -> Iterator[Row]:
        text = self.page.page_content if isinstance(self.page, Page) else None
        for each in self.relationships:
            yield self.row(relation=each.type, **_ends(each.source, each.target))._replace(sentence=text)


class Token(Part):
    word: str


class Sentence(Part):
    tokens: list[Token] = []
    kbp: list[Triple] = []
    openie: list[Triple] = []


class CoreNLP(Record):
    tool, keys = "CoreNLP", {"sentences"}
    sentences: list[Sentence]
    document: str | None = _under("docId", "id")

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
    vertices: list[Annotated[list[Entity], Field(min_length=1)]] = _under("vertexSet")
    labels: list[Label] = []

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
    return _ends(entities[subject], entities[object])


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
