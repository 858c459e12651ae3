"""Merge the names that stand for one thing, and write the mentions anew under those that are kept."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import TypedDict

import numpy as np

from efire.engine.database import Database, identifier
from efire.engine.runner import Runner
from efire.engine.steps import SETTING, Step, Work, step
from efire.engine.tables import open_tables
from efire.errors import InputError
from efire.ingest.scores import LARGE_ROW_GROUP
from efire.names.clusters import Clusters
from efire.names.entities import merge_entities
from efire.names.graph import Findings, Graph, Merge, load_graph
from efire.names.numbering import number_names
from efire.names.references import find_references, resolve_references
from efire.names.relations import THRESHOLDS, merge_relations
from efire.names.synonyms import judge_synonyms
from efire.names.values import merge_values
from efire.names.verdicts import read_verdicts
from efire.read.sources import Given
from efire.settings.fields import TYPE_COLUMNS
from efire.settings.names import MergeMode

SIGHTED = "stated relation_counts sightings"
KNOWN = "known_entities known_relations known_facts known_types"
# Where entities are ids, relations are compared on about this many mentions.
SAMPLE = 50_000


class MergeReport(TypedDict):
    merged_entities: int
    merged_relations: int
    near_merges: int


def is_merging(run: Runner, given: Given, method_merges: bool) -> bool:
    settings = run.settings
    if not method_merges and (given["merges"] or settings.merge == "eager"):
        raise InputError(
            f"Merging names needs --method efire-plus, not {settings.method}. Aliases work with any method."
        )
    return method_merges and (settings.merge != "off" or bool(given["merges"] or run.paths("synonyms")))


def merge_names(run: Runner, given: Given, list_known: Step[[], None]) -> None:
    """`list_known` writes what the KB and the schema name. Nothing is written anew unless a name changes."""
    verdicts = [run(read_verdicts, given["merges"])] if given["merges"] else []
    if run.paths("synonyms"):
        run(judge_synonyms, verdicts)
    every = run(survey_names).report
    if every and (run.paths("statements") or run.paths("rule_rows") or run.paths("schema.json")):
        run(list_known)
    if every:
        run.sharded(sight_names.on(every))
    run(find_merges, every) if every else run(merge_nothing)
    if run.paths("renames"):
        run(rename_lists)
        run.sharded(rename_mentions.on())
        run(number_names)


@step(reads="mentions entities relations", may_read="merge_verdicts")
def survey_names(work: Work) -> int:
    """Say on one in how many pairs of entities the names are compared: 0 if they are all ids."""
    db = work.db
    db.run("names/name_macros")
    db.run("names/opaque_macros")
    worded = "FROM entities WHERE label IS NULL AND NOT is_opaque(name) AND try_cast(name AS UBIGINT) IS NULL"
    if db.has("merge_verdicts") or db.rows(f"{worded} LIMIT 1"):
        return 1
    if not db.rows("FROM relations WHERE NOT is_opaque_relation(name) LIMIT 1"):
        return 0
    mentions, fewest = db.rows("SELECT count(*), min(rows) FROM mentions")[0]
    return 0 if not mentions or fewest > 1 else int(mentions // SAMPLE + 1)


@step(writes="names names.csv", summarised=True)
def merge_nothing(work: Work) -> MergeReport:
    """Ids are not merged."""
    open_tables(work.db, {"names": []})
    return _save_names(work)


@step(reads="scores mentions entities relations", writes=SIGHTED)
def sight_names(work: Work, every: int) -> None:
    """For one shard, list what is said of each name, and where."""
    db = work.db
    detailed = every == 1 and db.has("scores", "document", "sentence", *TYPE_COLUMNS)
    by_sentence = detailed and bool(db.rows("SELECT 1 FROM scores WHERE document IS NULL LIMIT 1"))
    db.run("names/sightings", every=every, detailed=detailed, by_sentence=by_sentence)
    work.save(*SIGHTED.split())


@step(
    reads=f"scores {SIGHTED} file_relations entities relations",
    may_read=f"labels merge_verdicts {KNOWN}",
    writes="names names.csv",
    may_write="near_merges near_merges.csv renames vague_names",
    summarised=True,
)
def find_merges(work: Work, every: int, *, merge: MergeMode = SETTING, pooling: bool = SETTING) -> MergeReport:
    """Find the entities, relations and values that are one."""
    db = work.db
    graph = read_graph(db, every)
    references = {}
    if merge == "off":
        entities, relations = (Findings(Clusters(names).merges(int)) for names in (graph.entities, graph.relations))
    else:
        references = find_references(graph, db.values("SELECT type FROM known_types UNION SELECT type FROM node_types"))
        entities, relations = merge_graph(graph, merge, references)
        entity = entities.renaming(len(graph.entities))
        entities.merges += resolve_references(db, graph, references, entity)
        entities.follow_chains()
        if pooling:
            relation = relations.renaming(len(graph.relations))
            relation[[each.name for each in relations.merges if each.reversed]] = -1
            entities.merges += merge_values(graph, entity, relation)
    _load(db, "found", (entities.merges, entities.near_merges, relations.merges, relations.near_merges))
    db.load("vague_nodes", id=np.array(list(references), int))
    db.run("names/names")
    for table in ("renames", "vague_names", "near_merges"):
        if db.rows(f"FROM {table} LIMIT 1"):
            work.save(table)
    if near := db.value("SELECT count(*) FROM near_merges"):
        db.write_for_spreadsheets("(SELECT *, NULL AS same FROM near_merges)", work.folder / "near_merges.csv")
    if unused := db.values("FROM unused_verdicts"):
        work.note(f"--merges has names that no mention has: {', '.join(map(repr, unused)):.300}.")
    return _save_names(work, near)


def read_graph(db: Database, every: int) -> Graph:
    db.run("names/name_macros")
    db.run("names/opaque_macros")
    db.run("names/graph", every=every)
    return load_graph(db)


def graph_of(triples: object) -> Graph:
    """From a table of nothing but triples, of any kind that DuckDB can read from Python."""
    with Database() as db:
        db.connection.register("triples", triples)
        open_tables(db, {name: [] for name in f"scores labels merge_verdicts {KNOWN}".split()})
        db.run("names/plain_triples")
        db.run("names/sightings", every=1, detailed=False, by_sentence=False)
        return read_graph(db, 1)


def merge_graph(graph: Graph, mode: str, left_out: Iterable[int] = ()) -> tuple[Findings, Findings]:
    """The entities and the relations. Each is evidence for the other, so the relations come both first and last."""
    opaque = graph.entities.opaque.copy()
    opaque[list(left_out)] = True
    sure = Findings() if opaque.all() else merge_relations(graph, np.arange(len(opaque)), "safe", THRESHOLDS["safe"])
    entities = merge_entities(replace(graph.under(sure), entities=replace(graph.entities, opaque=opaque)), mode)
    return entities, merge_relations(graph, entities.renaming(len(opaque)), mode)


def _load(db: Database, table: str, lists: tuple[list[Merge], ...]) -> None:
    """`lists` are the entities' merges and near misses, then the relations'."""
    merges = [merge for each in lists for merge in each]
    part = np.repeat(np.arange(len(lists)), [len(each) for each in lists])
    reasons: dict[str, int] = {}
    columns = {
        field: np.array(
            [-1 if (value := getattr(merge, field)) is None else value for merge in merges],
            float if field == "confidence" else int,
        )
        for field in Merge._fields
        if field != "reason"
    }
    reason = np.array([reasons.setdefault(merge.reason, len(reasons)) for merge in merges], int)
    db.load(table, of_relations=part > 1, near=part % 2 == 1, reason=reason, **columns)
    db.execute(
        "CREATE TABLE reasons AS SELECT unnest(texts) AS text, generate_subscripts(texts, 1) - 1 AS reason "
        """FROM (SELECT from_json(?, '["VARCHAR"]') AS texts)""",
        json.dumps(list(reasons)),
    )


def _save_names(work: Work, near: int = 0) -> MergeReport:
    db = work.db
    work.save("names")
    db.write_for_spreadsheets("names", work.folder / "names.csv")
    counts = dict(db.rows("SELECT kind, count(DISTINCT name) FROM names GROUP BY kind"))
    return {
        "merged_entities": counts.get("entity", 0),
        "merged_relations": counts.get("relation", 0),
        "near_merges": near,
    }


@step(
    reads="renames file_relations scores",
    may_read="labels spellings",
    writes="file_relations",
    may_write="labels spellings",
)
def rename_lists(work: Work) -> None:
    """Put the labels and the lists of names under the names that are kept."""
    db = work.db
    db.run("names/renaming_macros")
    db.run("names/renamed_lists")
    for table in ("file_relations", "labels", "spellings"):
        if db.has(table):
            db.write(f"renamed_{table}", work.folder / f"{table}.parquet")
    if lost := db.values("FROM overruled_labels"):
        work.note(f"Merged names make one fact of labels that disagree, and the yes stands: {'; '.join(lost):.300}.")


@step(reads="scores mentions renames", writes="scores mentions")
def rename_mentions(work: Work) -> None:
    """Put the mentions under the names that are kept. A row that changes keeps what it stated."""
    db = work.db
    db.run("names/renaming_macros")
    db.run("names/renamed_mentions")
    stored = db.stored["scores"] | {"stated_subject", "stated_relation", "stated_object"}
    if db.has("scores", *TYPE_COLUMNS):
        stored |= {*TYPE_COLUMNS, *(f"{column}_score" for column in TYPE_COLUMNS)}
    columns = ", ".join(identifier(column) for column in db.columns("renamed_scores") if column in stored)
    for table, query in (("scores", f"(SELECT {columns} FROM renamed_scores)"), ("mentions", "renamed_mentions")):
        db.write(query, work.folder / f"{table}.parquet", ordered=False, row_group=LARGE_ROW_GROUP)
