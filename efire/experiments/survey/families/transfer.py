"""Other domains and other languages, on CrossRE and its translations."""

from collections.abc import Sequence
from functools import partial
from statistics import mean
from typing import Any

from efire.experiments.survey.crossre import Record, mentions_in, micro_f1, read_records
from efire.experiments.survey.trial import VECTORS, Row, Trial
from efire.extractors.base import extractor_class
from efire.extractors.pairs import PairClassifier
from efire.extractors.projection import projections
from efire.extractors.registry import settings_for
from efire.text.corpus import Mention
from efire.text.parsing import ENGLISH, with_parses

SOURCE = "crossre"
LANGUAGES = {language: f"multi-crossre/{language}" for language in ("de", "es", "fr", "tr")}
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The encoder is scored on so many sentences of each language, since all of them would take longer than training.
ENCODED_SENTENCES = 150


def _domains(trial: Trial, spacy_model: str = ENGLISH) -> dict[str, float]:
    """Each domain in turn is the target: trained on its own sentences, or on the other domains'."""
    training, scored = (
        with_parses(mentions_in(_records(trial, SOURCE, split)), spacy_model) for split in ("train", trial.split)
    )

    def f1(*, inside: bool, generalise: bool) -> float:
        scores = []
        for domain in {each.document for each in scored} & {each.document for each in training}:
            chosen = [each for each in training if (each.document == domain) == inside]
            extractor = _fit(trial, "features", chosen, spacy_model=spacy_model, generalise=generalise)
            scores.append(_score(trial, extractor, [each for each in scored if each.document == domain]))
        return mean(scores)

    adapted, outside = f1(inside=False, generalise=True), f1(inside=False, generalise=False)
    inside = f1(inside=True, generalise=False)
    return {
        "% of the gap closed": 100 * (adapted - outside) / (inside - outside) if inside != outside else 0,
        "out of domain": outside,
        "adapted": adapted,
        "in domain": inside,
        "in domain, adapted": f1(inside=True, generalise=True),
    }


def _projection(trial: Trial) -> dict[str, float]:
    """The translations' own labels are used only for scoring."""
    originals = _records(trial, SOURCE, "train")
    training = mentions_in(originals)
    english = _score(trial, _fit(trial, "features", training), mentions_in(_records(trial, SOURCE)))
    # What the entities' types and names give without any translation.
    untranslated = _fit(trial, "features", training, spacy_model="blank:xx")
    scores, controls = {}, []
    for language, data in LANGUAGES.items():
        sides = ([" ".join(each["sentence"]) for each in side] for side in (originals, _records(trial, data, "train")))
        with trial.timing("training"):
            projected = list(projections(training, list(zip(*sides, strict=True))))
        scored = mentions_in(_records(trial, data))
        scores[language] = _score(trial, _fit(trial, "features", projected, spacy_model=f"blank:{language}"), scored)
        controls.append(_score(trial, untranslated, scored))
    return _beside_english(english, scores) | {"without projection": mean(controls)}


def _multilingual(trial: Trial) -> dict[str, float]:
    """Trained on English alone."""
    extractor = _fit(
        trial, "transformer", mentions_in(_records(trial, SOURCE, "train")), encoder=MULTILINGUAL, epochs=3
    )
    english, *others = (
        _score(trial, extractor, mentions_in(_records(trial, data, most=ENCODED_SENTENCES)))
        for data in (SOURCE, *LANGUAGES.values())
    )
    return _beside_english(english, dict(zip(LANGUAGES, others, strict=True)))


def _beside_english(english: float, others: dict[str, float]) -> dict[str, float]:
    return {"% of English": 100 * mean(others.values()) / english if english else 0, "en": english, **others}


def _records(trial: Trial, data: str, split: str | None = None, most: int | None = None) -> list[Record]:
    return trial.sample(read_records(trial.file(data, split)), most)


def _fit(trial: Trial, model: str, mentions: Sequence[Mention], **options: Any) -> PairClassifier:
    kind = extractor_class(model)
    assert issubclass(kind, PairClassifier)
    with trial.timing("training"):
        return kind.fit(mentions, settings_for(model, seed=trial.seed, **options), lambda share: None)


def _score(trial: Trial, extractor: PairClassifier, mentions: Sequence[Mention]) -> float:
    with trial.timing("extraction", len(mentions)):
        return micro_f1(mentions, [extractor.relations[best] for best in extractor.distributions(mentions).argmax(1)])


BERT, EVERY_LANGUAGE = "57.4 in domain (BERT-base)", (SOURCE, *LANGUAGES.values())
ROWS = [
    Row("domains-features", (SOURCE,), _domains, BERT, needs=("spacy",)),
    Row(
        "domains-features-vectors",
        (SOURCE,),
        partial(_domains, spacy_model=VECTORS),
        BERT,
        needs=("spacy", VECTORS),
    ),
    Row("languages-projection", EVERY_LANGUAGE, _projection, needs=("spacy",)),
    Row("languages-encoder", EVERY_LANGUAGE, _multilingual, needs=("torch", "transformers")),
]
