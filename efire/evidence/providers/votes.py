"""Which sources give a triple, and how far each is to be trusted."""

from efire.engine.steps import Work, step
from efire.evidence.provider import Provider, Term, save_terms


@step(reads="support source_scales", writes="terms votes source_weights")
def count_votes(work: Work) -> None:
    """Give each source one vote on a triple."""
    work.db.run("evidence/votes", several=work.db.value("SELECT several FROM source_scales"))
    work.save("votes", "source_weights")
    save_terms(work, "vote_terms")


PROVIDER = Provider(
    count_votes,
    {"votes": Term(2.8, "the sources that give it, each weighted by how often it agrees with the others")},
    switch="votes",
)
