"""The traits of facts as a matrix, for learning their intercepts and for choosing what to ask about."""

from typing import Any

from scipy import sparse

from efire.engine.database import Database


def trait_matrix(db: Database, table: str) -> tuple[sparse.csr_array, list[Any]]:
    """Each trait's spread where a row of `table` has it, and the (kind, key, spread) of each column."""
    db.run("evidence/traits")
    db.execute(
        f"""CREATE OR REPLACE TABLE row_traits AS
        SELECT row, dense_rank() OVER (ORDER BY kind, key) - 1 AS trait, kind, key, spread::DOUBLE AS spread
        FROM traits JOIN (SELECT id, row_number() OVER (ORDER BY id) - 1 AS row FROM {table}) USING (id)"""
    )
    row, trait, spread = db.arrays("SELECT row, trait, spread FROM row_traits ORDER BY ALL").values()
    named = db.rows("SELECT DISTINCT kind, key, spread FROM row_traits ORDER BY kind, key")
    return sparse.csr_array((spread, (row, trait)), (row.max(initial=-1) + 1, len(named))), named
