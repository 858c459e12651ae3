"""The joint extractor: from raw text to typed entities and their relations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from efire.extractors.base import Extractor, Found, Parameters, Report
from efire.extractors.catalog.structured import JointSettings
from efire.extractors.frozen import encoder_named
from efire.extractors.instances import words_of
from efire.extractors.joint import decoders, table
from efire.extractors.joint.chart import Chart, Labelling
from efire.extractors.joint.corpus import Annotated, read_annotated
from efire.extractors.joint.links import Text
from efire.extractors.joint.scorers import LEANING, Scorers, Truth, log_fit
from efire.extractors.lexicon import Lexicon
from efire.extractors.linear import Space, softmax
from efire.text.corpus import Argument
from efire.text.documents import Document
from efire.text.entities import find_entities
from efire.text.modality import is_asserted_between
from efire.text.parsing import parse_texts
from efire.text.sentences import Sentence

if TYPE_CHECKING:
    from spacy.tokens import Span

# In words. A longer sentence is read in parts.
LONGEST = 250
DECODERS = {
    "pipeline": decoders.pipeline,
    "ilp": decoders.ilp,
    "belief-propagation": decoders.belief_propagation,
    "card-pyramid": decoders.card_pyramid,
}


@dataclass
class Joint(Extractor):
    """Type k + 1 is `types[k]`. Label 2k + 1 is `relations[k]` from left to right, and 2k + 2 from right to left."""

    settings: JointSettings
    types: list[str]
    relations: list[str]
    scorers: Scorers
    global_weights: dict[str, float]

    parses = True

    def __post_init__(self) -> None:
        self.spacy_model = self.settings.spacy_model

    @classmethod
    def train(cls, corpus: Path, settings: JointSettings, report: Report) -> Self:
        sentences = read_annotated(corpus)
        types = sorted({span.type for sentence in sentences for span in sentence.entities})
        relations = sorted({link.type for sentence in sentences for link in sentence.relations})
        truths = [_truth(sentence, types, relations) for sentence in sentences]
        fits = np.zeros((2 * len(relations) + 1, len(types) + 1, len(types) + 1), bool)
        for truth in truths:
            for (left, right), label in truth.links.items():
                opposite = label + 1 if label % 2 else label - 1
                fits[label, truth.types[left], truth.types[right]] = True
                fits[opposite, truth.types[right], truth.types[left]] = True
        fits[0] = True
        docs = parse_texts(([sentence.tokens] for sentence in sentences), settings.spacy_model)
        texts = [_text(doc[:], settings.encoder) for doc in docs]
        lexicon = Lexicon.available(settings.spacy_model)
        scorers, charts = Scorers.fit(texts, truths, fits, lexicon, settings.seed, report)
        weights = table.learn(charts, (truth.among(chart.spans) for truth, chart in zip(truths, charts, strict=True)))
        return cls(settings, types, relations, scorers, weights)

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        arrays, names = parameters
        words, pairs = Space.restore(parameters, "words"), Space.restore(parameters, "pairs")
        scorers = Scorers(Lexicon(*names["lexicon"]), arrays["fits"], words, arrays["words"], pairs, arrays["pairs"])
        return cls(JointSettings(**names["settings"]), names["types"], names["relations"], scorers, names["global"])

    def parameters(self) -> Parameters:
        scorers = self.scorers
        words, pairs = scorers.words.parameters("words"), scorers.pairs.parameters("pairs")
        arrays = {"fits": scorers.fits, "words": scorers.word_weights, "pairs": scorers.pair_weights}
        names: dict[str, Any] = {
            "settings": self.settings.model_dump(),
            "types": self.types,
            "relations": self.relations,
        }
        names |= {"lexicon": scorers.lexicon, "global": self.global_weights}
        return Parameters(arrays | words.arrays | pairs.arrays, names | words.names | pairs.names)

    def chart(self, sentence: "Span") -> Chart:
        return self.scorers.chart(_text(sentence, self.settings.encoder))

    def decode(self, chart: Chart, decoder: str) -> Labelling:
        return table.search(chart, self.global_weights) if decoder == "table" else DECODERS[decoder](chart)

    def triples(self, labelling: Labelling) -> Iterator[tuple[int, str, int]]:
        """The subject's span, the relation and the object's span."""
        for (left, right), label in labelling.links.items():
            relation, backward = divmod(label - 1, 2)
            yield (right, self.relations[relation], left) if backward else (left, self.relations[relation], right)

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        for document in documents:
            full_names = {(each.start, each.end): each.entity for each in find_entities(document.parse)}
            for sentence in document.parse.sents:
                for start in range(0, len(sentence), LONGEST):
                    yield from self._found(sentence[start : start + LONGEST], document.id, full_names)

    def _found(self, sentence: "Span", document: str, full_names: dict[tuple[int, int], str]) -> Iterator[Found]:
        def argument(span: "Span") -> Argument:
            """A pronoun that stands for nothing has no name."""
            words = " ".join(span.text.split()) * (span.root.pos_ != "PRON" or len(span) > 1)
            name = full_names.get((span.start_char, span.end_char), words)
            return Argument(name, span.start_char - sentence.start_char, span.end_char - sentence.start_char)

        chart = self.chart(sentence)
        labelling = self.decode(chart, self.settings.decoder)
        for (pair, label), (head, relation, tail) in zip(labelling.links.items(), self.triples(labelling), strict=True):
            logits = chart.relations[pair] + log_fit(chart.fits, *chart.chances[list(pair)])
            logits[0] = LEANING
            spans = [sentence[slice(*chart.spans[span])] for span in (head, tail)]
            subject, object_ = map(argument, spans)
            if subject.entity and object_.entity not in ("", subject.entity) and is_asserted_between(*spans):
                quoted = Sentence(document, sentence.text, [subject, object_]).quoted
                kinds = [self.types[labelling.types[span] - 1] for span in (head, tail)]
                score = float(softmax(logits)[label])
                yield Found(subject.entity, object_.entity, {relation: score}, document, quoted, *kinds)


def _text(sentence: "Span", encoder: str | None) -> Text:
    words = words_of(sentence)
    return Text(words, encoder_named(encoder).read([word.text for word in words]) if encoder else None)


def _truth(sentence: Annotated, types: Sequence[str], relations: Sequence[str]) -> Truth:
    spans = [(span.start, span.end) for span in sentence.entities]
    links = {}
    for link in sentence.relations:
        head, tail = spans[link.head], spans[link.tail]
        links[min(head, tail), max(head, tail)] = 2 * relations.index(link.type) + 1 + (head > tail)
    return Truth({span: types.index(each.type) + 1 for span, each in zip(spans, sentence.entities, strict=True)}, links)
