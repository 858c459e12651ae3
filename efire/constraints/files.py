"""The steps that read one KB or one file of constraints. Either may hold a schema. Parsers load only when needed."""

from collections.abc import Callable

from efire.constraints.schema import Schema
from efire.engine.database import literal
from efire.engine.runner import Runner
from efire.engine.source import Source
from efire.engine.steps import SETTING, Work, step
from efire.engine.tables import open_tables
from efire.errors import InputError
from efire.names.matching import relation_test
from efire.read.formats import format_of, opened
from efire.read.keys import NAMING
from efire.read.openke import without_indexes
from efire.read.sources import RDF_SYNTAXES
from efire.read.tables import open_table, refuse
from efire.read.triples import open_triples, refuse_bad_rows, save_skipped
from efire.settings.fields import PERIOD_COLUMNS, TRIPLE

OPTIONAL_COLUMNS = ("other", "action", "origin", "support", "strength")


def read_kbs(run: Runner, given: list[Source]) -> None:
    """Only the reading of RDF depends on the mentions, and then only on their relations."""
    forms = {source: format_of(source) for source in without_indexes(given)}
    run.each(read_kb.on(source) for source in forms if forms[source] not in RDF_SYNTAXES)
    run.each(read_rdf_kb.on(source) for source in forms if forms[source] in RDF_SYNTAXES)


@step(may_write="statements schema.json skipped")
def read_kb(work: Work, source: Source, *, skip_bad_rows: bool = SETTING) -> None:
    """Read a KB's facts as its file spells them, or its schema."""
    db, form = work.db, format_of(source)
    if form in ("table", "openke"):
        dates = open_triples(db, source, optional=PERIOD_COLUMNS, skip_bad_rows=skip_bad_rows)
        save_skipped(work, source)
        columns = [*TRIPLE, *dates, *[f"{literal(source.name)} AS file", "row"] * bool(dates)]
        db.execute(f"CREATE VIEW statements AS SELECT {', '.join(columns)} FROM triples_read")
        work.save("statements")
    else:
        _read_schema(source, form).save(work.folder)


@step(may_read=f"in_use {NAMING}", may_write="statements synonyms schema.json skipped")
def read_rdf_kb(work: Work, source: Source, *, skip_bad_rows: bool = SETTING) -> None:
    """Read an RDF file's facts, its schema, or both."""
    schema = _read_rdf(work, source, relation_test(work.db), skip_bad_rows)
    save_skipped(work, source)
    if described := bool(schema.of("relation") or schema.of("disjoint") or schema.of("subtype")):
        schema.save(work.folder)
    # The labels in one file may be those of the facts in another.
    useful = "FROM statements ANTI JOIN term_labels USING (subject, object) WHERE subject IS NOT NULL LIMIT 1"
    if not (described or (work.folder / "synonyms.parquet").exists()) or work.db.rows(useful):
        work.save("statements")


@step(may_write="rule_rows synonyms schema.json")
def read_constraints(work: Work, source: Source) -> None:
    """Read a table of constraints, or a schema."""
    db, form = work.db, format_of(source)
    if form in RDF_SYNTAXES:
        schema = _read_rdf(work, source, wanted=lambda relation: False)
        if not (schema.axioms or work.notes or db.rows("FROM synonyms WHERE is_entity LIMIT 1")):
            raise InputError(f"{source.name} holds no ontology and no shapes. If it holds facts, give it to --kb.")
        schema.save(work.folder)
    elif form in ("yaml", "text2kg"):
        _read_schema(source, form).save(work.folder)
    else:
        present = open_table(db, source, ("kind", "relation"), OPTIONAL_COLUMNS)
        columns = ", ".join(["row", "kind", "relation", *present, f"{literal(source.name)} AS file"])
        # Checked once written: millions of rows are read faster from Parquet than cleaned twice.
        db.write(f"(SELECT {columns} FROM raw)", work.folder / "rule_rows.parquet")
        open_tables(db, {"rule_rows": [work.folder / "rule_rows.parquet"]})
        db.run("constraints/rules_read")
        db.run("constraints/rule_faults")
        refuse(db, source, "FROM rule_faults")


def _read_rdf(work: Work, source: Source, wanted: Callable[[str], bool], skip_bad_rows: bool | None = None) -> Schema:
    """Make the view `statements`, and save the `synonyms`."""
    from efire.constraints.ontology import interpret
    from efire.read.rdf import load_rdf

    db = work.db
    graph = load_rdf(db, source, format_of(source), wanted)
    db.run("constraints/bad_statements")
    refuse_bad_rows(db, source, skip_bad_rows)
    if db.rows("FROM synonyms LIMIT 1"):
        work.save("synonyms")
    schema = interpret(graph)
    for name, label in db.rows("FROM term_labels"):
        if not name.startswith("_:"):
            schema.add("label", name, label)
    if unused := ", ".join(f"{term} ({count:,})" for term, count in graph.unused().most_common()):
        work.note(f"{source.name}: not understood, and so not enforced: {unused}.")
    return schema


def _read_schema(source: Source, form: str) -> Schema:
    from efire.constraints.text2kg import read_text2kg
    from efire.constraints.yaml_schema import read_yaml

    with opened(source) as file:
        return (read_yaml if form == "yaml" else read_text2kg)(file.read().decode(), source.name)
