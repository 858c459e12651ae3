"""Likely duplicates among the entities of a plain table of triples, such as a KB."""

from typing import NamedTuple

from efire.engine.database import Database
from efire.engine.tables import open_tables
from efire.names.stage import KNOWN, merge_graph, read_graph


class Duplicate(NamedTuple):
    name: str
    other: str
    confidence: float
    reason: str


def likely_duplicates(db: Database, triples: str) -> list[Duplicate]:
    """The merges and the near misses of `safe` in the table `triples`, surest first. `db` is left as it was."""
    with Database() as own:
        own.connection.register(
            "triples", db.connection.sql(f"SELECT subject, relation, object FROM {triples}").to_arrow_table()
        )
        open_tables(own, {name: [] for name in f"scores labels merge_verdicts {KNOWN}".split()})
        own.run("names/plain_triples")
        graph = read_graph(own)
    found, text = merge_graph(graph, "safe")[0], graph.entities.text
    duplicates = {
        frozenset((merge.name, merge.other)): Duplicate(
            text[merge.name], text[merge.other], round(merge.confidence, 3), merge.reason
        )
        for merge in sorted(found.merges + found.near_merges, key=lambda merge: merge.confidence)
    }
    return sorted(duplicates.values(), key=lambda each: (-each.confidence, each))
