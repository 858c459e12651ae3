"""Bring the constraints of a run into force: what the KB teaches, plus the user's own, less what the user allows."""

from efire.constraints.enforce import enforce_constraints
from efire.constraints.files import read_constraints, read_kb
from efire.constraints.formats import format_of
from efire.constraints.openke import grouped
from efire.constraints.spelling import require_shared_relation, respell
from efire.errors import InputError
from efire.read.naming import has_table
from efire.read.sources import RDF_SYNTAXES, Source
from efire.steps import Output, Runner, Work

# Clashes grow with the square of this.
MAX_LEARNT_RELATIONS = 5_000


def build_constraints(
    run: Runner, given: dict[str, list[Source]], naming: Output, names: Output
) -> tuple[Output, list[Output]]:
    """The constraints in force, and the steps whose `kb` table spells the KB's facts as the mentions do."""
    declared = run.each(read_constraints, [(source,) for source in given["constraints"]])
    kb: list[Output] = []
    learnt: list[Output] = []
    if given["kb"]:
        in_use = run(list_relations, names)
        # Only the reading of RDF depends on the mentions, and then only on their relations.
        calls = [
            (files, [naming, in_use] if format_of(files[0]) in RDF_SYNTAXES else []) for files in grouped(given["kb"])
        ]
        read = run.each(read_kb, calls)
        declared += [each for each in read if each.info["schema"]]
        if with_facts := [each for each in read if each.info["facts"] or not each.info["schema"]]:
            kb = [run(spell_kb, naming, names, with_facts)]
            learnt = [run(learn_constraints, kb, in_use)]
    return run(enforce_constraints, naming, names, declared, kb, learnt), kb


def list_relations(work: Work, names: Output) -> None:
    """Write `in_use`, which stays the same while new mentions bring no new relation. If empty, it stands for all."""
    work.db.execute("CREATE VIEW in_use AS SELECT key FROM relations ORDER BY key")
    work.save("in_use")


def spell_kb(work: Work, naming: Output, names: Output, read: list[Output]) -> None:
    db = work.db
    db.run("kb_names")
    respell(db, "relations", "FROM kb_relations")
    require_shared_relation(db, "The KB")
    respell(db, "entities", "FROM kb_entities")
    db.run("kb")
    work.save("kb")
    if has_table(db, "skipped"):
        work.save("skipped")


def learn_constraints(work: Work, kb: list[Output], in_use: Output) -> None:
    """The whole KB is evidence, but only the relations in use get constraints."""
    judged = (
        "FROM kb WHERE relation IN (FROM in_use) OR NOT EXISTS (FROM in_use) GROUP BY relation HAVING count(*) >= 10"
    )
    if (count := work.db.value(f"SELECT count(*) FROM (SELECT relation {judged})")) > MAX_LEARNT_RELATIONS:
        raise InputError(
            f"The KB has ten or more facts of each of {count:,} relations, and constraints are learnt among at most "
            f"{MAX_LEARNT_RELATIONS:,}. Keep to those in use (`efire learn --mentions`), or use --relation-aliases."
        )
    work.db.run("learn")
    work.save("learnt")
