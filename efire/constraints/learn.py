"""`efire learn`: the constraints that a run would bring into force, or the draft of a schema."""

import logging
import tempfile
from pathlib import Path

from efire.constraints.build import build_constraints
from efire.constraints.enforce import write_constraints
from efire.constraints.files import read_constraints
from efire.constraints.schema import spell_schema
from efire.constraints.shapes import as_usual
from efire.engine.progress import WatchedRunner
from efire.engine.runner import Runner
from efire.engine.writing import replacing
from efire.errors import InputError
from efire.ingest.mentions import ingest_files
from efire.names.matching import require_shared_relation
from efire.names.numbering import no_mentions, number_files
from efire.read.formats import format_of
from efire.read.keys import NAMING, read_naming
from efire.read.sources import Given
from efire.settings import Settings

DRAFTS = (".yaml", ".yml")
TOO_LITTLE = "The KB's facts prove no constraint. That takes a few dozen facts for each relation."
log = logging.getLogger("efire")


def learn(given: Given, settings: Settings, out: Path) -> str:
    """Write `out`, and say what it holds."""
    suffix = out.suffix.lower()
    if suffix not in (".tsv", ".csv", *DRAFTS):
        raise InputError(f"--out {out}: end it with .tsv or .csv for constraints, or .yaml to draft a schema.")
    inputs = [source.path for each in given.values() for source in each]
    if suffix in DRAFTS and out.exists():
        raise InputError(f"{out} exists, and may hold your edits. Choose another --out, or delete it.")
    with tempfile.TemporaryDirectory(prefix="efire-") as scratch, replacing(out, inputs) as path:
        run = WatchedRunner(settings, Path(scratch))
        run(read_naming, given["entity_aliases"], given["relation_aliases"])
        typed = False
        if given["mentions"]:
            ingest_files(run, given)
            typed = number_files(run, given)["typed"]
        else:
            run(no_mentions)
        held = _draft(run, given, path) if suffix in DRAFTS else _write_constraints(run, given, typed, path)
    return f"Wrote {held} to {out}."


def _write_constraints(run: Runner, given: Given, typed: bool, path: Path) -> str:
    build_constraints(run, given, typed)
    with run.database("relations constraints") as db:
        write_constraints(db, path)
        counts = db.rows(
            "SELECT count(*), origin, kind FROM constraints WHERE action = 'forbid' GROUP BY ALL ORDER BY 2, 3"
        )
    if run.paths("kb") and not counts:
        log.warning(TOO_LITTLE)
    if run.paths("schema_names") and not typed:
        log.warning("To decide a tagger's entity types, give runs the schema itself: this file has no rule for them.")
    kinds = ", ".join(f"{count:,} {origin} {kind}" for count, origin, kind in counts)
    return f"constraints ({kinds})" if counts else "no constraint"


def _draft(run: Runner, given: Given, path: Path) -> str:
    from efire.constraints.yaml_schema import draft

    files = given["kb"] + given["constraints"]
    for source in files:
        if format_of(source) in ("table", "openke"):
            raise InputError(f"{source.name} names no types, so it cannot be drafted as a schema. End --out with .tsv.")
    run.each(read_constraints.on(source) for source in files)
    schema = as_usual(run.paths("schema.json"))
    with run.database(f"relations {NAMING}") as db:
        keys, types = spell_schema(db, schema, others="SELECT unnest([]::VARCHAR[])")
        require_shared_relation(db, "The schema")
    path.write_text(draft(schema, keys, types), "utf-8")
    return f"a draft schema of {len(set(keys.values())):,} relations, for you to edit,"
