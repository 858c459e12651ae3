"""The report of the experiments: one page, its figures as files of their own, and the numbers as JSON."""

import io
import json
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
from jinja2 import Environment, StrictUndefined

from efire.engine.steps import Info
from efire.report.curves import COLOURS, draw_curves
from efire.runs.folder import versions

TITLES = {
    "chen": "Chen",
    "efire": "eFIRE",
    "efire-1s": "eFIRE-1S",
    "efire-2s": "eFIRE-2S",
    "efire-plus": "efire-plus",
    "cnn-att": "CNN+ATT",
    "pcnn-att": "PCNN+ATT",
}


def write_report(studies: list[Info], folder: Path) -> None:
    figures = [_figures(study) for study in studies]
    for number, (study, drawn) in enumerate(zip(studies, figures, strict=True), 1):
        name = re.sub(r"\W+", "-", study["name"])[-60:]
        for label, svg in drawn.items():
            (folder / f"{number}-{name}-figure-{label}.svg").write_text(svg, "utf-8")
    (folder / "results.json").write_text(json.dumps({"versions": versions(), "studies": studies}) + "\n", "utf-8")

    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters |= {"n": "{:,}".format, "percent": "{:.1%}".format}
    template = environment.from_string(files("efire.experiments").joinpath("page.html").read_text("utf-8"))
    style = files("efire.report").joinpath("page.css").read_text("utf-8")
    page = template.render(studies=studies, figures=figures, titles=TITLES, style=style)
    (folder / "report.html").write_text(page, "utf-8")


def _figures(study: Info) -> dict[str, str]:
    named = {TITLES[name]: each for name, each in (study["methods"] | study["baselines"]).items()}
    trials = study["epsilons"]
    by_epsilon = {f"ε = {each['epsilon']:g}": each for each in (trials[0], trials[(len(trials) - 1) // 2], trials[-1])}
    lowest, *higher = by_epsilon

    def panel(*names: str) -> str:
        shown = {name: each["curve"] for name in names if (each := (named | by_epsilon).get(name))}
        return draw_curves({name: {axis: np.array(curve[axis]) for axis in curve} for name, curve in shown.items()})

    return {
        "3a": panel("eFIRE", "Chen", "CNN+ATT", "PCNN+ATT"),
        "3b": panel("eFIRE", "Chen", "eFIRE-1S", "eFIRE-2S"),
        "3c": panel(lowest, "Chen", *higher),
        "3d": panel("eFIRE", "Chen", "efire-plus"),
        "4": _draw_epsilons(trials, study["methods"]["chen"]),
    }


def _draw_epsilons(trials: list[Info], chen: Info) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    def values(trial: Info) -> dict[str, float]:
        size = {"ILP variables": trial["paper"]["variables"], "ILP constraints": trial["paper"]["rows"]}
        return {"Seconds": trial["seconds"], **size, "p25": trial["p25"]}

    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "efire", "font.size": 9}):
        figure = Figure(figsize=(11, 2.6), layout="constrained")
        for axes, (title, baseline) in zip(figure.subplots(1, 4), values(chen).items(), strict=True):
            line = [each["epsilon"] for each in trials], [values(each)[title] for each in trials]
            axes.plot(*line, marker="o", color=COLOURS[0], label="eFIRE")
            axes.axhline(baseline, color=COLOURS[1], linestyle="--", label="Chen")
            axes.set(title=title, xlabel="ε")
            axes.spines[["top", "right"]].set_visible(False)
            if title != "p25":
                axes.set_ylim(0, 1.1 * max(baseline, *line[1]) or 1)
        figure.axes[0].legend(frameon=False)
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]
