"""Each kind of extractor as a step. All write `extracted`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from efire.engine.cache import Cache
from efire.engine.database import Database
from efire.engine.source import Source
from efire.engine.steps import SETTING, Output, Work, step
from efire.errors import InputError
from efire.extractors.alignment import known_names, listed_names
from efire.extractors.base import Extractor, extractor_class, load
from efire.extractors.extraction import write_mentions
from efire.extractors.relations import Relation
from efire.extractors.steps import MENTIONS
from efire.read.triples import open_triples
from efire.text.documents import Document
from efire.text.matcher import Matcher, Named
from efire.text.preparation import prepared
from efire.text.store import load_documents

Parsed = Sequence[Output[Any]]
GROUPS, QUESTIONS = "relation-groups.csv", "questions.csv"
ENTAILING = " ".join(
    [
        *(f"efire.extractors.{name}" for name in ("entailment", "extraction", "premises", "relations", "zero_shot")),
        *(f"efire.text.{name}" for name in ("documents", "entities", "kinds", "matcher", "modality", "references")),
        "efire.text.dates efire.text.first_names efire.text.sentences efire.text.spans faker spacy torch transformers",
    ]
)


@step(writes="extracted")
def find_mentions(
    work: Work, parsed: Parsed, entities: list[Source], name: str, model: list[Source], *, spacy_model: str = SETTING
) -> None:
    """Run an open extractor, or one that was trained."""
    extractor = _loaded(model[0]) if model else extractor_class(name)()
    documents = _documents(work, parsed, spacy_model)
    if model and extractor.spacy_model != spacy_model:
        documents = (replace(each, parse=None) for each in documents)
    _extract(work, extractor, documents, _listed(*entities))


@step(writes="extracted", depends_on=ENTAILING)
def entail(
    work: Work,
    parsed: Output[Any],
    entities: list[Source],
    relations: list[Relation],
    *,
    spacy_model: str = SETTING,
    entailment_model: str = SETTING,
) -> None:
    """Ask an entailment model about each relation that fits a pair of entities."""
    from efire.extractors.zero_shot import ZeroShot

    documents = load_documents(parsed.folder, spacy_model)
    _extract(work, ZeroShot(relations, entailment_model, spacy_model), documents, _listed(*entities))


# Not kept as a whole: its answers are, one by one, and its count of tokens is true only of the run that spent them.
@step(writes="extracted", is_final=lambda report: False)
def ask_language_model(
    work: Work,
    parsed: Parsed,
    relations: list[Relation],
    cache: str,
    *,
    spacy_model: str = SETTING,
    llm: str = SETTING,
    llm_model: str = SETTING,
    llm_samples: int = SETTING,
    llm_concurrency: int = SETTING,
    llm_budget: int = SETTING,
    llm_timeout: float = SETTING,
) -> None:
    """Ask a language model for the facts of each passage."""
    from efire.extractors.chat import Chat
    from efire.extractors.llm import LanguageModel

    with closing(Chat(llm, llm_model, llm_budget, llm_timeout, Cache(Path(cache)).store)) as chat:
        extractor = LanguageModel(chat, relations, llm_samples, llm_concurrency)
        _extract(work, extractor, _documents(work, parsed, spacy_model))
    work.note(
        f"{llm_model}: {chat.sent:,} requests cost {chat.tokens:,} tokens, and {chat.reused:,} answers were reused."
    )
    if dropped := sorted(chat.refused - {"max_tokens"}):
        remedy = " With --llm-samples 3, scores need no log-probabilities." * ("logprobs" in dropped)
        work.note(f"The server refused {' and '.join(dropped)}, and was asked without.{remedy}")
    if extractor.broken or extractor.strays:
        work.note(
            f"{extractor.broken:,} of its answers were cut short or not JSON, and gave only their whole facts. "
            f"{extractor.strays:,} facts were blank or outside the schema, and were left out."
        )


@step(may_read="statements", writes="extracted")
def bootstrap(
    work: Work,
    parsed: Parsed,
    entities: list[Source],
    relations: list[Relation],
    name: str,
    seeds: list[Source],
    constraints: list[Source],
    *,
    spacy_model: str = SETTING,
) -> None:
    """Learn patterns from the seeds and the KB, and more facts from those, round after round."""
    from efire.extractors.bootstrapping import Dipre, Snowball
    from efire.from_text.judge import judge_by

    facts = [triple for triple, is_right in marked_facts(work.db, seeds).items() if is_right]
    names = Matcher([*known_names(work.db), *_names_in(facts), *listed_names(work.db, entities)])
    judge = judge_by([each.file for each in constraints], work.scratch) if constraints else None
    extractor = (Dipre if name == "dipre" else Snowball)([*facts, *work.db.rows("FROM known")], relations, judge)
    _extract(work, extractor, _documents(work, parsed, spacy_model), names)
    if unmet := sorted({relation for _, relation, _ in facts} - {relation for _, relation, _ in extractor.met}):
        work.note(f"No sentence names both entities of a seed of {', '.join(unmet):.300}. Spell them as the text does.")


@step(writes=f"extracted {QUESTIONS}")
def propagate_labels(
    work: Work,
    parsed: Parsed,
    entities: list[Source],
    sheets: list[Source],
    *,
    spacy_model: str = SETTING,
    questions: int = SETTING,
    seed: int = SETTING,
) -> int:
    """Spread a few labels over the pairs of entities, and pick those to label next. Returns the number of labels."""
    from efire.extractors.teaching import learn_from_facts

    marked = marked_facts(work.db, sheets)
    names = Matcher([*_names_in(marked), *listed_names(work.db, entities)])
    documents = prepared(_documents(work, parsed, spacy_model), spacy_model, True, True, names)
    found, asked = learn_from_facts(
        [each for one in documents for each in one.mentions()], marked, spacy_model, questions, seed
    )
    write_mentions(found, work.folder / MENTIONS)
    work.db.run("names/name_macros")
    work.db.run("read/sheet_macros")
    work.db.run("extractors/questions", rows=json.dumps(asked))
    work.db.write_for_spreadsheets("questions", work.folder / QUESTIONS)
    return len(marked)


@step(writes="extracted")
def gather_mentions(work: Work, found: dict[str, list[Output[Any]]], types: dict[str, str]) -> int:
    """Put all extractors' mentions in one file, with the schema's names for types. Returns the number of rows."""
    parts = [(str(each.path("extracted")), Path(name).name) for name, outputs in found.items() for each in outputs]
    if not parts:
        raise InputError("The text holds no document. Check the path.")
    work.db.connection.read_parquet([path for path, _ in parts], filename=True, hive_partitioning=False).to_view(
        "parts"
    )
    work.db.run("names/name_macros")
    work.db.run("extractors/extracted", sources=json.dumps(parts), types=json.dumps(list(types.items())))
    work.db.write(f"(SELECT * {'' if len(found) > 1 else 'EXCLUDE (source)'} FROM extracted)", work.folder / MENTIONS)
    return int(work.db.value("SELECT count(*) FROM parts"))


@step(writes=GROUPS)
def group_relations(work: Work, gathered: Output[int], count: int) -> None:
    """Cluster the relations' phrases, and name each group by its commonest."""
    from efire.extractors.clustering import group_phrases

    db = work.db
    db.connection.read_parquet(str(gathered.path("extracted")), hive_partitioning=False).to_view("extracted")
    uses = db.rows("SELECT relation, subject, object, subject_type, object_type, sentence FROM extracted ORDER BY ALL")
    db.run("names/name_macros")
    db.run("extractors/relation_groups", rows=json.dumps(list(group_phrases(uses, count).items())))
    db.write_for_spreadsheets("relation_groups", work.folder / GROUPS)


def _extract(work: Work, extractor: Extractor, documents: Iterable[Document], names: Matcher | None = None) -> None:
    ready = prepared(documents, extractor.spacy_model, extractor.parses, extractor.entities, names)
    write_mentions(extractor.extract(ready), work.folder / MENTIONS)


def _documents(work: Work, parsed: Parsed, spacy_model: str) -> Iterator[Document]:
    for done, output in enumerate(parsed):
        work.progress(done / len(parsed))
        yield from load_documents(output.folder, spacy_model)


# These two are the same for every document of a run.
@lru_cache(maxsize=1)
def _loaded(model: Source) -> Extractor:
    return load(model.file)


@lru_cache(maxsize=1)
def _listed(*entities: Source) -> Matcher | None:
    if not entities:
        return None
    with Database() as db:
        return Matcher(listed_names(db, entities))


def marked_facts(db: Database, sheets: list[Source]) -> dict[tuple[str, str, str], bool]:
    """Whether each fact is right, as all are in a file with no column `correct`."""
    marked: dict[tuple[str, str, str], bool] = {}
    for sheet in sheets:
        verdict = "verdict(correct)" if open_triples(db, sheet, optional=["correct"]) else "true"
        rows = db.rows(f"SELECT subject, relation, object, {verdict} FROM triples_read ORDER BY row")
        marked |= {
            (subject, relation, object_): is_right
            for subject, relation, object_, is_right in rows
            if is_right is not None
        }
    return marked


def _names_in(facts: Iterable[tuple[str, str, str]]) -> list[Named]:
    return [(name, name, None) for fact in facts for name in fact[::2]]
