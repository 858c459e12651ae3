"""What a solve returns."""

from dataclasses import dataclass, field

from efire.solver.arrays import Flags, Weights


@dataclass(frozen=True)
class Answer:
    """A conflict-free choice, and a weight that no choice exceeds. `size` counts what the solver was given."""

    chosen: Flags
    bound: float
    optimal: bool = False
    size: dict[str, int] = field(default_factory=dict)

    def combined(self, other: "Answer", weight: Weights) -> "Answer":
        """The better choice with the tighter bound."""
        best = max(self, other, key=lambda answer: (answer.optimal, weight[answer.chosen].sum()))
        return Answer(best.chosen, min(self.bound, other.bound), best.optimal, self.size | other.size)
