"""The redundancy statistics that stage 1 decides by."""

from efire.steps import Output, Work


def redundancy(work: Work, files: list[Output], names: Output, *, alpha: float, candidate_floor: float) -> None:
    """For one shard, write the `readings` that can make a candidate, and their `partial_redundancy` (Eq. 2)."""
    work.db.run("readings", floor=candidate_floor)
    work.db.run("redundancy", alpha=alpha)
    work.save("readings", "partial_redundancy")
