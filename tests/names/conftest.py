import pandas as pd
import pytest

from efire.engine.database import Database
from efire.engine.tables import open_tables
from efire.names.stage import KNOWN, merge_graph, read_graph


@pytest.fixture
def merged():
    """What each name becomes, of triples written as "subject, relation, object; ...". A reversed one starts with ~."""

    def merge(written, mode="safe"):
        triples = [[part.strip() for part in triple.split(", ")] for triple in written.split(";")]
        with Database(threads=1) as db:
            db.connection.register("triples", pd.DataFrame(triples, columns=["subject", "relation", "object"]))
            open_tables(db, {name: [] for name in f"scores labels merge_verdicts {KNOWN}".split()})
            db.run("names/plain_triples")
            graph = read_graph(db)
        return {
            names.text[merge.name]: "~" * merge.reversed + names.text[merge.other]
            for names, found in zip((graph.entities, graph.relations), merge_graph(graph, mode), strict=True)
            for merge in found.merges
        }

    return merge
