"""Read a graph, and the words of its names, from the database."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from efire.engine.database import Database
from efire.evidence.graph.graph import Facts, Graph


@dataclass(frozen=True)
class Numbering:
    """The run's ids, shifted to count from 0: those of names that only the KB has are negative."""

    first_entity: int
    entities: int
    first_relation: int
    relations: int
    words: sparse.csr_array

    @classmethod
    def load(cls, db: Database) -> "Numbering":
        """From `entities`, `relations`, `kb_names` and `kb_facts`."""
        db.run("evidence/name_words")
        [(first, last)] = db.rows("SELECT min(id), max(id) FROM all_names")
        [(lowest, highest)] = db.rows(
            "SELECT min(id), max(id) FROM (SELECT id FROM relations UNION ALL SELECT relation FROM kb_facts)"
        )
        entity, word = db.arrays("FROM name_words").values()
        distinct, column = np.unique(word, return_inverse=True)
        words = sparse.csr_array((np.ones(len(word)), (entity - first, column)), (last - first + 1, len(distinct)))
        return cls(first, last - first + 1, lowest, highest - lowest + 1, words.minimum(1))

    def facts(self, db: Database, query: str) -> Facts:
        """From a query of subject, relation, object and weight."""
        subject, relation, object_, weight = db.arrays(query).values()
        first, lowest = np.int64(self.first_entity), np.int64(self.first_relation)
        return Facts(subject - first, relation - lowest, object_ - first, weight.astype(float))

    def graph(self, facts: Facts) -> Graph:
        return Graph(facts, self.entities, self.relations)
