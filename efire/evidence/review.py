"""Choose the facts whose judgement would teach the model most."""

import numpy as np
from scipy import sparse

from efire.evidence.model import chance
from efire.solver.arrays import Flags, Indices, Weights


def most_telling(rows: sparse.csr_array, log_odds: Weights, judged: Flags, lot: Weights, count: int) -> Indices:
    """Pick rows one by one, each to take the most variance out of the predictions for all of them.

    A doubtful fact tells more than a sure one, and most about traits that many facts share and few labels have
    tested. Traits are taken as independent. Each gain is scaled by a draw from `lot`, which spreads the picks over the
    whole range of odds: a sample of close calls alone would leave the ends of the scale uncalibrated.
    """
    doubt = chance(log_odds) * chance(-log_odds)
    information = sparse.csr_array(sparse.diags_array(doubt) @ rows.power(2))
    reach, known = information.sum(axis=0), 1 + judged @ information
    luck, taken, picks = 1 / (1e-9 - np.log1p(-lot)), judged.copy(), []
    for _ in range(min(count, int((~judged).sum()))):
        pick = int(np.argmax(np.where(taken, -1, luck * (information @ (reach / known**2)))))
        known += information[[pick]].toarray()[0]
        taken[pick] = True
        picks.append(pick)
    return np.array(picks, int)
