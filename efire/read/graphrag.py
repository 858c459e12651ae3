"""GraphRAG's output folder: its relationships, with the types of their ends and the titles of their documents."""

from pathlib import Path

from efire.engine.database import Database, exact_path
from efire.read.sources import companions

# What is needed of each table. Versions differ, and a folder may lack the last two.
_COLUMNS = {
    "relationships": "source VARCHAR, target VARCHAR, text_unit_ids VARCHAR[]",
    "entities": "title VARCHAR, name VARCHAR, type VARCHAR",
    "text_units": "id VARCHAR, document_id VARCHAR, document_ids VARCHAR[]",
    "documents": "id VARCHAR, title VARCHAR",
}


def relationships(db: Database, path: Path) -> str:
    """Make a table of them, and return its name."""
    files = {each.stem.removeprefix("create_final_"): each for each in (path, *companions(path))}
    for table, columns in _COLUMNS.items():
        needed = ", ".join(f"NULL::{kind} AS {name}" for name, kind in map(str.split, columns.split(",")))
        rows = f"(SELECT {needed} LIMIT 0)"
        if table in files:
            reader = f"read_parquet({exact_path(files[table])}, hive_partitioning = false)"
            rows += f" UNION ALL BY NAME SELECT *, file_row_number FROM {reader}"
        db.execute(f"CREATE OR REPLACE VIEW graphrag_{table} AS {rows}")
    db.run("read/graphrag_edges")
    return "graphrag_edges"
