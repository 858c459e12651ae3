import pandas as pd
import pytest

from efire.names.stage import graph_of, merge_graph


@pytest.fixture
def merged():
    """What each name becomes, of triples written as "subject, relation, object; ...". A reversed one starts with ~."""

    def merge(written, mode="safe"):
        triples = [[part.strip() for part in triple.split(", ")] for triple in written.split(";")]
        graph = graph_of(pd.DataFrame(triples, columns=["subject", "relation", "object"]))
        return {
            names.text[merge.name]: "~" * merge.reversed + names.text[merge.other]
            for names, found in zip((graph.entities, graph.relations), merge_graph(graph, mode), strict=True)
            for merge in found.merges
        }

    return merge
