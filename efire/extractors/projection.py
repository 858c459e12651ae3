"""Carry a corpus's labels over to its translation (Kim et al., 2010), to train an extractor for another language."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from efire.engine.writing import replacing
from efire.errors import InputError
from efire.extractors.word_alignment import align_words
from efire.text.corpus import Argument, Mention, parse, read_corpus, read_lines, tokenize

# A word joins an entity's span if its link to the entity is stronger than this.
LEAST_LINK = 0.1
# The alignment's memory grows with the product of two sentences' lengths.
MOST_WORDS = 500


class Translation(BaseModel):
    source: str
    target: str


def project(corpus: Path, parallel: Path, out: Path) -> tuple[int, int]:
    """Write the translated corpus. Returns the numbers of lines written and read."""
    mentions = list(read_corpus(corpus, labelled=True))
    projected = list(projections(mentions, list(_translations(parallel))))
    if not projected:
        raise InputError(f"{parallel} translates no sentence of {corpus}. Each `source` must be a sentence of it.")
    with replacing(out, [corpus, parallel]) as draft:
        write_corpus(projected, draft)
    return len(projected), len(mentions)


def projections(mentions: Iterable[Mention], parallel: Sequence[tuple[str, str]]) -> Iterator[Mention]:
    """Each mention in the translation of its sentence, where both its entities are found there, apart.

    Parallel sentences that hold no mention still improve the alignment.
    """
    usable = [pair for pair in parallel if all(0 < len(tokenize(text)[0]) <= MOST_WORDS for text in pair)]
    if not usable:
        return
    sources, targets = ([tokenize(text)[0] for text in side] for side in zip(*usable, strict=True))
    known = dict(zip(map(_key, sources), zip(usable, align_words(sources, targets), strict=True), strict=True))
    for mention in mentions:
        tokens, starts, ends = tokenize(mention.sentence)
        if _key(tokens) not in known:
            continue
        (_, translation), links = known[_key(tokens)]
        sides = []
        for side in (mention.head, mention.tail):
            first, last = mention.characters(side)
            rows = (np.array(ends) > first) & (np.array(starts) < last)
            if span := _best_span(links[rows].sum(0), links[~rows].sum(0)):
                sides.append(Argument(side.entity, *span, side.type))
        if len(sides) == 2 and sides[0][1:3] != sides[1][1:3]:
            yield Mention(translation, tokenize(translation)[0], sides[0], sides[1], mention.relation, mention.document)


def write_corpus(mentions: Iterable[Mention], out: Path) -> None:
    def placed(mention: Mention, side: Argument) -> dict[str, Any]:
        return {"id": side.entity, "pos": side[1:3] if mention.words else mention.characters(side), "type": side.type}

    with out.open("w", encoding="utf-8") as file:
        for each in mentions:
            line = {"token": each.words} if each.words else {"text": each.sentence}
            labels = {"h": placed(each, each.head), "t": placed(each, each.tail), "relation": each.relation}
            print(json.dumps({**line, **labels, "document": each.document}, ensure_ascii=False), file=file)


def _key(tokens: list[str]) -> str:
    """The same however a sentence spaces its punctuation and encodes its accents."""
    return normalize("NFC", " ".join(tokens))


def _best_span(inside: NDArray[np.float64], outside: NDArray[np.float64]) -> tuple[int, int] | None:
    """The run of words that is most linked to the entity, and least to the rest of the sentence."""
    sums = np.r_[0, np.cumsum(inside - outside / 2 - LEAST_LINK)]
    gains = sums - np.minimum.accumulate(sums)
    end = int(gains.argmax())
    return (int(sums[:end].argmin()), end) if end else None


def _translations(path: Path) -> Iterator[tuple[str, str]]:
    for number, text in read_lines(path):
        try:
            line = parse(Translation, text)
        except ValueError as error:
            raise InputError(
                f"{path}, line {number}: {error}. A line of parallel text is a JSON object with `source` and `target`."
            ) from None
        yield line.source, line.target
