"""Open extraction: statements in the words of their sentence, and the facts that they give."""

import json
import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

from efire.extractors.base import Extractor, Found
from efire.text.corpus import Argument
from efire.text.documents import Document
from efire.text.modality import is_asserted, is_excepted_between
from efire.text.parsing import span_at
from efire.text.sentences import Sentence

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

Words = list["Token"]
NOUNS = ("NOUN", "PROPN")
# A fact about a plain noun is less often worth having than one between names.
UNNAMED = 0.6


class Statement(NamedTuple):
    """A predicate of no words is an implied "is". `traits` are what its confidence is reckoned from."""

    subject: Words
    predicate: Words
    arguments: list[Words]
    traits: Mapping[str, float]

    def texts(self) -> tuple[str, str, str]:
        words = self.subject, self.predicate, [token for each in self.arguments for token in each]
        subject, predicate, rest = (" ".join(token.text for token in each) for each in words)
        return subject, predicate or "is", rest


class OpenExtractor(Extractor):
    """It needs no list of relations: each is named by the words that state it."""

    parses = entities = True
    weights: Mapping[str, float]

    @abstractmethod
    def statements(self, sentence: "Span") -> Iterable[Statement]: ...

    def confidence(self, statement: Statement) -> float:
        odds = self.weights.get("", 0) + sum(self.weights.get(name, 0) * x for name, x in statement.traits.items())
        return 1 / (1 + math.exp(-max(odds, -30)))

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        for sentence in (each for document in documents for each in document.sentences() if not each.is_list):
            entities = {t.i: each for each in sentence.entities for t in span_at(sentence.parse, each.start, each.end)}
            best: dict[tuple[Argument, str, Argument], float] = {}
            for statement in self.statements(sentence.parse):
                for subject, relation, object_, worth in _facts(statement, entities):
                    triple = subject._replace(start=0, end=0), relation, object_._replace(start=0, end=0)
                    best[triple] = max(best.get(triple, 0), worth * self.confidence(statement))
            yield from (_found(*triple, score, sentence) for triple, score in best.items())


@cache
def fitted_weights(name: str) -> dict[str, float]:
    """As `python -m benchmarks.documents.carb --fit` wrote them."""
    return dict(json.loads((files("efire.extractors") / "confidence.json").read_text("utf-8"))[name])


def head_of(words: Sequence["Token"]) -> "Token":
    inside = {token.i for token in words}
    tops = [token for token in words if token.head.i not in inside or token.head == token]
    return next((token for token in tops if token.pos_ in (*NOUNS, "PRON", "NUM")), tops[0])


def _found(subject: Argument, relation: str, object_: Argument, score: float, sentence: Sentence) -> Found:
    where = sentence.document, sentence.quoted
    return Found(subject.entity, object_.entity, {relation: score}, *where, subject.type, object_.type)


def _facts(statement: Statement, entities: dict[int, Argument]) -> Iterator[tuple[Argument, str, Argument, float]]:
    """One for each argument. "Ada won a medal in Oslo" gives (Ada, won, medal) and (Ada, won medal in, Oslo)."""
    verbs = [token for token in statement.predicate if token.pos_ in ("VERB", "AUX") and token.dep_[:3] != "aux"]
    head = head_of(statement.subject)
    subject = entities.get(head.i) or (None if _is_anaphoric(head) else _plain(head))
    said = verbs or [token.head for token in statement.predicate if token.dep_[:3] == "aux"]
    if not subject or not all(map(is_asserted, said)) or any(each.tag_ == "TO" for each in statement.predicate[:1]):
        return
    relation = [_word(token) for token in statement.predicate if _names_relation(token, verbs)] or ["is"]
    arguments = list(statement.arguments)
    if arguments and statement.predicate and statement.predicate[-1].dep_ in ("prep", "agent"):
        relation, arguments[0] = relation[:-1], [statement.predicate[-1], *arguments[0]]
    for number, words in enumerate(arguments):
        for phrase, token in _objects(words, entities):
            object_ = None if is_excepted_between(head, token) else entities.get(token.i) or _plain(token)
            if object_ and object_.entity != subject.entity and (token.i in entities or not number):
                worth = (1 if head.i in entities else UNNAMED) * (1 if token.i in entities else UNNAMED)
                yield subject, " ".join([*relation, *phrase]), object_, worth
        if not number and (direct := head_of(words)).pos_ in (*NOUNS, "ADJ") and words[0].pos_ != "ADP":
            if direct.i in entities:  # A name would make a relation that no other fact has.
                return
            relation = [*relation, direct.lower_]


def _objects(words: Words, entities: dict[int, Argument]) -> Iterator[tuple[list[str], "Token"]]:
    """An argument's nouns, each with the words that lead to it: "as mayor of Calgary" leads on to Calgary."""
    inside, opening = (
        {token.i for token in words},
        next((n for n, each in enumerate(words) if each.pos_ != "ADP"), None),
    )
    if opening is None:
        return
    pending = [([token.lower_ for token in words[:opening]], head_of(words[opening:]))]
    for phrase, token in pending:
        if token.pos_ in ("VERB", "AUX") and token.i not in entities:
            continue
        yield phrase, token
        for child in (each for each in token.rights if each.i in inside):
            if child.dep_ == "conj" or (child.dep_ == "appos" and token.i not in entities):
                pending.append((phrase, child))
            elif child.dep_ == "prep" and not child.n_lefts and token.i not in entities and len(phrase) < 2:
                further = (each for each in child.rights if each.i in entities and each.i in inside)
                pending += [([*phrase, token.lower_, child.lower_], each) for each in further]


def _plain(head: "Token") -> Argument | None:
    """A noun with the words that qualify it."""
    if head.pos_ not in NOUNS:
        return None
    first = min((each.left_edge.i for each in head.lefts if each.dep_ in ("compound", "amod")), default=head.i)
    return Argument(" ".join(head.doc[first : head.i + 1].text.split()), 0, 0)


def _is_anaphoric(head: "Token") -> bool:
    """As a subject, "the tracks" or "her brother" means something only in its place."""
    return any(each.dep_ in ("det", "poss", "nummod") or each.lower_ in ("other", "such") for each in head.lefts)


def _names_relation(token: "Token", verbs: Words) -> bool:
    return token in verbs or token.tag_ == "TO" or token.pos_ not in ("AUX", "ADV", "DET", "PUNCT", "VERB")


def _word(token: "Token") -> str:
    return "is" if token.lemma_ == "be" and token.dep_ != "xcomp" else token.lower_
