"""Documents on disk, with their parses."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from efire.text.corpus import Argument
from efire.text.documents import Document
from efire.text.parsing import language

DOCUMENTS, PARSES = "documents.jsonl", "parses.spacy"


def as_line(document: Document) -> str:
    return json.dumps(vars(replace(document, parse=None))) + "\n"


def from_line(line: str) -> Document:
    document = Document(**json.loads(line))
    document.words = tuple(document.words)
    document.bounds = document.bounds and [(start, end) for start, end in document.bounds]
    document.entities = document.entities and [Argument(*each) for each in document.entities]
    document.pairs = document.pairs and [(Argument(*head), Argument(*tail)) for head, tail in document.pairs]
    return document


def save_documents(documents: Iterable[Document], folder: Path) -> None:
    parses = None
    with (folder / DOCUMENTS).open("w", encoding="utf-8") as file:
        for document in documents:
            file.write(as_line(document))
            if document.parse is not None:
                from spacy.tokens import DocBin

                parses = DocBin() if parses is None else parses
                parses.add(document.parse)
    if parses is not None:
        parses.to_disk(folder / PARSES)


def load_documents(folder: Path, model: str) -> Iterator[Document]:
    parses: Iterator[object] = iter(())
    if (folder / PARSES).exists():
        from spacy.tokens import DocBin

        parses = DocBin().from_disk(folder / PARSES).get_docs(language(model).vocab)
    with (folder / DOCUMENTS).open(encoding="utf-8") as file:
        yield from (replace(from_line(line), parse=next(parses, None)) for line in file)
