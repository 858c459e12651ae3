"""The reference's list of tables is made from sql/*/tables.toml: python -m tests.test_reference"""

from pathlib import Path

from efire.engine.tables import declared_tables, types_of

REFERENCE = Path(__file__).parents[1] / "docs" / "reference.md"
HEADER = "| table | one row for each | columns (in brackets, those that not every run has) |\n|---|---|---|\n"


def current_page():
    rows = [
        f"| `{name}` | {table.row} | {', '.join(types_of(table.columns))}"
        + f" ({', '.join(types_of(table.sparse))})" * bool(table.sparse)
        + " |\n"
        for name, table in sorted(declared_tables().items())
        if table.columns and not table.interim and name not in ("facts", "rejected", "doubtful")
    ]
    before, rest = REFERENCE.read_text("utf-8").split(HEADER)
    return before + HEADER + "".join(rows) + rest[rest.index("\n\n") + 1 :]


def test_the_reference_lists_every_stored_table():
    assert REFERENCE.read_text("utf-8") == current_page(), __doc__


if __name__ == "__main__":
    REFERENCE.write_text(current_page(), "utf-8")
