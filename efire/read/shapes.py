"""What the records of all tools have in common, and the rows that they become."""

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
    valid_from: str | None = None
    valid_to: str | None = None


def joined(text: Any) -> Any:
    """Text that may come as tokens, or as sentences of tokens."""
    return " ".join(str(joined(part)) for part in text) if isinstance(text, list | tuple) else text


Text = Annotated[str, BeforeValidator(joined)]


def under(*keys: str, default: Any = None) -> Any:
    """A field that is read from the first of these keys that a record has."""
    return Field(default, validation_alias=AliasChoices(*keys))


class Part(BaseModel):
    # Scores stay text too, so that one place judges those of all formats.
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class Record(Part):
    tool: ClassVar[str]
    keys: ClassVar[set[str]]
    # The record holds all that was found in one text.
    whole_text: ClassVar[bool] = False

    source: str | None = under("source", "extractor", "model", "system")
    document: str | None = under("document", "doc_id", "id", "title")
    sentence: Text | None = under("sentence", "sent", "text", "token", "tokens")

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
    name: Text | None = under("name", "text", "word")
    type: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"name": given}


def ends(subject: Entity, object: Entity) -> dict[str, Any]:
    return {
        "subject": subject.id or subject.name,
        "object": object.id or object.name,
        "subject_name": subject.id and subject.name,
        "object_name": object.id and object.name,
        "subject_type": subject.type,
        "object_type": object.type,
    }
