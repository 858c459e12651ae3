"""TextRunner (Banko et al., 2007): a parser labels a sample of the text, and naive Bayes learns from that alone."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from efire.extractors.base import Found
from efire.extractors.reverb import noun_phrases, surroundings, word_classes
from efire.extractors.statements import OpenExtractor, Statement, head_of
from efire.text.documents import Document
from efire.text.modality import path_between

if TYPE_CHECKING:
    from spacy.tokens import Span

SAMPLE = 5000
MAX_GAP = 12
MAX_PATH = 5
CLAUSE_BOUNDS = {"advcl", "ccomp", "parataxis"}
# Naive Bayes takes features that go together for separate evidence, and is far too sure.
TEMPER = 0.5
LEAST_CONFIDENCE = 0.2


class TextRunner(OpenExtractor):
    """The paper's count of redundancy is left to efire."""

    whole_corpus = True

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        documents = list(documents)
        self.learn(sentence for document in documents for sentence in document.parse.sents)
        return super().extract(documents)

    def learn(self, sentences: Iterable["Span"]) -> None:
        counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
        for candidate in (each for sentence in islice(sentences, SAMPLE) for each in _candidates(sentence)):
            counts[_is_trustworthy(candidate)].update(["", *candidate.traits])
        good, bad = counts[True], counts[False]
        prior = (good[""] + 1) / (bad[""] + 1)
        # Each count is smoothed towards the prior, so that a rare feature says little.
        ratios = {name: (good[name] + 2 * prior) / (bad[name] + 2) / prior for name in good | bad}
        self.weights = {name: TEMPER * math.log(ratio) for name, ratio in ratios.items()} | {"": math.log(prior)}

    def statements(self, sentence: "Span") -> list[Statement]:
        return [each for each in _candidates(sentence) if self.confidence(each) >= LEAST_CONFIDENCE]


def _candidates(sentence: "Span") -> Iterator[Statement]:
    """Two noun phrases, and the words between them from the verb on, less adverbs."""
    letters, phrases = word_classes(sentence), noun_phrases(sentence)
    for number, left in enumerate(phrases):
        for right in (each for each in phrases[number + 1 : number + MAX_GAP] if each[0] - left[1] <= MAX_GAP):
            start = letters.find("V", left[1], right[0])
            if start >= 0:
                traits = surroundings(sentence, letters, left, (start, right[0]), right)
                named = [name if value == 1 else f"{name} {value:.1f}" for name, value in traits.items()]
                named += [f"lead {letters[left[1] : start]}", f"relation {letters[start : right[0]]}"]
                predicate = [token for token in sentence[start : right[0]] if token.pos_ != "ADV"]
                subject, object_ = list(sentence[slice(*left)]), list(sentence[slice(*right)])
                yield Statement(subject, predicate, [object_], dict.fromkeys(named, 1.0))


def _is_trustworthy(candidate: Statement) -> bool:
    """A short chain from a subject through the relation's verb, within one clause."""
    subject = head_of(candidate.subject)
    path = path_between(subject, head_of(candidate.arguments[0]))
    if not 2 < len(path) <= MAX_PATH or any(token not in candidate.predicate for token in path[1:-1]):
        return False
    is_subject = subject.dep_.startswith(("nsubj", "sb")) or path[1].dep_ in ("relcl", "acl", "acl:relcl")
    return is_subject and path[-1].head == path[-2] and not any(token.dep_ in CLAUSE_BOUNDS for token in path[2:])
