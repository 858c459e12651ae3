"""A document with whatever is known of it, and the files that hold documents."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import Any, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from efire.engine.source import suffix_of
from efire.errors import InputError
from efire.text.corpus import (
    Argument,
    Mention,
    in_tokens,
    parse,
    read_corpus,
    read_lines,
    record_at,
    tokenize,
    word_offsets,
)
from efire.text.formats import READERS, read_text
from efire.text.modality import is_asserted_between
from efire.text.parsing import span_at
from efire.text.sentences import TABLES, GivenSpan, Sentence, nearest_pairs, sentence_bounds, split

RECORDS = (".jsonl", ".ndjson", ".json")


@dataclass
class Document:
    """Spans count the characters of `text`. The places of one entity share their `entity`."""

    id: str
    text: str
    entities: list[Argument] | None = None
    # Given tokens, which spaces join into the text; given sentences; and the only pairs to classify.
    words: tuple[str, ...] = ()
    bounds: list[tuple[int, int]] | None = None
    pairs: list[tuple[Argument, Argument]] | None = None
    # spaCy's Doc.
    parse: Any = None
    # Its entities were found and not given, so a place may be a pronoun or a short name.
    has_references: bool = False

    @classmethod
    def of_tokens(cls, id: str, sentences: Sequence[Sequence[str]], entities: Iterable[Argument] | None = None) -> Self:
        """The entities count tokens, from the start of the document."""
        words = tuple(word or "_" for sentence in sentences for word in sentence)
        starts, ends = word_offsets(words)
        cuts = pairwise(accumulate(map(len, sentences), initial=0))
        placed = [each._replace(start=starts[each.start], end=ends[each.end - 1]) for each in entities or ()]
        bounds = [(starts[first], ends[last - 1]) for first, last in cuts if first < last]
        return cls(id, " ".join(words), None if entities is None else placed, words, bounds)

    def sentences(self) -> Iterator[Sentence]:
        entities = self.entities or []
        if self.parse is None:
            yield from split(self.id, self.text, entities, self.bounds or sentence_bounds(self.text, entities))
            return
        spans = list(self.parse.sents)
        found = split(self.id, self.text, entities, [(span.start_char, span.end_char) for span in spans])
        yield from (sentence._replace(parse=span) for sentence, span in zip(found, spans, strict=True))

    def mentions(self) -> Iterator[Mention]:
        """The given pairs, or the ordered pairs of entities in each sentence."""
        for sentence in self.sentences():
            if pairs := self.pairs or asserted_pairs(sentence):
                words = tuple(sentence.text.split(" ")) if self.words else ()
                tokens, *offsets = (
                    ([w.lower() for w in words], *word_offsets(words)) if words else tokenize(sentence.text)
                )
                quoted = sentence.quoted if self.has_references else ""
                for pair in pairs:
                    head, tail = (in_tokens(each, *offsets) for each in pair)
                    yield Mention(sentence.text, tokens, head, tail, None, self.id, words, sentence.parse, quoted)

    def denied_pairs(self) -> set[tuple[str, str]]:
        """The entities that share sentences, of which none asserts anything of the two.

        Entities that were given may be so for a model that learnt to classify denials, and are left to it.
        """
        shared, asserted = set(), set()
        for sentence in (each for each in self.sentences() if self.has_references and not each.is_list):
            shared |= {(head.entity, tail.entity) for head, tail in nearest_pairs(sentence.entities)}
            asserted |= {(head.entity, tail.entity) for head, tail in asserted_pairs(sentence)}
        return shared - asserted


def asserted_pairs(sentence: Sentence) -> list[tuple[Argument, Argument]]:
    """Without a parse, nothing is known to be denied or supposed."""
    pairs = [] if sentence.is_list else nearest_pairs(sentence.entities)
    if sentence.parse is None or not pairs:
        return pairs
    spans = {each: span_at(sentence.parse, each.start, each.end) for each in sentence.entities}
    return [(head, tail) for head, tail in pairs if is_asserted_between(spans[head], spans[tail])]


class _Place(BaseModel):
    name: str
    sent_id: int
    pos: tuple[int, int]
    type: str | None = None


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = Field(None, validation_alias=AliasChoices("document", "id", "doc_id", "orig_id", "title"))
    text: str | None = Field(None, validation_alias=AliasChoices("text", "sentence", "sent"))
    tokens: list[str] = Field([], validation_alias=AliasChoices("tokens", "token"))
    entities: list[GivenSpan] | None = Field(None, validation_alias=AliasChoices("entities", "spans", "ents"))
    sents: list[list[str]] = []
    places: list[list[_Place]] | None = Field(None, validation_alias="vertexSet")


class _Pair(BaseModel):
    h: dict[str, Any]
    t: dict[str, Any]


def holds_pairs(path: Path) -> bool:
    """Whether it is a corpus in OpenNRE's format, as which an empty file counts."""
    if suffix_of(path) in READERS:
        return False
    with suppress(ValueError):
        return next((bool(parse(_Pair, line)) for _, line in read_lines(path)), True)
    return False


def read_documents(path: Path, name: str = "", faults: list[str] | None = None) -> Iterator[Document]:
    """A file of text is one document, which goes by `name`. JSON Lines hold one a line, or a fault for `faults`."""
    name = name or path.name
    if suffix_of(path) in TABLES:
        raise InputError(f"{path} is a table. Give text, Markdown, HTML, PDF, or JSON Lines with the field `text`.")
    if holds_pairs(path):
        yield from _paired(path)
    elif suffix_of(path) not in RECORDS:
        yield Document(name, read_text(path))
    else:
        for number, line in read_lines(path):
            with record_at(path, number, faults):
                yield _document(parse(_Record, line), f"{name}:{number}")


def _paired(path: Path) -> Iterator[Document]:
    for (name, text, words), lines in groupby(
        read_corpus(path), lambda each: (each.document, each.sentence, each.words)
    ):
        pairs = list(dict.fromkeys((_placed(each, each.head), _placed(each, each.tail)) for each in lines))
        entities = list(dict.fromkeys(side for pair in pairs for side in pair))
        yield Document(name or "", text, entities, words, [(0, len(text))], pairs)


def _placed(mention: Mention, argument: Argument) -> Argument:
    return Argument(argument.entity, *mention.characters(argument), argument.type)


def _document(record: _Record, line: str) -> Document:
    name = record.id or line
    if record.sents:
        return Document.of_tokens(name, record.sents, None if record.places is None else _vertices(record))
    if record.text is not None:
        return Document(name, record.text, _given(record.entities, record.text, ""))
    if record.tokens:
        return Document.of_tokens(name, [record.tokens], _given(record.entities, record.tokens, " "))
    raise ValueError("there is no `text`")


def _given(spans: list[GivenSpan] | None, units: Sequence[str], space: str) -> list[Argument] | None:
    """The units are characters or tokens."""
    if spans is None:
        return None
    found = []
    for span in spans:
        name = space.join(units[span.start : span.end]).strip()
        if not (name and 0 <= span.start < span.end <= len(units)):
            raise ValueError(f"the span {[span.start, span.end]} covers no word")
        found.append(Argument(span.id or name, span.start, span.end, span.type))
    return found


def _vertices(record: _Record) -> list[Argument]:
    """DocRED's entities, each by its longest name."""
    firsts, found = list(accumulate(map(len, record.sents), initial=0)), []
    for places in filter(None, record.places or ()):
        name = max((place.name for place in places), key=len)
        for place in places:
            start, end = place.pos
            if not (0 <= place.sent_id < len(record.sents) and 0 <= start < end <= len(record.sents[place.sent_id])):
                raise ValueError(f"{place.name!r} lies outside its sentence")
            found.append(Argument(name, firsts[place.sent_id] + start, firsts[place.sent_id] + end, place.type))
    return found
