"""Likely duplicates among the entities of a plain table of triples, such as a KB."""

from typing import NamedTuple

from efire.engine.database import Database
from efire.names.stage import graph_of, merge_graph


class Duplicate(NamedTuple):
    name: str
    other: str
    confidence: float
    reason: str


def likely_duplicates(db: Database, triples: str) -> list[Duplicate]:
    """The merges and the near misses of `eager` in the table `triples`, surest first. `db` is left as it was."""
    graph = graph_of(db.connection.sql(f"SELECT subject, relation, object FROM {triples}").to_arrow_table())
    found, text = merge_graph(graph, "eager")[0], graph.entities.text
    duplicates = {
        frozenset((merge.name, merge.other)): Duplicate(
            text[merge.name], text[merge.other], round(merge.confidence, 3), merge.reason
        )
        for merge in sorted(found.merges + found.near_merges, key=lambda merge: merge.confidence)
    }
    return sorted(duplicates.values(), key=lambda each: (-each.confidence, each))
