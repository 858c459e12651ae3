"""report.html: one page that works offline."""

from importlib.resources import files
from pathlib import Path

from efire.engine.runner import Runner
from efire.report.content import draft_report
from efire.runs.folder import read_summary, write_summary

LONGEST_NAME = 300


def report(run: Runner, folder: Path) -> None:
    """Add report.html to an assembled run folder, its P-R picture to tables/, and its time to the summary."""
    from jinja2 import Environment, StrictUndefined

    draft = run(draft_report)
    summary = read_summary(folder)
    summary["seconds"][draft.step] = 0 if draft.cached else round(draft.seconds, 3)
    summary["cached"] += [draft.step] * draft.cached
    write_summary(folder, summary)

    ours = {kind: files(__name__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")}
    made = {path.name: path.read_text("utf-8") for path in draft.folder.iterdir()}
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters |= {"n": "{:,}".format, "percent": "{:.1%}".format, "short": lambda text: text[:LONGEST_NAME]}
    page = environment.from_string(ours["html"]).render(draft.report, run=summary, ours=ours, made=made)
    (folder / "report.html").write_text(page, "utf-8")
    if picture := made.get("curves.svg"):
        (folder / "tables" / "curves.svg").write_text(picture, "utf-8")
