"""Facts as rows of a matrix, for learning weights and for choosing what to ask about."""

from typing import Any

import numpy as np
from scipy import sparse

from efire.database import Database
from efire.plus.terms import TERMS
from efire.solver.problem import Weights

# How far a term's weight is expected to stray from its default, as a share of it.
TERM_SPREAD = 0.5


def term_matrix(db: Database, table: str) -> Weights:
    """The terms under their default weights, with a row for each of `table` in the order of its `id`."""
    columns = db.arrays(f"SELECT {', '.join(TERMS)} FROM {table} ORDER BY id")
    return np.column_stack([term.weight * columns[name] for name, term in TERMS.items()])


def trait_matrix(db: Database, table: str) -> tuple[sparse.csr_array, list[Any]]:
    """Each trait's spread where a row of `table` has it, and the (kind, key, spread) of each column."""
    db.run("plus_traits")
    db.execute(
        f"""CREATE OR REPLACE TABLE had AS
        SELECT row, dense_rank() OVER (ORDER BY kind, key) - 1 AS trait, kind, key, spread::DOUBLE AS spread
        FROM traits JOIN (SELECT id, row_number() OVER (ORDER BY id) - 1 AS row FROM {table}) USING (id)"""
    )
    row, trait, spread = db.arrays("SELECT row, trait, spread FROM had ORDER BY ALL").values()
    named = db.rows("SELECT DISTINCT kind, key, spread FROM had ORDER BY kind, key")
    return sparse.csr_array((spread, (row, trait))), named
