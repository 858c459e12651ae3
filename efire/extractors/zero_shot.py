"""Relations from their names alone: does the sentence entail "Ada was born in London"? After Sainz et al. (2021)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from efire.extractors.base import Extractor, Found, batches
from efire.extractors.entailment import entailment
from efire.extractors.pairs import found_in
from efire.extractors.premises import hypothesis, is_anothers_life, joining, life_event, premises, templates
from efire.extractors.relations import Relation
from efire.extractors.settings import ENTAILMENT_MODEL
from efire.text.corpus import Mention
from efire.text.documents import Document
from efire.text.kinds import PEOPLE
from efire.text.parsing import ENGLISH, Parsed, parse_mentions

if TYPE_CHECKING:
    from spacy.tokens import Span

LEAST_SCORE = 0.1
MAX_PATH = 8
# The log-odds below which a reading is not checked against its whole sentence.
HOPELESS = 0.0
# The model says yes too readily. Its log-odds are scaled, and lowered for each name of no type and each other name
# between the two. The figures are those of a logistic regression on the dev splits of CoNLL04 and Re-DocRED, rounded.
SCALE, BIAS, UNTYPED, BETWEEN = 0.7, -1.8, -1.0, -0.4
# They are also lowered by a share of the lead of a likelier reading of the same sentence.
REVERSED, OTHER_RELATION, OTHER_SUBJECT, OTHER_OBJECT = 1.6, 0.35, 0.35, 0.5
# It agrees most readily with a vague phrase, such as "is part of". A phrase loses this share of what its mean log-odds
# on some unrelated statements have above those of an exact one.
VAGUENESS, EXACT = 0.5, -4.0
UNRELATED = (
    *("was born in", "works for", "wrote", "is a town in", "is the brother of", "was founded by", "is an album by"),
    *("played for", "is a subsidiary of", "won", "is a kind of", "is near"),
)


class Reading(NamedTuple):
    sentence: tuple[str | None, str]
    subject: str
    relation: str
    object: str

    @property
    def reverse(self) -> "Reading":
        return self._replace(subject=self.object, object=self.subject)


class Question(NamedTuple):
    part: str
    whole: str
    hypothesis: str
    template: str


@dataclass
class ZeroShot(Extractor):
    relations: Sequence[Relation]
    model: str = ENTAILMENT_MODEL
    spacy_model: str = ENGLISH
    max_path: int = MAX_PATH
    hopeless: float = HOPELESS

    parses = entities = True

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        for batch in batches(documents, 64):
            mentions = [mention for document in batch for mention in document.mentions()]
            for mention, scores in zip(mentions, self.scores(mentions), strict=True):
                yield from (found_in(mention, {name: score}) for name, score in scores.items() if score >= LEAST_SCORE)

    def scores(self, mentions: Sequence[Mention]) -> list[dict[str, float]]:
        """Each relation that fits a pair's types is scored on its own, by the best of its phrases."""
        parses = parse_mentions(mentions, self.spacy_model)
        asked = [list(self._questions(*each)) for each in zip(mentions, parses, strict=True)]
        answers = self._answers({question for own in asked for _, question in own})
        odds = _greatest(
            (reading, answers[question] - VAGUENESS * _vagueness(self.model, question.template))
            for own in asked
            for reading, question in own
        )
        mutual = {each.name for each in self.relations if each.is_mutual}
        odds |= {each: max(own, odds.get(each.reverse, own)) for each, own in odds.items() if each.relation in mutual}
        best = _greatest((rivalry, value) for reading, value in odds.items() for rivalry, _ in _rivalries(reading))

        def score(reading: Reading, doubt: float) -> float:
            own, reverse = odds[reading], reading.reverse
            leads = sum(weight * (best[rivalry] - own) for rivalry, weight in _rivalries(reading))
            return float(expit(SCALE * own + BIAS + doubt - leads - REVERSED * max(odds.get(reverse, own) - own, 0)))

        doubts = (
            _doubt(mention, parsed) if own else 0 for mention, parsed, own in zip(mentions, parses, asked, strict=True)
        )
        return [
            {each.relation: score(each, doubt) for each, _ in own} for own, doubt in zip(asked, doubts, strict=True)
        ]

    def _answers(self, questions: set[Question]) -> dict[Question, float]:
        """The mean log-odds on the part and on the whole. The whole is costly, and is read only if it might matter."""
        odds = self._log_odds({(each.part, each.hypothesis) for each in questions})
        open_ = {each for each in questions if odds[each.part, each.hypothesis] > self.hopeless}
        odds |= self._log_odds({(each.whole, each.hypothesis) for each in open_} - odds.keys())
        second = {each: odds[each.whole if each in open_ else each.part, each.hypothesis] for each in questions}
        return {each: (odds[each.part, each.hypothesis] + second[each]) / 2 for each in questions}

    def _log_odds(self, asked: set[tuple[str, str]]) -> dict[tuple[str, str], float]:
        pairs = sorted(asked)
        return dict(zip(pairs, _log_odds(self.model, pairs), strict=True))

    def _questions(self, mention: Mention, parsed: Parsed) -> Iterator[tuple[Reading, Question]]:
        head, tail = mention.head, mention.tail
        fitting = [relation for relation in self.relations if relation.admits(head.type, tail.type)]
        if not fitting or (head.type in PEOPLE and is_anothers_life(parsed)):
            return
        if len(joining(parsed)) <= self.max_path or life_event(parsed):
            subject, object_ = _name(head.entity, parsed.head), _name(tail.entity, parsed.tail)
            said = premises(parsed, subject, object_, head.type)
            for relation in fitting:
                reading = Reading((mention.document, mention.sentence), head.entity, relation.name, tail.entity)
                for template in templates(relation, self.spacy_model):
                    yield reading, Question(*said, hypothesis(template, subject, object_), template)


@cache
def _vagueness(model: str, template: str) -> float:
    pairs = [(f"Alden {words} Corvin.", hypothesis(template, "Alden", "Corvin")) for words in UNRELATED]
    return float(_log_odds(model, pairs).mean()) - EXACT


def _log_odds(model: str, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
    return np.asarray(logit(np.clip(entailment(model, pairs), 1e-4, 1 - 1e-4)))


def _rivalries(reading: Reading) -> list[tuple[Reading, float]]:
    return [
        (reading._replace(relation=""), OTHER_RELATION),
        (reading._replace(subject=""), OTHER_SUBJECT),
        (reading._replace(object=""), OTHER_OBJECT),
    ]


def _greatest(values: Iterable[tuple[Reading, float]]) -> dict[Reading, float]:
    return dict(sorted(values, key=lambda each: each[1]))


def _doubt(mention: Mention, parsed: Parsed) -> float:
    others = [
        each for each in joining(parsed) if each.ent_type_ and each not in parsed.head and each not in parsed.tail
    ]
    sides = (mention.head, parsed.head), (mention.tail, parsed.tail)
    is_guess = (side.type is None and not span.root.ent_type_ for side, span in sides)
    return BETWEEN * len(others) + UNTYPED * sum(is_guess)


def _name(entity: str, span: "Span") -> str:
    """The name for a pronoun, and the words of the text for an id."""
    is_description = len(span) == 2 and span[0].lower_ in ("the", "this") and span[1].is_lower
    return entity if is_description or span.root.pos_ in ("PRON", "DET") else span.text
