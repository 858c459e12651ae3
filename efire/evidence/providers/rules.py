"""Rules mined from the KB: one relation brings another on the same pair, or on its reverse."""

from typing import TypedDict

from efire.engine.steps import Work, step
from efire.evidence.provider import Provider, Term, save_terms


class RulesReport(TypedDict):
    mined_rules: int


@step(reads="beliefs kb_facts coincidences relations", writes="terms mined_rules", summarised=True)
def apply_rules(work: Work) -> RulesReport:
    """Pass evidence between the facts on one pair of entities."""
    work.db.run("evidence/mined_rules")
    work.save("mined_rules")
    save_terms(work, "rule_terms")
    return {"mined_rules": work.db.value("SELECT count(*) FROM mined_rules")}


PROVIDER = Provider(
    apply_rules,
    {
        "rule": Term(1.5, "support from another fact on the pair, by a rule mined from the KB"),
        "rescue": Term(1.5, "how much more such support does for it, as it has little evidence of its own"),
    },
    switch="rules",
    applies=lambda run: bool(run.paths("kb")),
)
