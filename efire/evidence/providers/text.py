"""What the text behind a triple says of it."""

from efire.engine.steps import Work, step
from efire.evidence.provider import Provider, Term, save_terms


@step(reads="quotations source_scales", writes="terms")
def check_sentences(work: Work) -> None:
    """Weigh each triple by whether its sentences name it, and by what else its response held."""
    work.db.run("evidence/text_terms", several=work.db.value("SELECT several FROM source_scales"))
    save_terms(work, "text_terms")


PROVIDER = Provider(
    check_sentences,
    {
        "response": Term(
            1.0, "how many unscored triples shared its response", "it comes from a response with very many triples"
        ),
        "grounding": Term(4.0, "whether its subject and object are in its sentence", "its text does not bear it out"),
        "invention": Term(1.0, "whether an unscored object has no trace in its sentence", "its text lacks its object"),
    },
    switch="screen",
    applies=lambda run: bool(run.paths("quotations")),
)
