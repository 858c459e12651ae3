"""Features, kernels and the pretrained encoder, on SemEval-2010 task 8."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import mean
from typing import Any

from efire.experiments.survey.trial import VECTORS, Row, Trial
from efire.extractors.pairs import PairClassifier
from efire.text.corpus import read_corpus, read_lines

DATA = "semeval2010"


def macro_f1(gold: Sequence[str], predicted: Sequence[str]) -> float:
    """The task's own: the mean over the relations but Other, where a hit needs the right direction."""
    hits = Counter(_undirected(one) for one, other in zip(gold, predicted, strict=True) if one == other)
    stated = Counter(map(_undirected, (*gold, *predicted)))
    return 100 * mean(2 * hits[name] / stated[name] for name in set(map(_undirected, gold)) - {"Other"})


def _undirected(label: str) -> str:
    return label.partition("(")[0]


def _measure(trial: Trial, model: str, **options: Any) -> dict[str, float]:
    # The published figures train on the sentences that are held out here as dev.
    splits = ["train", "dev"] if trial.split == "test" else ["train"]
    lines = trial.sample([line.strip() for split in splits for _, line in read_lines(trial.file(DATA, split))])
    (corpus := trial.scratch / "train.jsonl").write_text("\n".join(lines), "utf-8")
    extractor = trial.train(corpus, model, **options)
    assert isinstance(extractor, PairClassifier)
    mentions = trial.sample(list(read_corpus(trial.file(DATA), labelled=True)))
    with trial.timing("extraction", len(mentions)):
        predicted = [extractor.relations[best] for best in extractor.distributions(mentions).argmax(1)]
    return {"macro F1": macro_f1([mention.relation or "" for mention in mentions], predicted)}


def _row(model: str, published: str = "", needs: tuple[str, ...] = ("spacy",), suffix: str = "", **options: Any) -> Row:
    return Row(model + suffix, (DATA,), partial(_measure, model=model, **options), published, needs=needs)


WINNER, BERT = "82.2 (Rink and Harabagiu)", "89.25 (R-BERT)"
NEURAL = ("torch", "transformers")
ROWS = [
    _row("maxent", needs=()),
    _row("features", WINNER),
    _row("features", WINNER, ("spacy", VECTORS), "-vectors", spacy_model=VECTORS),
    _row("subsequence-kernel"),
    _row("path-kernel"),
    _row("tree-kernel"),
    _row("composite-kernel", WINNER),
    _row("composite-kernel", WINNER, suffix="-approximate", landmarks=800),
    _row("transformer", BERT, NEURAL),
]
