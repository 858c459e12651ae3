"""The document extractor, and the corpus that it learns from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, permutations
from pathlib import Path
from typing import Self

import numpy as np
import torch
from pydantic import BaseModel, Field, model_validator
from scipy.sparse import csr_array

from efire.errors import InputError
from efire.extractors.base import Extractor, Found, Parameters, Report
from efire.extractors.catalog.structured import DocumentSettings
from efire.extractors.document.features import entity_features, pair_features
from efire.extractors.document.network import Encoded, Graph, Network, fit
from efire.extractors.frozen import encoder_named
from efire.extractors.linear import Vocabulary
from efire.extractors.passages import Passage, passages
from efire.extractors.records import read_records
from efire.text.corpus import Name
from efire.text.documents import Document, read_documents
from efire.text.preparation import prepared

MIN_SCORE = 0.01
# A feature is kept if this many passages have it.
LEAST_PASSAGES = 2
FORM = "A line is a document in DocRED's format: `sents`, `vertexSet`, and `labels` that each hold `h`, `t` and `r`."


class _Place(BaseModel):
    name: str


class _Label(BaseModel):
    h: int = Field(ge=0)
    t: int = Field(ge=0)
    r: Name


class Labelled(BaseModel):
    sents: list[list[str]] = Field(min_length=1)
    places: list[list[_Place]] = Field(validation_alias="vertexSet")
    labels: list[_Label]

    @model_validator(mode="after")
    def _points_inside(self) -> Self:
        for label in self.labels:
            if not all(end < len(self.places) and self.places[end] for end in (label.h, label.t)):
                raise ValueError(f"{label.r} joins {label.h} and {label.t}, which are not both in `vertexSet`")
        return self

    def facts(self) -> Iterator[tuple[str, str, str]]:
        """An entity goes by its longest name."""
        for label in self.labels:
            subject, object_ = (max((place.name for place in self.places[end]), key=len) for end in (label.h, label.t))
            yield subject, label.r, object_


@dataclass
class DocumentLevel(Extractor):
    settings: DocumentSettings
    relations: list[str]
    # The corpus's type for each of its own and each of spaCy's, whose entities stand in where none are given.
    types: dict[str, str]
    entity_columns: Vocabulary
    pair_columns: Vocabulary
    network: Network

    parses = entities = True

    def __post_init__(self) -> None:
        self.spacy_model = self.settings.spacy_model

    @classmethod
    def train(cls, corpus: Path, settings: DocumentSettings, report: Report) -> Self:
        facts = [list(record.facts()) for record in read_records(corpus, Labelled, FORM)]
        documents = prepared(read_documents(corpus), settings.spacy_model, parses=True, entities=False)
        examples = [(part, own) for each, own in zip(documents, facts, strict=True) for part in passages(each)]
        if sum(bool(own) for _, own in examples) < 2:
            raise InputError(f"{corpus} has too little to learn from. It needs two documents with `labels`.")
        return cls.fit([part for part, _ in examples], [own for _, own in examples], settings, report)

    @classmethod
    def fit(
        cls,
        parts: Sequence[Passage],
        facts: Sequence[list[tuple[str, str, str]]],
        settings: DocumentSettings,
        report: Report,
    ) -> Self:
        relations = Vocabulary.of(sorted({relation for own in facts for _, relation, _ in own}))
        sizes = np.array([len(part.entities) for part in parts])
        entity_columns, entities = _tabulated(map(entity_features, parts), sizes)
        pair_columns, pairs = _tabulated(map(pair_features, parts), sizes * (sizes - 1))
        graphs = list(map(Graph, entities, pairs, (_encoded(part, settings.encoder) for part in parts)))
        encoded = graphs[0].encoded
        torch.manual_seed(settings.seed)
        vector, heads = (encoded.words.shape[1], encoded.attention.shape[2]) if encoded else (0, 0)
        network = Network(len(entity_columns), len(pair_columns), len(relations), vector, heads)
        fit(
            network,
            graphs,
            [_truth(*each, relations) for each in zip(parts, facts, strict=True)],
            settings.epochs,
            report,
        )
        return cls(settings, list(relations), _types(parts), entity_columns, pair_columns, network)

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        arrays, names = parameters
        entities, pairs = Vocabulary.of(names["entities"]), Vocabulary.of(names["pairs"])
        vector, heads = (
            arrays[name].shape[1] if name in arrays else 0 for name in ("words.weight", "attention.weight")
        )
        network = Network(len(entities), len(pairs), len(names["relations"]), vector, heads)
        network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        settings = DocumentSettings(**names["settings"])
        return cls(settings, names["relations"], names["types"], entities, pairs, network.eval())

    def parameters(self) -> Parameters:
        names = {"settings": self.settings.model_dump(), "relations": self.relations, "types": self.types}
        names |= {"entities": list(self.entity_columns), "pairs": list(self.pair_columns)}
        return Parameters({name: tensor.numpy() for name, tensor in self.network.state_dict().items()}, names)

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        for document in documents:
            typed = [each._replace(type=self.types.get(each.type or "", each.type)) for each in document.entities or ()]
            denied = document.denied_pairs()
            for passage in passages(replace(document, entities=typed)):
                yield from (each for each in self.found_in(passage, document.id) if each[:2] not in denied)

    def found_in(self, passage: Passage, document: str) -> Iterator[Found]:
        """A mention's sentence is the one or two in which its entities come nearest."""
        entities, pairs = (
            self.entity_columns.matrix(entity_features(passage)),
            self.pair_columns.matrix(pair_features(passage)),
        )
        with torch.inference_mode():
            scores = self.network(Graph(entities, pairs, _encoded(passage, self.settings.encoder)))[1].sigmoid().numpy()
        names = list(permutations(passage.entities, 2))
        for row, relation in np.argwhere(scores >= MIN_SCORE).tolist():
            pair = passage.nearest(*names[row])
            numbers = dict.fromkeys(passage.sentence[place.start] for place in (pair.first, pair.second))
            text = " ".join(passage.texts[number] for number in numbers)
            score = {self.relations[relation]: float(scores[row, relation])}
            yield Found(*names[row], score, document, text, pair.subject.type or None, pair.object.type or None)


def _tabulated(features: Iterable[Iterable[list[str]]], sizes: np.ndarray) -> tuple[Vocabulary, list[csr_array]]:
    owners = np.repeat(np.arange(len(sizes)), sizes).tolist()
    columns, matrix = Vocabulary.shared(chain.from_iterable(features), owners, LEAST_PASSAGES)
    return columns, [matrix[end - size : end] for size, end in zip(sizes, sizes.cumsum(), strict=True)]


def _truth(passage: Passage, facts: Iterable[tuple[str, str, str]], relations: Vocabulary) -> csr_array:
    row = {pair: number for number, pair in enumerate(permutations(passage.entities, 2))}
    truth = np.zeros((len(row), len(relations)), bool)
    for subject, relation, object_ in facts:
        if (subject, object_) in row:
            truth[row[subject, object_], relations[relation]] = True
    return csr_array(truth)


def _types(parts: Sequence[Passage]) -> dict[str, str]:
    places = ((part, place) for part in parts for places in part.entities.values() for place in places)
    counts = Counter((part.words[place.root].entity_type, place.type) for part, place in places)
    return dict(pair for pair, _ in reversed(counts.most_common())) | {own: own for _, own in counts}


def _encoded(passage: Passage, encoder: str | None) -> Encoded | None:
    if encoder is None:
        return None
    reading = encoder_named(encoder).read([word.text for word in passage.words])
    groups = [[at for place in places for at in range(place.start, place.end)] for places in passage.entities.values()]
    own = np.zeros((len(groups), len(passage.words)), np.float32)
    for row, group in zip(own, groups, strict=True):
        row[group] = 1 / len(group)
    foci, looks = (
        np.stack([reading.focus(group) for group in groups]),
        np.stack([reading.attention[group].max(0) for group in groups]),
    )
    shared = np.einsum("iwh,jwh->ijw", foci, foci, optimize=True)
    attention = np.stack([looks[:, group].max(1) for group in groups], 1) / np.float32(128)
    parts = reading.vectors, own, shared / shared.sum(2, keepdims=True).clip(1e-9), attention
    return Encoded(*(part.astype(np.float16) for part in parts))
