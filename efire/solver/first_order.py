"""A first-order solver for the LP of a large model. Any prices give a valid bound, so it can stop at will."""

from collections.abc import Iterator

import numpy as np

from efire.solver.arrays import Weights
from efire.solver.model import Model

FIRST_EPOCH, GROWTH, LONGEST_EPOCH = 25, 1.3, 300
IDLE_EPOCHS = 2


def approach(model: Model) -> Iterator[tuple[Weights, Weights]]:
    """Ever better (columns, prices), by primal-dual hybrid gradient with Halpern steps and restarts."""
    # Single precision halves the memory traffic, which is all that an iteration costs.
    every_row = model.rows.astype(np.float32)
    gain, limits = model.gain.astype(np.float32), model.limit.astype(np.float32)
    x, prices = np.zeros_like(gain), np.zeros_like(limits)
    balance, epoch = 3 * float(np.median(gain[gain > 0])), FIRST_EPOCH
    idle = np.zeros(len(limits), int)
    while True:
        # Most rows never bind. Without them an iteration is cheaper, and its steps are longer.
        active = np.flatnonzero(idle < IDLE_EPOCHS)
        rows, limit, y = every_row[active], limits[active], prices[active]
        columns = rows.T.tocsr()
        x_step = 1 / (balance * np.maximum(np.diff(columns.indptr), 1).astype(np.float32))
        y_step = balance / np.maximum(np.diff(rows.indptr), 1).astype(np.float32)
        x_anchor, y_anchor = x, y
        for step in range(1, epoch + 1):
            x_next = np.clip(x + x_step * (gain - columns @ y), 0, 1)
            x_reflected = 2 * x_next - x
            y_next = np.maximum(y + y_step * (rows @ x_reflected - limit), 0)
            x = x_reflected + (x_anchor - x_reflected) / (step + 1)
            y = 2 * y_next - y
            y += (y_anchor - y) / (step + 1)
        x, prices[active] = x_next, y_next
        yield x.astype(float), prices.astype(float)
        idle = np.where((prices > 0) | (every_row @ x > limits), 0, idle + 1)
        epoch = min(int(epoch * GROWTH), LONGEST_EPOCH)
