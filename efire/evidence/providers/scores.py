"""What the extractor's own scores say of a triple."""

from efire.engine.steps import Work, step
from efire.evidence.provider import Provider, Term, save_terms


@step(reads="standings support source_scales mentions repeats entities", writes="terms")
def weigh_scores(work: Work) -> None:
    """Measure how high, how often and how consistently each triple was scored."""
    [(sources, comparable)] = work.db.rows("SELECT sources, comparable FROM source_scales")
    scored = bool(work.db.rows("FROM support WHERE NOT unscored LIMIT 1"))
    work.db.run("evidence/score_terms", sources=max(sources, 1), comparable=comparable, scored=scored)
    save_terms(work, "score_terms")


PROVIDER = Provider(
    weigh_scores,
    {
        "confidence": Term(0.35, "the best score that the extractor gave it", "the extractor gave it a low score"),
        "repeats": Term(1.0, "how often it was extracted; repeats within a document count for less"),
        "consistency": Term(
            0.5,
            "its mean score over all mentions of the pair",
            "its mentions score it low, or say something else",
        ),
        "self_loop": Term(1.0, "whether its subject is its object", "its subject is its object"),
    },
)
