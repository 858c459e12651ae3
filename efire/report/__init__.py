"""report.html: one page that works offline."""

from importlib.resources import files
from pathlib import Path

from efire.engine.runner import Runner
from efire.engine.scratch import PREFIX
from efire.explain.wording import VOCABULARY
from efire.report.changes import what_changed
from efire.report.content import draft_report
from efire.runs.folder import read_summary, write_summary
from efire.runs.publish import latest_run

LONGEST_NAME = 300
ASSETS = ("page.html", "page.css", "components.js", "page.js")


def report(run: Runner, folder: Path) -> None:
    """Add report.html to an assembled run folder, its P-R picture to tables/, and its time to the summary."""
    from jinja2 import Environment, StrictUndefined

    draft = run(draft_report)
    summary = read_summary(folder)
    summary["seconds"][draft.step] = 0 if draft.cached else round(draft.seconds, 3)
    summary["cached"] += [draft.step] * draft.cached
    write_summary(folder, summary)

    ours = {name: files(__name__).joinpath(name).read_text("utf-8") for name in ASSETS}
    made = {path.name: path.read_text("utf-8") for path in draft.folder.iterdir()}
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters |= {"n": "{:,}".format, "percent": "{:.1%}".format, "short": lambda text: text[:LONGEST_NAME]}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    changes = what_changed(_run_before(folder), folder)
    template = environment.from_string(ours["page.html"])
    page = template.render(draft.report, run=summary, ours=ours, made=made, words=VOCABULARY, changes=changes)
    (folder / "report.html").write_text(page, "utf-8")
    if picture := made.get("curves.svg"):
        (folder / "tables" / "curves.svg").write_text(picture, "utf-8")


def _run_before(folder: Path) -> Path | None:
    """A run that is to be published is made in a scratch folder of OUT/runs."""
    scratch = folder.parent
    is_draft = scratch.name.startswith(PREFIX) and scratch.parent.name == "runs"
    return latest_run(scratch.parent.parent) if is_draft else None
