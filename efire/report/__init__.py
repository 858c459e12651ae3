"""report.html: one page that works offline."""

from importlib.resources import files
from pathlib import Path

from efire.report.content import draft_report
from efire.run_folder import read_summary, write_summary
from efire.steps import Output, Runner

LONGEST_NAME = 300


def report(run: Runner, kept: list[Output], folder: Path) -> None:
    """Add report.html to an assembled run folder, and the time that it took to the summary."""
    from jinja2 import Environment, StrictUndefined

    draft = run(draft_report, kept)
    summary = read_summary(folder)
    summary["seconds"][draft.step] = 0 if draft.cached else round(draft.seconds, 3)
    summary["cached"] += [draft.step] * draft.cached
    write_summary(folder, summary)

    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters |= {"n": "{:,}".format, "percent": "{:.1%}".format, "short": lambda text: text[:LONGEST_NAME]}
    template, style, script = (
        files(__name__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    decisions = (draft.folder / "decisions.json").read_text("utf-8")
    page = environment.from_string(template).render(
        draft.info, run=summary, style=style, script=script, decisions=decisions
    )
    (folder / "report.html").write_text(page, "utf-8")
