"""Give documents the parses and entities that an extractor asks for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from efire.errors import InputError
from efire.text.documents import Document
from efire.text.entities import find_entities
from efire.text.matcher import Matcher
from efire.text.parsing import BATCH_SIZE, language, unparsed

if TYPE_CHECKING:
    from spacy.tokens import Doc

# The parser's memory grows with the text that it is given at once. It gets a paragraph, or else up to 5,000
# characters of one, cut if possible after a sentence or a word.
PIECE = re.compile(r"(?s).{1,5000}?(?:\n[ \t\r]*\n\s*|\Z)|.{1,5000}[.!?。]\s+|.{1,5000}\s+|.{1,5000}")


def prepared(
    documents: Iterable[Document], model: str, parses: bool, entities: bool, names: Matcher | None = None
) -> Iterator[Document]:
    """`names` are entities to look for beside those that spaCy finds."""
    documents = iter(documents)
    while batch := [replace(each) for each in islice(documents, BATCH_SIZE)]:
        _parse(
            [each for each in batch if each.parse is None and (parses or (entities and each.entities is None))], model
        )
        for document in batch:
            if entities and document.entities is None:
                if names is None and language(model).pipe_names == ["sentencizer"]:
                    raise InputError(
                        f"{document.id} gives no entities, and spaCy's {model} finds none. "
                        "Give each record's `entities`, or choose a --spacy-model that is not blank."
                    )
                document.entities, document.has_references = find_entities(document.parse, names), True
            elif names and document.entities and not document.pairs:
                document.entities = [each._replace(entity=names.link(each.entity)) for each in document.entities]
            yield document


def _parse(documents: list[Document], model: str) -> None:
    if not documents:
        return
    nlp, pieces = language(model), [_pieces(each, model) for each in documents]
    from spacy.tokens import Doc

    parsed = nlp.pipe((piece for own in pieces for piece in own), batch_size=16)
    for document, own in zip(documents, pieces, strict=True):
        docs = list(islice(parsed, len(own)))
        document.parse = docs[0] if len(docs) == 1 else Doc.from_docs(docs, False, exclude=["tensor"])


def _pieces(document: Document, model: str) -> list["Doc"]:
    """Given sentences are kept, and none ends inside a given entity."""
    inside = {place for each in document.entities or () for place in range(each.start + 1, each.end)}
    if document.bounds is not None:
        doc = unparsed([document.words] if document.words else document.text, model)
        starts = {start for start, _ in document.bounds}
        return [_marked(doc, [1 if token.idx in starts else -1 for token in doc])]
    cuts = [0, *(piece.end() for piece in PIECE.finditer(document.text) if piece.end() not in inside)]
    docs = [(start, unparsed(document.text[start:end], model)) for start, end in pairwise(cuts)]
    marked = [_marked(doc, [-(start + token.idx in inside or token.is_space) for token in doc]) for start, doc in docs]
    return marked or [unparsed("", model)]


def _marked(doc: "Doc", starts: list[int]) -> "Doc":
    """1 starts a sentence, -1 does not, and 0 leaves it to the parser."""
    return doc.from_array(["SENT_START"], np.array([1, *starts[1:]], np.int64).astype(np.uint64)) if starts else doc
