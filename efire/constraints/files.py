"""The steps that read one KB or one file of constraints. Either may hold a schema. Parsers load only when needed."""

from efire.constraints.formats import format_of, opened
from efire.constraints.openke import read_openke
from efire.constraints.schema import Schema
from efire.constraints.spelling import relation_test
from efire.database import literal
from efire.errors import InputError
from efire.read.sources import RDF_SYNTAXES, Source
from efire.read.tables import open_table, refuse
from efire.read.triples import open_triples, save_skipped
from efire.steps import Info, Output, Work

OPTIONAL_COLUMNS = ("other", "action", "origin", "support", "strength")


def read_kb(work: Work, files: list[Source], in_use: list[Output], *, skip_bad_rows: bool) -> Info:
    """Write `statements`, as the file spells them, and any schema."""
    db, source, schema = work.db, files[0], Schema()
    notes: list[str] = []
    form = format_of(source)
    if form == "table":
        open_triples(db, source, skip_bad_rows=skip_bad_rows)
        notes = save_skipped(work, source)
        db.execute("CREATE VIEW statements AS SELECT subject, relation, object FROM triples_read")
    elif form == "openke":
        read_openke(db, *files)
    elif form in RDF_SYNTAXES:
        from efire.constraints.rdf import read_rdf

        schema, notes = read_rdf(work, source, form, relation_test(db))
    else:
        _read_schema(source, form).save(work.folder)
        return {"schema": True, "facts": False}
    work.save("statements")
    if described := bool(schema.of("relation") or schema.of("disjoint") or schema.of("subtype")):
        schema.save(work.folder)
    db.view("statements", work.folder / "statements.parquet")
    facts = bool(db.rows("FROM statements WHERE relation IS NOT NULL AND subject IS NOT NULL LIMIT 1"))
    return {"schema": described, "facts": facts, "notes": notes}


def read_constraints(work: Work, source: Source) -> Info:
    """Write `rule_rows`, or a schema."""
    db, form = work.db, format_of(source)
    notes: list[str] = []
    if form in RDF_SYNTAXES:
        from efire.constraints.rdf import read_rdf

        schema, notes = read_rdf(work, source, form, wanted=lambda relation: False)
        if not schema.axioms and not notes:
            raise InputError(f"{source.name} holds no ontology and no shapes. If it holds facts, give it to --kb.")
        schema.save(work.folder)
    elif form in ("yaml", "text2kg"):
        _read_schema(source, form).save(work.folder)
    else:
        present = open_table(db, source, ("kind", "relation"), OPTIONAL_COLUMNS)
        columns = ", ".join(["row", "kind", "relation", *present, f"{literal(source.name)} AS file"])
        # Checked once written: millions of rows are read faster from Parquet than cleaned twice.
        db.write(f"(SELECT {columns} FROM raw)", work.folder / "rule_rows.parquet")
        db.view("rule_rows", work.folder / "rule_rows.parquet")
        db.run("rules_read")
        db.run("rule_faults")
        refuse(db, source, "FROM rule_faults")
    return {"notes": notes}


def _read_schema(source: Source, form: str) -> Schema:
    from efire.constraints.text2kg import read_text2kg
    from efire.constraints.yaml_schema import read_yaml

    with opened(source) as file:
        return (read_yaml if form == "yaml" else read_text2kg)(file.read().decode(), source.name)
