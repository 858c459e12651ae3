"""ReVerb (Fader, Soderland and Etzioni, 2011): relation phrases by a pattern of word classes, between noun phrases."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from efire.extractors.statements import OpenExtractor, Statement, fitted_weights

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

LETTERS = {
    **{"VERB": "V", "AUX": "V", "ADV": "R", "ADP": "P", "ADJ": "J", "DET": "D", "NUM": "C", "SYM": "C"},
    **{"NOUN": "N", "PROPN": "M", "PRON": "O"},
}
# V | V P | V W* P, with matches that touch taken as one.
RELATION = re.compile(r"(?:R?V+R?(?:[NJRODC]*P+)?)+")
NOUN_PHRASE = re.compile(r"D*(?:[JCNM]|(?<=[JCNM])[-S](?=[JCNM]))*[CNM]|O")
MAX_WORDS = 8


class ReVerb(OpenExtractor):
    """The paper also drops phrases with under 20 pairs in 500 million sentences. Here their length is limited."""

    @property
    def weights(self) -> dict[str, float]:  # type: ignore[override]
        return fitted_weights("reverb")

    def statements(self, sentence: "Span") -> Iterator[Statement]:
        letters, phrases = word_classes(sentence), noun_phrases(sentence)
        for match in RELATION.finditer(letters):
            start, end = match.span()
            lefts = [each for each in phrases if each[1] <= start]
            rights = [each for each in phrases if each[0] >= end]
            if not (lefts and rights) or end - start > MAX_WORDS:
                continue
            left, right = lefts[-1], rights[0]
            while letters[right[1] : right[1] + 1] == "P" and sentence[right[1]].lower_ == "of" and rights[1:]:
                rights.pop(0)
                right = right[0], rights[0][1]
            traits = surroundings(sentence, letters, left, match.span(), right)
            yield Statement(
                list(sentence[slice(*left)]), list(sentence[start:end]), [list(sentence[slice(*right)])], traits
            )


def word_classes(sentence: "Span") -> str:
    """A letter for each token."""
    return "".join(map(_letter, sentence))


def noun_phrases(sentence: "Span") -> list[tuple[int, int]]:
    return [match.span() for match in NOUN_PHRASE.finditer(word_classes(sentence))]


def surroundings(
    sentence: "Span", letters: str, left: tuple[int, int], relation: tuple[int, int], right: tuple[int, int]
) -> dict[str, float]:
    """The shallow features of the paper's confidence function."""
    padded, words = f"^{letters}$", letters[slice(*relation)]
    named = {
        f"before the subject {padded[left[0]]}",
        f"after the subject {padded[left[1] + 1]}",
        f"subject ends {letters[left[1] - 1]}",
        f"relation starts {sentence[relation[0]].tag_}",
        f"relation ends {words[-1]}",
        f"object ends {letters[right[1] - 1]}",
        f"after the object {padded[right[1] + 1]}",
    }
    return dict.fromkeys(sorted(named), 1.0) | {
        "words before the relation": min(relation[0] - left[1], 5) / 5,
        "words after the relation": min(right[0] - relation[1], 5) / 5,
        "nouns in the relation": min(words.count("N") + words.count("M"), 4) / 2,
        "verbs in the relation": min(words.count("V"), 4) / 2,
        "length of the relation": min(len(words), 12) / 6,
        "share of the sentence": (right[1] - left[0]) / len(letters),
    }


def _letter(token: "Token") -> str:
    if token.tag_ in ("WDT", "WP", "WP$", "EX", "WRB"):
        return "W"
    special = {"TO": "P", "POS": "S", "PRP$": "D", "HYPH": "-", ",": ","}.get(token.tag_)
    return special or ("R" if token.dep_ == "neg" else LETTERS.get(token.pos_, "&" if token.pos_ == "CCONJ" else "."))
