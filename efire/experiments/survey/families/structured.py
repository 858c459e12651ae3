"""Joint extraction on CoNLL04, documents on Re-DocRED, and n-ary facts on drug combinations."""

from collections.abc import Set
from functools import partial
from pathlib import Path
from typing import Any, get_args

from efire.experiments.survey.trial import Row, Trial
from efire.extractors.base import Extractor
from efire.extractors.catalog.structured import Decoder, JointSettings
from efire.extractors.extraction import run_on
from efire.extractors.records import read_records
from efire.text.corpus import read_lines
from efire.text.preparation import prepared

ENCODER = "google-bert/bert-base-cased"
WITH_ENCODER = ("spacy", "torch", "transformers")
# The scores from which a fact counts, chosen on training data.
DOCUMENT_CUT, NARY_CUT, POSITIVE_CUT = 0.3, 0.3, 0.275


def f1(found: Set[Any], gold: Set[Any]) -> float:
    return 200 * len(found & gold) / max(len(found) + len(gold), 1)


def _lines(trial: Trial, data: str, *splits: str) -> list[str]:
    return [line.strip() for split in splits for _, line in read_lines(trial.file(data, split))]


def _corpus(trial: Trial, name: str, lines: list[str]) -> Path:
    (path := trial.scratch / f"{name}.jsonl").write_text("\n".join(trial.sample(lines)), "utf-8")
    return path


def _trained(trial: Trial, data: str, model: str, encoder: str | None = None) -> tuple[Extractor, Path]:
    """With the file to score on. As in the published figures, dev is learnt from before test is scored."""
    training = _corpus(trial, "training", _lines(trial, data, "train", *["dev"] * (trial.split == "test")))
    return trial.train(training, model, encoder=encoder), _corpus(trial, "unseen", _lines(trial, data, trial.split))


def _joint(trial: Trial, encoder: str | None) -> dict[str, float]:
    """Strict and micro: a relation needs its direction, and the span and type of both entities."""
    from efire.extractors.joint.corpus import read_annotated
    from efire.extractors.joint.model import Joint

    model, unseen = _trained(trial, "conll04", "joint", encoder)
    assert isinstance(model, Joint)
    sentences, default = read_annotated(unseen), JointSettings().decoder
    with trial.timing("extraction", len(sentences)):
        charts = [model.chart(each.parse[:]) for each in prepared(model.read(unseen), model.spacy_model, True, False)]
        answers = {default: [model.decode(chart, default) for chart in charts]}
    answers |= {name: [model.decode(chart, name) for chart in charts] for name in get_args(Decoder) if name != default}
    spans = [
        [(number, each.start, each.end, each.type) for each in own.entities] for number, own in enumerate(sentences)
    ]
    gold = {
        (own[link.head], link.type, own[link.tail])
        for own, each in zip(spans, sentences, strict=True)
        for link in each.relations
    }
    figures = {}
    for name, labellings in answers.items():
        entities, relations = set(), set()
        for number, (chart, labelling) in enumerate(zip(charts, labellings, strict=True)):
            typed = {
                at: (number, *chart.spans[at], model.types[kind - 1]) for at, kind in enumerate(labelling.types) if kind
            }
            entities |= set(typed.values())
            relations |= {(typed[head], relation, typed[tail]) for head, relation, tail in model.triples(labelling)}
        figures[f"relation F1, {name}"] = f1(relations, gold)
        if name in (default, "pipeline"):
            figures[f"entity F1, {name}"] = f1(entities, {span for own in spans for span in own})
    return figures


def _document(trial: Trial) -> dict[str, float]:
    """There is no training split. Dev stands in for it, and its last fifth for dev."""
    from efire.extractors.document.model import FORM, Labelled

    lines = _lines(trial, "redocred", "dev")
    cut = len(lines) * 4 // 5
    training, held = (lines, _lines(trial, "redocred", "test")) if trial.split == "test" else (lines[:cut], lines[cut:])
    model = trial.train(_corpus(trial, "training", training), "document")
    documents = list(model.read(unseen := _corpus(trial, "unseen", held)))
    with trial.timing("extraction", len(documents)):
        mentions = list(run_on(model, documents))
    found = {
        (each.document, each.subject, relation, each.object)
        for each in mentions
        for relation, score in each.scores.items()
        if score >= DOCUMENT_CUT
    }
    records = list(read_records(unseen, Labelled, FORM))
    gold = {
        (document.id, *fact) for document, record in zip(documents, records, strict=True) for fact in record.facts()
    }
    # Two entities of one name are one here, and the official score tells them apart: only one of their facts is a hit.
    official = sum(len({(label.h, label.r, label.t) for label in record.labels}) for record in records)
    together = {
        (document.id, one.entity, other.entity)
        for document in documents
        for sentence in document.sentences()
        for one in sentence.entities
        for other in sentence.entities
    }
    across = [{fact for fact in facts if (*fact[:2], fact[3]) not in together} for facts in (found, gold)]
    hits = len(found & gold)
    return {
        "F1": 200 * hits / (len(found) + official),
        "recall": 100 * hits / official,
        "F1 across sentences": f1(*across),
    }


def _nary(trial: Trial) -> dict[str, float]:
    """Exact: the same set of spans in the same sentence."""
    from efire.extractors.nary.corpus import FORM, Labelled
    from efire.extractors.nary.model import Cliques, scenes

    model, unseen = _trained(trial, "drug-combo", "n-ary")
    assert isinstance(model, Cliques)
    records = list(read_records(unseen, Labelled, FORM))
    positive, total = set(), dict[Any, float]()
    with trial.timing("extraction", len(records)):
        for number, document in enumerate(prepared(model.read(unseen), model.spacy_model, True, False)):
            for scene, starts in scenes(document, None):
                for relation, roles, score in model.facts_in(scene):
                    drugs = number, frozenset(starts[node] for node in roles)
                    total[drugs] = total.get(drugs, 0.0) + score
                    if relation == "POS" and score >= POSITIVE_CUT:
                        positive.add(drugs)
    gold = {
        (number, frozenset(record.spans[place].start for place in fact.spans)): fact.relation
        for number, record in enumerate(records)
        for fact in record.rels
    }
    return {
        "positive F1": f1(positive, {drugs for drugs, relation in gold.items() if relation == "POS"}),
        "any F1": f1({drugs for drugs, score in total.items() if score >= NARY_CUT}, gold.keys()),
    }


ROWS = [
    Row("joint", ("conll04",), partial(_joint, encoder=None), "61.0 (table filling)", "sentences", ("spacy",)),
    Row(
        "joint-encoder",
        ("conll04",),
        partial(_joint, encoder=ENCODER),
        "64.4 (biaffine); 75.0 (SpERT on RoBERTa)",
        "sentences",
        WITH_ENCODER,
    ),
    Row(
        "document",
        ("redocred",),
        _document,
        "77.6 (ATLOP, from six times the documents)",
        "documents",
        ("spacy", "torch"),
    ),
    Row("n-ary", ("drug-combo",), _nary, "61.8 (PubMedBERT)", "sentences", ("spacy",)),
]
