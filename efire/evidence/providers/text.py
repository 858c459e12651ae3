"""What the text behind a triple says of it."""

from efire.engine.steps import Work, step
from efire.evidence.provider import Provider, Term, save_terms


@step(reads="quotations source_scales entities", may_read="aliases", writes="terms")
def check_sentences(work: Work) -> None:
    """Look for each triple's names in its sentences, and count what else its response held."""
    work.db.run("evidence/word_macros")
    work.db.run("evidence/responses", several=work.db.value("SELECT several FROM source_scales"))
    work.db.run("evidence/grounding")
    save_terms(work, "text_terms")


PROVIDER = Provider(
    check_sentences,
    {
        "response": Term(1.4, "how many unscored triples shared its response"),
        "grounding": Term(5.7, "whether its subject and object are in its sentence"),
    },
    switch="screen",
)
