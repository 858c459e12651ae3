"""Screen the candidates, set them against the KB, and sum the support of their mentions."""

from typing import NotRequired, TypedDict

import numpy as np

from efire.constraints.kb_conflicts import find_kb_conflicts
from efire.constraints.slots import Slots
from efire.engine.steps import SETTING, Work, step
from efire.errors import InputError
from efire.settings import Settings

RELATIONS_SHOWN = 10
EVEN_ODDS = 0.5


REASONS = {
    "placeholder": "a name in it is a null word, a type, its relation or a reference to nothing, or both are one",
    "unknown-relation": "the schema is closed and lacks its relation; --relation-aliases can map it to one",
    "few-sources": "fewer sources give it than --min-sources asks",
    "below-precision": "keeping it would take the expected precision under --min-precision",
    "incomplete": "it is part of an n-ary fact that has lost another part",
}


class SupportReport(TypedDict):
    sources: int
    unknown_relations: NotRequired[dict[str, int]]
    # What the providers that need a KB find, if they run.
    hierarchies: list[str]
    mined_rules: int


@step(
    reads="entities relations slots.npz",
    may_read="kb",
    writes="kb_names kb_facts unique_slots coincidences one_way_relations",
)
def number_kb(work: Work) -> None:
    """Put the KB in the run's ids, and count which of its relations go together."""
    db, slots = work.db, Slots.load(work.file("slots.npz"))
    db.load("unique_slots", slot=np.flatnonzero(slots.firmness.diagonal()[slots.index]))
    db.run("evidence/kb_facts")
    db.run("evidence/coincidences")
    work.save("kb_names", "kb_facts", "unique_slots", "coincidences", "one_way_relations")


@step(reads="readings entities", may_read="aliases names", may_write="absences")
def seek_names(work: Work, *, screen: bool = SETTING) -> None:
    """For one shard, look for each mention's names in its sentence."""
    if screen and work.db.has("readings", "sentence"):
        work.db.run("evidence/word_macros")
        work.db.run("evidence/absences")
        work.save("absences")


@step(
    reads="scores readings triples shortlisted entities relations constraints kb_names",
    may_read="absences kb kb_periods exempt schema_names periods vague_names",
    writes="standings support source_scales kb_conflicts",
    may_write="quotations",
    summarised=True,
)
def gather_support(
    work: Work,
    *,
    unscored: float = SETTING,
    screen: bool = SETTING,
    closed_schema: bool = SETTING,
    votes: bool = SETTING,
    min_sources: int = SETTING,
) -> SupportReport:
    """Screen the candidates, and sum what each source says of them."""
    db = work.db
    db.run("evidence/word_macros")
    blank = EVEN_ODDS if unscored == Settings.model_fields["unscored"].default else unscored
    db.run("evidence/attestations", blank=blank)
    db.run("evidence/quotations", screen=screen)
    find_kb_conflicts(db, "listed")
    db.run("evidence/screened", screen=screen, closed_schema=closed_schema)
    db.run("evidence/support", votes=votes)
    db.run("evidence/source_scales")
    db.run("evidence/standings", min_sources=min_sources)
    work.save("standings", "support", "source_scales", "kb_conflicts")
    if db.rows("FROM quotations LIMIT 1"):
        work.save("quotations")
    sources = db.value("SELECT sources FROM scales")
    report: SupportReport = {"sources": sources, "hierarchies": [], "mined_rules": 0}
    if closed_schema:
        report["unknown_relations"] = _unknown_relations(work)
    return report


def _unknown_relations(work: Work) -> dict[str, int]:
    db = work.db
    if not db.rows("FROM known_relations LIMIT 1"):
        raise InputError("--closed-schema needs the relations that are allowed. Give --constraints or --kb.")
    unknown = dict(db.rows("FROM unknown_relations"))
    shown = ", ".join(f"{name} ({unknown[name]:,})" for name in list(unknown)[:RELATIONS_SHOWN])
    note = (
        f"Relations outside the schema were rejected: {shown}. summary.json lists all {len(unknown):,} of them. "
        "Map those that you want with --relation-aliases."
    )
    if unknown:
        work.note(note)
    return unknown
