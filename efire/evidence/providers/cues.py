"""The words that lead to a relation's objects, learnt from the run's own sentences."""

from efire.engine.steps import Work, step
from efire.evidence.provider import Provider, Term, save_terms


@step(reads="quotations beliefs", writes="terms")
def read_cues(work: Work) -> None:
    """Weigh each unscored triple by the words before its object. A model that scores has weighed those itself."""
    work.db.run("evidence/cue_terms")
    save_terms(work, "cue_terms")


PROVIDER = Provider(
    read_cues,
    {
        "cues": Term(
            0.5,
            "how often the words before its object lead to this relation in other sentences",
            "the words before its object suggest another relation",
        )
    },
    switch="screen",
    applies=lambda run: bool(run.paths("quotations")),
)
