"""The weights that the paper's methods and the baselines give the candidates of stage 2."""

from efire.engine.steps import Work, step


@step(
    reads="scores repeats entities relations triples barred_slots relation_slots",
    may_read="periods",
    writes="end_sums pair_sums",
)
def likelihoods(work: Work) -> None:
    """For one shard, sum the scores behind Eqs. 3 to 5."""
    work.db.run("decide/likelihood_sums")
    work.save("end_sums", "pair_sums")


@step(reads="triples shortlisted end_sums pair_sums", writes="candidates")
def weigh(work: Work) -> None:
    """Weigh the candidates by Eq. 6."""
    _save_candidates(work, "decide/weights")


@step(reads="triples shortlisted", writes="candidates")
def weigh_as_chen(work: Work) -> None:
    """Weigh the candidates by our reconstruction of Chen et al. (2014)."""
    _save_candidates(work, "decide/chen_weights")


@step(reads="triples shortlisted scores repeats entities relations", writes="candidates")
def weigh_plainly(work: Work, pooling: str) -> None:
    """Weigh the candidates by the maximum, sum or noisy-or of their scores."""
    work.db.run("decide/baselines")
    _save_candidates(work, "decide/baseline_weights", pooling=pooling)


def _save_candidates(work: Work, query: str, **parameters: object) -> None:
    work.db.run(query, **parameters)
    work.db.run("decide/candidates")
    work.save("candidates")
