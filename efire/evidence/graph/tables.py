"""Read a graph, and the words of its names, from the database."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from efire.engine.database import Database
from efire.evidence.graph.graph import Facts, Graph
from efire.solver.arrays import incidence


@dataclass(frozen=True)
class Numbering:
    """The run's ids, shifted to count from 0: those of names that only the KB has are negative."""

    first_entity: int
    entities: int
    first_relation: int
    relations: int

    @classmethod
    def load(cls, db: Database) -> "Numbering":
        """From `entities`, `relations`, `kb_names` and `kb_facts`."""
        span = "SELECT least(min(id), 0), greatest(max(id), 0) + 1 - least(min(id), 0) FROM ({} UNION ALL {})"
        [entities] = db.rows(span.format("SELECT id FROM entities", "SELECT id FROM kb_names"))
        [relations] = db.rows(span.format("SELECT id FROM relations", "SELECT relation FROM kb_facts"))
        return cls(*entities, *relations)

    def words(self, db: Database) -> sparse.csr_array:
        """A row for each entity: the words and the shape of its name."""
        db.run("evidence/name_words")
        entity, word = db.arrays("FROM name_words").values()
        distinct, column = np.unique(word, return_inverse=True)
        return incidence(entity - self.first_entity, column, (self.entities, len(distinct)))

    def facts(self, db: Database, query: str) -> Facts:
        """From a query of subject, relation, object and weight."""
        subject, relation, object_, weight = db.arrays(query).values()
        first, lowest = np.int64(self.first_entity), np.int64(self.first_relation)
        return Facts(subject - first, relation - lowest, object_ - first, weight.astype(float))

    def candidates(self, db: Database) -> Graph:
        """In the order of `beliefs`, with those as their weights."""
        return self.graph(self.facts(db, "SELECT subject, relation, object, belief FROM beliefs"))

    def kb(self, db: Database) -> Graph:
        return self.graph(self.facts(db, "SELECT *, 1 FROM kb_facts"))

    def graph(self, facts: Facts) -> Graph:
        return Graph(facts, self.entities, self.relations)
