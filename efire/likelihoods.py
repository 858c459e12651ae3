"""The candidates of stage 2, and the weight that each method gives them."""

from efire.steps import Output, Work


def shortlist(work: Work, files: list[Output], sums: Output, names: Output, decided: Output, *, top_k: int) -> None:
    """For one shard, write `shortlisted`: the triples among a mention's best, before or after stage 1."""
    work.db.run("shortlist", top_k=top_k)
    work.save("shortlisted")


def likelihoods(work: Work, files: list[Output], names: Output, decided: Output) -> None:
    """For one shard, write the sums behind Eqs. 3 to 5."""
    work.db.run("likelihoods")
    work.save("end_sums", "pair_sums")


def weigh(work: Work, names: Output, decided: Output, lists: list[Output], sums: list[Output]) -> None:
    """Write `candidates`, weighed by Eq. 6."""
    _save_candidates(work, "weights")


def weigh_as_chen(work: Work, names: Output, decided: Output, lists: list[Output]) -> None:
    """Write `candidates`, weighed by our reconstruction of Chen et al. (2014)."""
    _save_candidates(work, "weights_chen")


def weigh_plainly(
    work: Work, files: list[Output], names: Output, decided: Output, lists: list[Output], *, method: str
) -> None:
    """Write `candidates`, weighed by the maximum, sum or noisy-or of their scores."""
    work.db.run("baselines")
    _save_candidates(work, "weights_plain", method=method)


def _save_candidates(work: Work, query: str, **variables: object) -> None:
    work.db.run(query, **variables)
    work.db.run("candidates")
    work.save("candidates")
