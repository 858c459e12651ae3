"""Distant supervision (Mintz et al. 2009): a sentence that names both entities of a fact is taken to state it."""

import glob
import json
from collections.abc import Iterable, Iterator
from typing import Any

from efire.engine.database import Database, literal
from efire.engine.source import Source
from efire.engine.steps import SETTING, Info, Work, step
from efire.errors import InputError
from efire.read.tables import open_table
from efire.text.corpus import NA, Argument, read_lines, skipped_notes, skipping
from efire.text.documents import Document
from efire.text.formats import READERS, read_text
from efire.text.matcher import Matcher, Named
from efire.text.sentences import MAX_CHARACTERS, MAX_NAMES, Sentence, nearest_pairs, read_sentences


@step(reads="statements", writes="all.jsonl train.jsonl test.jsonl rel2id.json train-kb.tsv test-gold.tsv")
def align(
    work: Work,
    texts: list[Source],
    entities: list[Source],
    *,
    na_ratio: float = SETTING,
    test_share: float = SETTING,
    seed: int = SETTING,
    skip_bad_rows: bool = SETTING,
) -> dict[str, int]:
    """Write the corpora all.jsonl, train.jsonl and test.jsonl, with rel2id.json and each split's facts."""
    db, folder = work.db, work.folder
    matcher = Matcher([*known_names(db), *listed_names(db, entities)])
    skipped, faults = [], list[str]() if skip_bad_rows else None
    with (folder / "all.jsonl").open("w", encoding="utf-8") as file:
        for done, source in enumerate(texts, 1):
            for sentence in _sentences(source, matcher, faults):
                if sentence.is_list:
                    skipped.append(sentence.document)
                else:
                    file.writelines(json.dumps(line, ensure_ascii=False) + "\n" for line in _lines(sentence))
            work.progress(done / len(texts))

    corpus = glob.escape(str((folder / "all.jsonl").absolute()))
    db.run("extractors/corpora", corpus=corpus, na_ratio=na_ratio, test_share=test_share, seed=seed)
    counts = dict(zip(db.columns("counts"), db.rows("FROM counts")[0], strict=True))
    notes = [*skipped_notes(faults), *_notes(matcher.ambiguous, skipped)]
    if not counts["train_facts"]:
        raise InputError(" ".join([_nothing_to_learn(db, counts), *notes]))
    for split in ("train", "test"):
        db.execute(f"COPY {split} TO {literal(folder / f'{split}.jsonl')} (FORMAT json)")
    db.write_for_spreadsheets("train_kb", folder / "train-kb.tsv")
    db.write_for_spreadsheets("test_gold", folder / "test-gold.tsv")
    relations = [NA, *db.values("SELECT DISTINCT relation FROM labelled WHERE relation <> 'NA' ORDER BY ALL")]
    (folder / "rel2id.json").write_text(json.dumps({name: index for index, name in enumerate(relations)}) + "\n")
    work.note(*notes)
    return counts


def known_names(db: Database) -> list[Named]:
    """Of the entities of the KB, whose facts become the table `known`."""
    db.run("names/kb_entities")
    db.run("extractors/known_entities")
    return db.rows("FROM known_names")


def listed_names(db: Database, lists: Iterable[Source]) -> list[Named]:
    return [name for source in lists for name in _listed_names(db, source)]


def _sentences(source: Source, matcher: Matcher, faults: list[str] | None) -> Iterator[Sentence]:
    with skipping(faults):
        if source.suffix not in READERS:
            yield from read_sentences(source.file, matcher, faults)
            return
        for text in read_text(source.file).split("\n\n"):
            yield from Document(source.name, text, matcher.find(text)).sentences()


def _listed_names(db: Database, source: Source) -> list[Named]:
    """A name a line, or a table of `name` with the `id` that the KB gives it and its `type`."""
    if source.suffix == ".txt":
        return [(None, line.strip(), None) for _, line in read_lines(source.file)]
    open_table(db, source, ("name",), ("id", "type"))
    return db.rows("SELECT id, name, type FROM raw WHERE name IS NOT NULL ORDER BY row")


def _lines(sentence: Sentence) -> Iterator[dict[str, Any]]:
    for head, tail in nearest_pairs(sentence.entities):
        spans = {"h": _span(head, sentence.text), "t": _span(tail, sentence.text)}
        yield {"text": sentence.text, **spans, "document": sentence.document}


def _span(argument: Argument, text: str) -> dict[str, Any]:
    entity, start, end, entity_type = argument
    return {"id": entity, "name": text[start:end], "pos": [start, end], "type": entity_type}


def _notes(ambiguous: list[str], skipped: list[str]) -> list[str]:
    notes = []
    if ambiguous:
        notes.append(
            f"{len(ambiguous):,} names, such as {min(ambiguous)!r}, fit several entities and were not looked for. "
            "Give spans with ids to tell them apart."
        )
    if skipped:
        notes.append(
            f"{len(skipped):,} sentences, the first in {skipped[0]}, were skipped for having over {MAX_NAMES} names "
            f"or {MAX_CHARACTERS:,} characters. Put a blank line between sentences."
        )
    return notes


def _nothing_to_learn(db: Database, counts: Info) -> str:
    if counts["test_facts"]:
        return "Every fact that the text mentions fell into the test split. Lower --test-share, or give more text."
    names = ", ".join(db.values("SELECT DISTINCT subject FROM known ORDER BY ALL LIMIT 3")) or "none"
    return (
        f"No sentence names both entities of a fact of the KB, whose entities include {names}. "
        "If the text calls them otherwise, give --entities a table of id and name."
    )
