"""Give documents the parses and entities that an extractor asks for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from efire.text.corpus import Argument
from efire.text.documents import Document
from efire.text.parsing import BATCH_SIZE, language, unparsed

if TYPE_CHECKING:
    from spacy.tokens import Doc


def prepared(documents: Iterable[Document], model: str, parses: bool, entities: bool) -> Iterator[Document]:
    documents = iter(documents)
    while batch := [replace(each) for each in islice(documents, BATCH_SIZE)]:
        wanting = [each for each in batch if each.parse is None and (parses or (entities and each.entities is None))]
        docs = language(model).pipe(_unparsed(each, model) for each in wanting) if wanting else ()
        for document, doc in zip(wanting, docs, strict=True):
            document.parse = doc
        for document in batch:
            if entities and document.entities is None:
                found = document.parse.ents
                document.entities = [Argument(each.text, each.start_char, each.end_char, each.label_) for each in found]
            yield document


def _unparsed(document: Document, model: str) -> "Doc":
    """Given sentences are kept, and none ends inside a given entity."""
    doc = unparsed([document.words] if document.words else document.text, model)
    if document.bounds is not None:
        starts = {start for start, _ in document.bounds}
        marks = [1 if token.idx in starts or not token.i else -1 for token in doc]
    else:
        inside = {place for each in document.entities or () for place in range(each.start + 1, each.end)}
        marks = [-1 if token.idx in inside else int(not token.i) for token in doc]
    import numpy as np

    return doc.from_array(["SENT_START"], np.array(marks, np.int64).astype(np.uint64))
