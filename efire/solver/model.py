"""The ILP as a matrix: an indicator for each seat, and clique rows between seats."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from efire.solver.arrays import Flags, Weights, bit_sets, incidence
from efire.solver.problem import Problem


@dataclass(frozen=True)
class Model:
    """Maximise `gain @ x` for binary x with `rows @ x <= limit`. The facts' columns come first."""

    gain: Weights
    rows: sparse.csr_array
    limit: Weights

    @property
    def size(self) -> dict[str, int]:
        return {"variables": len(self.gain), "rows": len(self.limit)}

    def profit(self, prices: Weights) -> Weights:
        """What each column gains after paying for the rows it uses."""
        return np.asarray(self.gain - prices @ self.rows)

    def bound(self, prices: Weights) -> float:
        """No solution gains more than this, whatever the prices, if none is negative."""
        return float(prices @ self.limit + np.maximum(self.profit(prices), 0).sum())

    def within(self, core: Flags, gain: Weights) -> "Model":
        """What the rows demand of the columns in `core` whatever the others do, with another objective."""
        rows = self.rows[:, np.flatnonzero(core)]
        limit = self.limit - self.rows.minimum(0) @ ~core
        binding = np.flatnonzero(rows.maximum(0).sum(axis=1) > limit)
        rows, limit = rows[binding], limit[binding]
        # Cliques that differ only outside the core are now one row, which a random projection finds.
        fingerprint = rows @ np.random.default_rng(0).random(rows.shape[1]) + limit * 1j
        distinct = np.sort(np.unique(fingerprint, return_index=True)[1])
        return Model(gain[core], rows[distinct], limit[distinct])

    def completed(self, chosen: Flags) -> Flags:
        """The chosen facts' columns, and the indicators that they call for."""
        columns = np.r_[chosen, np.zeros(len(self.gain) - len(chosen), bool)]
        return np.asarray(columns | ((self.rows @ columns > self.limit) @ self.rows < 0))


def formulate(problem: Problem, weight: Weights) -> Model:
    """Eqs. 6 to 11, without a row for each conflicting pair."""
    count = len(problem)
    contested = np.flatnonzero(np.diff(problem.clashes.indptr))
    seats, groups = problem.seats[:, contested].T.tocsr(), problem.groups.T.tocsr()

    # A cell is a set of one seat's facts of which at most one is chosen: a group inside the seat, or a single fact.
    overlap = (seats @ groups.T).tocoo()
    inside = overlap.data == np.diff(groups.indptr)[overlap.col]
    holder, group = overlap.row[inside], overlap.col[inside]
    seat, fact = (seats > incidence(holder, group, overlap.shape) @ groups).nonzero()
    cells = sparse.vstack([groups[group], incidence(np.arange(len(fact)), fact, (len(fact), count))], format="csr")
    cell_seat = np.r_[holder, seat]

    # A seat of one cell is taken exactly when that cell is, so only the others need a column of their own.
    several = np.bincount(cell_seat, minlength=len(contested)) > 1
    indicators = np.flatnonzero(several)
    width = count + len(indicators)
    cells.resize((len(cell_seat), width))
    groups.resize((groups.shape[0], width))
    tied = several[cell_seat]
    taken = incidence(cell_seat[~tied], np.flatnonzero(~tied), (len(contested), len(cell_seat))) @ cells
    taken += incidence(indicators, np.arange(count, width), taken.shape)

    links = cells[np.flatnonzero(tied)] - taken[cell_seat[tied]]
    loose = np.setdiff1d(np.arange(groups.shape[0]), group)
    rows = sparse.vstack([links, _cliques(problem)[:, contested] @ taken, groups[loose]], format="csr")
    limit = (np.arange(rows.shape[0]) >= links.shape[0]).astype(float)
    return Model(np.r_[weight, np.zeros(len(indicators))], rows, limit)


def _cliques(problem: Problem) -> sparse.csr_array:
    """Rows of seats that all clash with each other, and that between them cover every clash."""
    starts = np.flatnonzero(np.diff(problem.entity, prepend=-1, append=-1)).tolist()
    covers: dict[bytes, tuple[list[int], list[int]]] = {}
    members: list[int] = []
    sizes: list[int] = []
    offsets, lengths = [], []
    for first, last in pairwise(starts):
        if last - first > 1:
            slots = problem.slot[first:last]
            if (key := slots.tobytes()) not in covers:
                covers[key] = _cover(bit_sets(problem.clash[slots[:, None], slots]))
            its_members, its_sizes = covers[key]
            members += its_members
            sizes += its_sizes
            offsets.append(first)
            lengths.append(len(its_members))
    seat = np.array(members, np.int32) + np.repeat(np.array(offsets, np.int32), lengths)
    return incidence(np.repeat(np.arange(len(sizes)), sizes), seat, (len(sizes), len(problem.entity)))


def _cover(neighbours: list[int]) -> tuple[list[int], list[int]]:
    """Maximal cliques that cover every edge of a graph of bit sets: their members end to end, and their sizes."""
    uncovered = neighbours.copy()
    members, sizes = [], []
    for start in range(len(neighbours)):
        while uncovered[start]:
            clique, bits, joinable, wanted = [start], 1 << start, neighbours[start], uncovered[start]
            while joinable:
                node = (joinable & uncovered[start] or joinable & wanted or joinable).bit_length() - 1
                clique.append(node)
                bits |= 1 << node
                joinable &= neighbours[node]
                wanted |= uncovered[node]
            for node in clique:
                uncovered[node] &= ~bits
            members += clique
            sizes.append(len(clique))
    return members, sizes
