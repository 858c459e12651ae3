"""`efire learn`: the constraints that a run would bring into force, or the draft of a schema."""

import logging
import tempfile
from pathlib import Path

from efire.constraints.build import build_constraints
from efire.constraints.enforce import write_constraints
from efire.constraints.files import read_constraints
from efire.constraints.formats import format_of
from efire.constraints.schema import Schema
from efire.constraints.spelling import require_shared_relation, spell_schema
from efire.database import Database
from efire.errors import InputError
from efire.ingest import ingest_all
from efire.job import Job
from efire.progress import WatchedRunner
from efire.read.naming import read_naming
from efire.read.sources import Source
from efire.steps import Info, Output, Runner, Work, open_tables
from efire.writing import replacing

DRAFTS = (".yaml", ".yml")
TOO_LITTLE = "The KB's facts prove no constraint. That takes a few dozen facts for each relation."
log = logging.getLogger("efire")


def learn(job: Job) -> str:
    """Write `job.out`, and say what it holds."""
    suffix, given = job.out.suffix.lower(), job.sources()
    if suffix not in (".tsv", ".csv", *DRAFTS):
        raise InputError(f"--out {job.out}: end it with .tsv or .csv for constraints, or .yaml to draft a schema.")
    inputs = [source.path for each in given.values() for source in each]
    if suffix in DRAFTS and job.out.exists():
        raise InputError(f"{job.out} exists, and may hold your edits. Choose another --out, or delete it.")
    with tempfile.TemporaryDirectory(prefix="efire-") as scratch, replacing(job.out, inputs) as path:
        run = WatchedRunner(job.settings, Path(scratch))
        naming = run(read_naming, given["entity_aliases"], given["relation_aliases"])
        names = ingest_all(run, given, naming, [])[1] if given["mentions"] else run(no_mentions)
        held = (_draft if suffix in DRAFTS else _write_constraints)(run, given, naming, names, path)
    return f"Wrote {held} to {job.out}."


def no_mentions(work: Work) -> Info:
    for table in ("entities", "relations"):
        work.db.execute(f"CREATE VIEW {table} AS SELECT 0 AS id, '' AS key, '' AS name WHERE false")
        work.save(table)
    return {"relations": 0}


def _write_constraints(run: Runner, given: dict[str, list[Source]], naming: Output, names: Output, path: Path) -> str:
    constraints, kb = build_constraints(run, given, naming, names)
    with Database() as db:
        open_tables(db, [names, constraints])
        write_constraints(db, path)
        counts = db.rows(
            "SELECT count(*), origin, kind FROM constraints WHERE action = 'forbid' GROUP BY ALL ORDER BY 2, 3"
        )
    if kb and not counts:
        log.warning(TOO_LITTLE)
    if constraints.table("schema_names").exists() and not names.info.get("typed"):
        log.warning("To decide a tagger's entity types, give runs the schema itself: this file has no rule for them.")
    kinds = ", ".join(f"{count:,} {origin} {kind}" for count, origin, kind in counts)
    return f"constraints ({kinds})" if counts else "no constraint"


def _draft(run: Runner, given: dict[str, list[Source]], naming: Output, names: Output, path: Path) -> str:
    from efire.constraints.yaml_schema import draft

    files = given["kb"] + given["constraints"]
    for source in files:
        if format_of(source) in ("table", "openke"):
            raise InputError(f"{source.name} names no types, so it cannot be drafted as a schema. End --out with .tsv.")
    schema = Schema.load(each.folder for each in run.each(read_constraints, [(source,) for source in files]))
    with Database() as db:
        open_tables(db, [naming, names])
        keys, types = spell_schema(db, schema, others="SELECT '' WHERE false")
        require_shared_relation(db, "The schema")
    path.write_text(draft(schema, keys, types), "utf-8")
    return f"a draft schema of {len(set(keys.values())):,} relations, for you to edit,"
