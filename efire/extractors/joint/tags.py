"""Entities as tags on words: a conditional random field over O and each type's Begin, Inside, Last and Unit."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from efire.extractors.instances import Word
from efire.extractors.linear import Floats, Gradient, Rows

BEGIN, INSIDE, LAST, UNIT = range(4)
LONGEST_NAME = 16
MOST_CANDIDATES = 40
LEAST_CHANCE = 0.02


class Candidates(NamedTuple):
    """Spans that may be entities, in order, with a column for each type."""

    spans: list[tuple[int, int]]
    # Against the same words as no entity.
    log_odds: Floats
    chances: Floats


def word_features(words: Sequence[Word]) -> Iterator[list[str]]:
    texts, shapes, names = [word.text.lower() for word in words], [_shape(word.text) for word in words], _names(words)
    padded = [["", "", *values, "", ""] for values in (texts, shapes, names, [word.tag for word in words])]
    for place, word in enumerate(words):
        text, shape, name, tag = (values[place : place + 5] for values in padded)
        found = [
            f"{kind}{at} {value}"
            for kind, values in zip("wsnt", (text, shape, name, tag), strict=True)
            for at, value in enumerate(values)
        ]
        found += [
            f"{kind}{at} {values[at]} {values[at + 1]}"
            for kind, values in (("ww", text), ("ss", shape))
            for at in (1, 2)
        ]
        yield [
            *found,
            *(f"ending {text[2][-size:]}" for size in (2, 3, 4)),
            f"start {text[2][:3]}",
            f"shapes {' '.join(shape[1:4])}",
            f"names {' '.join(name[1:4])}",
            f"name {name[2]} {shape[2]}",
            f"after {text[1]} {shape[2]}",
            f"before {shape[2]} {text[3]}",
            f"role {word.dependency} {shape[2]}",
            f"under {word.dependency} {words[word.parent].lemma}",
            *_run(texts, shapes, place),
        ]


def _run(texts: list[str], shapes: list[str], place: int) -> Iterator[str]:
    """The words at and beyond the ends of a run of capitals tell the type of all its words."""
    if shapes[place].startswith("X"):
        start = end = place
        while start and shapes[start - 1].startswith("X"):
            start -= 1
        while end + 1 < len(shapes) and shapes[end + 1].startswith("X"):
            end += 1
        yield from (f"run from {texts[start]}", f"run to {texts[end]}")
        yield from (f"run after {texts[start - 1 : start]}", f"run before {texts[end + 1 : end + 2]}")


def _shape(text: str) -> str:
    kinds = ("X" if each.isupper() else "x" if each.isalpha() else "9" if each.isdigit() else each for each in text)
    return "".join(kind for kind, _ in groupby(kinds))


def _names(words: Sequence[Word]) -> list[str]:
    """spaCy's entity types, with each word's place in its name."""
    kinds = ["", *(word.entity_type for word in words), ""]
    return [
        kind and f"{'[' * (kind != before)}{kind}{']' * (kind != after)}"
        for before, kind, after in zip(kinds, kinds[1:], kinds[2:], strict=False)
    ]


def tags_of(length: int, entities: Iterable[tuple[int, int, int]]) -> Rows:
    """From (start, end, type). Of entities that overlap, the longest is kept."""
    tags = np.zeros(length, np.intp)
    for start, end, kind in sorted(entities, key=lambda entity: entity[0] - entity[1]):
        if not tags[start:end].any():
            parts = [UNIT] if end - start == 1 else [BEGIN, *[INSIDE] * (end - start - 2), LAST]
            tags[start:end] = 1 + 4 * kind + np.array(parts)
    return tags


@cache
def _legal(width: int) -> Floats:
    """Which tag may follow which."""
    kind, part = np.divmod(np.arange(width) - 1, 4)
    is_open, goes_on = np.isin(part, (BEGIN, INSIDE)), np.isin(part, (INSIDE, LAST))
    return np.where(is_open[:, None], goes_on & (kind[:, None] == kind), ~goes_on).astype(float)


def _messages(odds: Floats) -> tuple[Floats, Floats]:
    """Forward and backward, for sentences side by side: what all before a word, and all after it, say of its tag."""
    legal = _legal(odds.shape[2])
    before, after = np.empty_like(odds), np.empty_like(odds)
    before[0], after[-1] = legal[0], legal[:, 0]
    for place in range(1, len(odds)):
        forward, backward = before[place - 1] * odds[place - 1], after[-place] * odds[-place]
        before[place] = forward @ legal / forward.sum(1, keepdims=True)
        after[-place - 1] = backward @ legal.T / backward.sum(1, keepdims=True)
    return before, after


def _odds(logits: Floats) -> Floats:
    return np.asarray(np.exp((logits - logits.max(1, keepdims=True)).clip(-50), dtype=float))


def gradient(tags: Rows, places: Rows) -> Gradient:
    """Of the log-likelihood of whole sentences. `places` counts each word from the start of its own."""

    def errors(rows: Rows, logits: Floats) -> Floats:
        place = places[rows]
        sentence = np.cumsum(place == 0) - 1
        odds = np.zeros((place.max() + 1, sentence[-1] + 1, logits.shape[1]))
        odds[..., 0] = 1
        odds[place, sentence] = _odds(logits)
        before, after = _messages(odds)
        chances = (before * odds * after)[place, sentence]
        chances /= chances.sum(1, keepdims=True)
        chances[np.arange(len(rows)), tags[rows]] -= 1
        return np.asarray(chances)

    return errors


def candidates(logits: Floats) -> Candidates:
    odds = _odds(logits)
    before, after = (each[:, 0] for each in _messages(odds[:, None]))
    ahead = (odds * after).sum(1)
    total = (before * odds * after).sum(1)
    before, odds, after = (each[:, 1:].reshape(len(odds), -1, 4) for each in (before, odds, after))
    gains = (logits[:, 1:] - logits[:, :1]).reshape(odds.shape)
    opening = before * odds / total[:, None, None]
    chance, log_odds = opening[..., UNIT] * after[..., UNIT], gains[..., UNIT]
    open_chance, open_gain = opening[..., BEGIN], gains[..., BEGIN]
    found = []
    for size in range(1, min(LONGEST_NAME, len(odds)) + 1):
        found += [
            ((at, at + size), log_odds[at], chance[at]) for at in np.flatnonzero(chance.sum(1) >= LEAST_CHANCE).tolist()
        ]
        step = odds[size:] / ahead[size:, None, None]
        chance, log_odds = (
            open_chance[:-1] * step[..., LAST] * after[size:, :, LAST],
            open_gain[:-1] + gains[size:, :, LAST],
        )
        open_chance, open_gain = open_chance[:-1] * step[..., INSIDE], open_gain[:-1] + gains[size:, :, INSIDE]
    found = sorted(sorted(found, key=lambda each: -each[2].sum())[:MOST_CANDIDATES], key=lambda each: each[0])
    shape = len(found), odds.shape[1]
    return Candidates([each[0] for each in found], *(np.reshape([each[at] for each in found], shape) for at in (1, 2)))
