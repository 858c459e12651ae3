"""spaCy's tokens, tags, dependencies and names, for raw and for tokenised text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from efire.errors import EfireError
from efire.text.corpus import Mention
from efire.text.packages import require

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

ENGLISH = "en_core_web_sm"
BATCH_SIZE = 64
# spaCy leaves "1815–1852" and "1815–27 November" in one word.
RANGE = r"(?<=\d)[–—]|[–—](?=\d)|(?<=\d{4})-(?=\D|$)"

# Raw text, or sentences as lists of tokens.
Text: TypeAlias = str | Sequence[Sequence[str]]


class Parsed(NamedTuple):
    sentence: "Span"
    head: "Span"
    tail: "Span"


@cache
def language(model: str = ENGLISH) -> "Language":
    require("Parsing text", "spacy")
    import spacy

    try:
        nlp = spacy.load(model)
    except OSError:
        raise EfireError(f"spaCy has no model {model}. Run: python -m spacy download {model}") from None
    if not {"parser", "senter", "sentencizer"} & set(nlp.pipe_names):
        nlp.add_pipe("sentencizer")
    if infixes := getattr(nlp.tokenizer, "infix_finditer", None):
        nlp.tokenizer.infix_finditer = re.compile(f"{RANGE}|{infixes.__self__.pattern}").finditer
    return nlp


def parse_texts(texts: Iterable[Text], model: str = ENGLISH, store: Path | None = None) -> Iterator["Doc"]:
    """A `store` is a file that keeps the parses for another time."""
    return _parse((unparsed(text, model) for text in texts), model, store)


def unparsed(text: Text, model: str) -> "Doc":
    if isinstance(text, str):
        return language(model).make_doc(text)
    from spacy.tokens import Doc

    words = [word or "_" for sentence in text for word in sentence]
    spaces = [number < len(words) for number in range(1, len(words) + 1)]
    starts: list[bool | int | None] = [not number for sentence in text for number in range(len(sentence))]
    return Doc(language(model).vocab, words, spaces, sent_starts=starts)


def with_parses(mentions: Sequence[Mention], model: str = ENGLISH, store: Path | None = None) -> list[Mention]:
    """Each sentence that has no parse yet is parsed once, and as one sentence."""
    wanted = {each.sentence: each.words for each in mentions if each.parse is None}
    if not wanted:
        return list(mentions)
    docs = _parse((_one_sentence([words] if words else text, model) for text, words in wanted.items()), model, store)
    parses = {text: doc[:] for text, doc in zip(wanted, docs, strict=True)}
    return [each._replace(parse=parses[each.sentence]) if each.parse is None else each for each in mentions]


def parse_mentions(mentions: Sequence[Mention], model: str = ENGLISH, store: Path | None = None) -> list[Parsed]:
    return [
        Parsed(each.parse, *(span_at(each.parse, *each.characters(side)) for side in (each.head, each.tail)))
        for each in with_parses(mentions, model, store)
    ]


def span_at(sentence: "Span", start: int, end: int) -> "Span":
    """The tokens that these characters of a sentence touch."""
    offset = sentence.start_char
    return sentence.doc.char_span(offset + start, offset + end, alignment_mode="expand") or sentence[-1:]


def _one_sentence(text: Text, model: str) -> "Doc":
    doc = unparsed(text, model)
    for token in doc[1:] if isinstance(text, str) else ():
        token.is_sent_start = False
    return doc


def _parse(docs: Iterable["Doc"], model: str, store: Path | None) -> Iterator["Doc"]:
    nlp = language(model)
    if store is None:
        yield from nlp.pipe(docs, batch_size=BATCH_SIZE)
        return
    from spacy.tokens import DocBin

    kept = DocBin().from_disk(store) if store.exists() else DocBin()
    known, docs = {doc.text: doc for doc in kept.get_docs(nlp.vocab)}, list(docs)
    new = {doc.text: doc for doc in docs if doc.text not in known}
    for doc in nlp.pipe(new.values(), batch_size=BATCH_SIZE):
        known[doc.text] = doc
        kept.add(doc)
    if new:
        kept.to_disk(store)
    yield from (known[doc.text] for doc in docs)
