"""The n-ary extractor: classify pairs, take the graph's maximal cliques, and classify those."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from efire.errors import InputError
from efire.extractors import linear
from efire.extractors.base import Extractor, Found, Parameters, Report
from efire.extractors.catalog.structured import EncoderSettings
from efire.extractors.frozen import encoder_named, pair_vectors
from efire.extractors.instances import words_of
from efire.extractors.linear import Floats, Space
from efire.extractors.nary.corpus import FORM, Labelled, read_excerpts
from efire.extractors.nary.features import Clique, Scene, class_features, edge_features, marked, shape
from efire.extractors.passages import entity_at, marks_of
from efire.extractors.records import read_records
from efire.text.documents import Document
from efire.text.parsing import span_at
from efire.text.preparation import prepared

# An edge is drawn at each of these chances in turn, and each graph gives its cliques.
LEVELS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
MOST_CLIQUES = 50
MIN_SCORE = 0.02
# In characters, on each side of a sentence.
CONTEXT = 1500
TRAINING = {
    "edges": {"penalty": 8.0, "rate": 0.06, "epochs": 6},
    "cliques": {"penalty": 1.0, "rate": 0.3},
    "classes": {"penalty": 30.0, "rate": 0.03},
}
LENGTHS = {"edges": 8.0, "cliques": 3.0, "classes": 10.0}


class Fact(NamedTuple):
    relation: str
    # The role of each of its entities, which go by their places in the scene.
    roles: dict[int, str]
    score: float = 1.0


@dataclass
class Cliques(Extractor):
    settings: EncoderSettings
    relations: list[str]
    # An edge's label is 0, or the number from 1 of its two ends' roles.
    role_pairs: list[tuple[str, str]]
    scorers: dict[str, tuple[Space, Floats]]

    parses = entities = True

    def __post_init__(self) -> None:
        self.spacy_model = self.settings.spacy_model

    def read(self, corpus: Path, name: str = "") -> Iterator[Document]:
        return read_excerpts(corpus, name)

    @classmethod
    def train(cls, corpus: Path, settings: EncoderSettings, report: Report) -> Self:
        records = list(read_records(corpus, Labelled, FORM))
        documents = prepared(read_excerpts(corpus), settings.spacy_model, parses=True, entities=False)
        examples = [
            (scene, list(_given_facts(record, starts)))
            for document, record in zip(documents, records, strict=True)
            for scene, starts in scenes(document, settings.encoder)
        ]
        if sum(bool(facts) for _, facts in examples) < 3:
            raise InputError(f"{corpus} has too little to learn from. It needs three sentences with `rels`.")
        return cls.fit([scene for scene, _ in examples], [facts for _, facts in examples], settings, report)

    @classmethod
    def fit(
        cls, scenes: Sequence[Scene], facts: Sequence[list[Fact]], settings: EncoderSettings, report: Report
    ) -> Self:
        edges = [
            {
                edge: (fact.roles[edge[0]], fact.roles[edge[1]])
                for fact in own
                for edge in combinations(sorted(fact.roles), 2)
            }
            for own in facts
        ]
        relations = sorted({fact.relation for own in facts for fact in own})
        model = cls(settings, relations, sorted({roles for own in edges for roles in own.values()}), {})

        def learn(name: str, features: Sequence[Features], labels: Sequence[Sequence[int]], width: int) -> list[Floats]:
            owner = np.repeat(np.arange(len(labels)), [len(each) for each in labels])
            named, measured = (
                chain.from_iterable(each[0] for each in features),
                np.concatenate([each[1] for each in features]),
            )
            space, examples = Space.of(named, measured, owner.tolist(), LENGTHS[name])
            gradient = linear.cross_entropy(np.fromiter(chain.from_iterable(labels), np.intp))
            weights, logits = linear.cross_fit(
                examples, width, gradient, owner, len(labels), TRAINING[name] | {"seed": settings.seed}
            )
            model.scorers[name] = space, weights
            report(len(model.scorers) / len(TRAINING))
            return logits

        label = {roles: number for number, roles in enumerate(model.role_pairs, 1)}
        labels = [
            [label[own[edge]] if edge in own else 0 for edge in scene.edges]
            for scene, own in zip(scenes, edges, strict=True)
        ]
        logits = learn(
            "edges", [(edge_features(scene), scene.edge_vectors) for scene in scenes], labels, len(label) + 1
        )
        # Cliques are learnt from graphs whose edges were scored unseen, with the faults that new text will have.
        graphs = [_graph(scene, linear.softmax(each)) for scene, each in zip(scenes, logits, strict=True)]
        found, true = list(map(cliques_of, graphs)), [[tuple(sorted(fact.roles)) for fact in own] for own in facts]
        labels = [[int(clique in right) for clique in own] for own, right in zip(found, true, strict=True)]
        learn("cliques", list(map(_of_cliques, scenes, found, graphs)), labels, 2)
        labels = [[relations.index(fact.relation) for fact in own] for own in facts]
        learn("classes", list(map(_of_classes, scenes, true)), labels, len(relations))
        return model

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        arrays, names = parameters
        scorers = {name: (Space.restore(parameters, name), arrays[name]) for name in TRAINING}
        return cls(EncoderSettings(**names["settings"]), names["relations"], names["role_pairs"], scorers)

    def parameters(self) -> Parameters:
        names = {"settings": self.settings.model_dump(), "relations": self.relations, "role_pairs": self.role_pairs}
        arrays: dict[str, Floats] = {}
        for name, (space, weights) in self.scorers.items():
            own = space.parameters(name)
            arrays, names = arrays | own.arrays | {name: weights}, names | own.names
        return Parameters(arrays, names)

    def facts_in(self, scene: Scene) -> Iterator[Fact]:
        edges = self._chances("edges", (edge_features(scene), scene.edge_vectors))
        graph = _graph(scene, edges)
        found = cliques_of(graph)
        scores = self._chances("cliques", _of_cliques(scene, found, graph))[:, 1:]
        scores = scores * self._chances("classes", _of_classes(scene, found))
        for clique, row in zip(found, scores.tolist(), strict=True):
            votes: dict[int, dict[str, float]] = {node: defaultdict(float) for node in clique}
            for edge in combinations(clique, 2):
                for roles, chance in zip(self.role_pairs, edges[scene.edges[edge], 1:], strict=True):
                    for node, role in zip(edge, roles, strict=True):
                        votes[node][role] += chance
            chosen = {node: max(own, key=own.__getitem__) for node, own in votes.items()}
            yield from (
                Fact(name, chosen, score) for name, score in zip(self.relations, row, strict=True) if score >= MIN_SCORE
            )

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        for document in documents:
            denied = document.denied_pairs()
            for scene, _ in scenes(document, self.settings.encoder):
                for relation, roles, score in self.facts_in(scene):
                    members = {(role, scene.names[node]) for node, role in roles.items()}
                    if len(members) > 1 and denied.isdisjoint(combinations((name for _, name in members), 2)):
                        for node, link, name in triples_of(relation, members):
                            yield Found(node, name, {link: score}, document.id, scene.text)

    def _chances(self, name: str, features: "Features") -> Floats:
        space, weights = self.scorers[name]
        return linear.softmax(space.examples(*features).logits(weights))


Features = tuple[Iterable[list[str]], Floats]


def triples_of(relation: str, members: Iterable[tuple[str, str]]) -> list[tuple[str, str, str]]:
    """A node with a triple for each (role, entity), in the form that is resolved whole. One fact has one node."""
    kind, members = re.sub(r"\W+", "_", relation), sorted(members)
    node = f"_:{kind}-{hashlib.blake2b(json.dumps([relation, members]).encode(), digest_size=8).hexdigest()}"
    return [(node, f"{kind}:{'_'.join(role.split())}", name) for role, name in members]


def scenes(document: Document, encoder: str | None) -> Iterator[tuple[Scene, list[int]]]:
    """Each sentence that has two entities or more, with the characters of the document at which those start."""
    for sentence in document.sentences():
        if len(sentence.entities) < 2 or sentence.is_list:
            continue
        entities, words = sorted(sentence.entities, key=lambda each: each.start), words_of(sentence.parse)
        spans, first = [span_at(sentence.parse, each.start, each.end) for each in entities], sentence.parse.start
        places = [
            entity_at(words, span.start - first, span.end - first, each.type or "")
            for span, each in zip(spans, entities, strict=True)
        ]
        around = (
            getattr(document, "paragraph", "")
            or document.text[max(sentence.start - CONTEXT, 0) : sentence.start + CONTEXT]
        )
        reading = encoder_named(encoder).read([word.text for word in words]) if encoder else None
        vectors = pair_vectors(
            reading, [range(*place[:2]) for place in places], list(combinations(range(len(places)), 2))
        )
        names = [each.entity for each in entities]
        text = sentence.quoted if document.has_references else sentence.text
        scene = Scene(text, words, marks_of(words, places), names, places, marked(around, names), vectors)
        yield scene, [sentence.start + each.start for each in entities]


def _given_facts(record: Labelled, starts: list[int]) -> Iterator[Fact]:
    for fact in record.rels:
        wanted = [record.spans[place].start for place in fact.spans]
        if set(wanted) <= set(starts) and len(set(wanted)) > 1:
            yield Fact(fact.relation, dict(zip(map(starts.index, wanted), fact.roles, strict=True)))


def _graph(scene: Scene, edges: Floats) -> Floats:
    graph = np.zeros((len(scene.places),) * 2)
    graph[np.triu_indices_from(graph, 1)] = edges[:, 1:].sum(1).clip(1e-6)
    return graph + graph.T


def cliques_of(graph: Floats) -> list[Clique]:
    """The maximal cliques at each level, by Bron and Kerbosch's algorithm, and the likeliest edge if there are none."""
    import networkx

    found: set[Clique] = set()
    for level in {min(level, graph.max()) for level in LEVELS}:
        cliques = networkx.find_cliques(networkx.from_edgelist(np.argwhere(graph >= level).tolist()))
        found.update(tuple(sorted(clique)) for clique in islice(cliques, MOST_CLIQUES))
    return sorted(found)


def _of_cliques(scene: Scene, cliques: Sequence[Clique], graph: Floats) -> Features:
    repeats = ([f"repeats a name {len({scene.keys[node] for node in each}) < len(each)}"] for each in cliques)
    return repeats, np.array([shape(each, graph) for each in cliques], np.float32)


def _of_classes(scene: Scene, cliques: Sequence[Clique]) -> Features:
    vectors = [scene.edge_vectors[[scene.edges[edge] for edge in combinations(each, 2)]].mean(0) for each in cliques]
    return (class_features(scene, each) for each in cliques), np.array(vectors, np.float32).reshape(
        len(cliques), scene.edge_vectors.shape[1]
    )
