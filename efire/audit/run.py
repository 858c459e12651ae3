"""Audit a graph, and write what was found."""

import shutil
from importlib.resources import files
from pathlib import Path

from efire.audit import SUSPECT
from efire.audit.steps import audit_facts, list_duplicates, number_graph
from efire.constraints.build import learn_constraints, read_knowledge, spell_kb
from efire.constraints.enforce import enforce_constraints
from efire.engine.progress import WatchedRunner
from efire.engine.runner import Runner
from efire.engine.scratch import scratch_folder
from efire.engine.steps import Info
from efire.engine.writing import filling
from efire.errors import InputError
from efire.evidence.support import number_kb
from efire.explain.decisions import records
from efire.names.numbering import no_mentions
from efire.read.keys import read_naming
from efire.read.labels import read_labels
from efire.read.sources import Given
from efire.runs.folder import summarise, write_summary
from efire.settings import Settings

FILES = ("audit", "audit.csv", "duplicates", "duplicates.csv", "constraints.tsv")
ROWS_SHOWN = 500


def audit(given: Given, settings: Settings, out: Path) -> Info:
    """Return the summary. The graph is only read."""
    if (out / "latest").exists():
        raise InputError(f"{out} holds a run. Give the audit a folder of its own with --out.")
    with filling(out) as folder, scratch_folder(folder.parent) as scratch:
        run = WatchedRunner(settings, scratch)
        with run.warm_engine():
            _run_steps(run, given)
        for name in FILES:
            shutil.copy(run.paths(name)[0], folder)
        summary = {"kind": "audit"} | summarise(run, given)
        del summary["method"]
        write_summary(folder, summary)
        _write_report(run, summary, folder)
    return summary


def _run_steps(run: Runner, given: Given) -> None:
    run(read_naming, given["entity_aliases"], given["relation_aliases"])
    if given["labels"]:
        run(read_labels, given["labels"])
    run(no_mentions)
    read_knowledge(run, given)
    if run.paths("statements"):
        run(spell_kb, True)
    with run.database("kb") as db:
        if not db.rows("FROM kb LIMIT 1"):
            raise InputError(f"{given['kb'][0].name} holds no facts to audit. Give a file of triples.")
    run(number_graph)
    run(learn_constraints)
    run(enforce_constraints, False)
    run(number_kb)
    run(audit_facts)
    run(list_duplicates)


def _write_report(run: Runner, summary: Info, folder: Path) -> None:
    from jinja2 import Environment, StrictUndefined

    with run.database("audit duplicates") as db:
        db.run("audit/by_relation", suspect=SUSPECT)
        shown = {
            table: records(db, f"(FROM {table} LIMIT {ROWS_SHOWN})") for table in ("audit", "duplicates", "by_relation")
        }
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(
        files(__package__).joinpath("page.html").read_text("utf-8")
    )
    (folder / "report.html").write_text(template.render(shown, summary=summary), "utf-8")
