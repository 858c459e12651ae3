"""What every method starts from."""

from dataclasses import dataclass

from efire.read.sources import Source
from efire.steps import Output


@dataclass(frozen=True)
class Prepared:
    """The steps before a method weighs its candidates, with the tables that each holds. The gold is not among them."""

    given: dict[str, list[Source]]
    naming: Output
    files: list[Output]  # scores, mentions
    labels: list[Output]  # labels
    names: Output  # entities, relations, repeats, files
    constraints: Output  # constraints, and the slot matrix
    kb: list[Output]  # kb
    sums: list[Output]  # readings, partial_redundancy
    decided: Output  # triples, periods
    lists: list[Output]  # shortlisted
