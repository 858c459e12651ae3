"""An explanation as plain text, for the terminal and notebooks."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from efire.engine.terminal import printable
from efire.explain.decisions import Decision
from efire.explain.wording import REMEDIES, Row, label, triple


@dataclass(frozen=True, repr=False)
class Explanation:
    """Prints as text. `decisions` holds the same as data."""

    decisions: list[Decision]
    remark: str = ""
    brief: bool = False
    merges: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        lines = [line for each in self.decisions for line in (_brief if self.brief else _full)(each)]
        # A line break in a user's text must not pass for one of ours.
        return "\n".join(printable(line).replace("\n", "\\n") for line in [*lines, *self.merges, self.remark]).strip(
            "\n"
        )


def _brief(decision: Decision) -> Iterator[str]:
    if decision.verdict == "kept":
        yield f"kept      {triple(vars(decision))}  rank {decision.figures['rank']:,}, {decision.stage}"
    elif decision.verdict == "doubtful":
        yield f"doubtful  {triple(vars(decision))}  {decision.reason}"
    else:
        yield f"rejected  {triple(vars(decision))}  {decision.reason}"


def _full(decision: Decision) -> Iterator[str]:
    stage = f" (stage: {decision.stage})" if decision.stage else ""
    yield f"{triple(vars(decision))}: {decision.verdict.upper()}{stage}"
    for line in (decision.reason, *decision.notes, _figures(decision.figures)):
        if line:
            yield f"  {line}"
    total = "log_odds" if "log_odds" in decision.figures else "weight"
    sections = {
        "Constraints": [f"{rule['words']} ({rule['kind']}, {rule['source']})" for rule in decision.constraints],
        "Rivals": [f"{triple(rival)}  {_figures(rival)}" for rival in decision.rivals],
        f"Points that add up to its {label(total)}": [
            f"{value:+8.3f}  {'for ' * (name != 'base')}{label(name)}"
            for name, value in decision.terms.items()
            if round(value, 3)
        ],
        "Best mentions": [line for mention in decision.mentions for line in _mention(mention)],
    }
    sections |= {REMEDIES[name][0]: lines for name, lines in decision.remedies.items()}
    for title, body in sections.items():
        if body:
            yield f"  {title}:"
            yield from (f"    {line}" for line in body)
    yield ""


def _figures(row: Row) -> str:
    return ", ".join(
        f"{label(name)} {value:.3f}" if isinstance(value, float) else f"{label(name)} {value}"
        for name, value in row.items()
        if value is not None and name not in ("subject", "relation", "object")
    )


def _mention(mention: Row) -> Iterator[str]:
    place = ", ".join(filter(None, (mention["source"], mention["document"], f"{mention['file']} row {mention['row']}")))
    effect = f"prefers {mention['prefers']}" if mention["prefers"] else f"adds {mention['redundancy']:.3f} to RC"
    yield f"score {mention['score']:.3f}, {effect}  ({place})"
    if mention["stated"]:
        yield f"  stated as {mention['stated']}"
    if mention["sentence"]:
        yield f'  "{mention["sentence"]}"'
