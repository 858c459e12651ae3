"""From a classifier's margins to probabilities."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from efire.extractors.base import Matrix
from efire.text.corpus import Mention

# Margins are about 1, so this is as sure as a model may be that made no mistake on the few pairs held out.
GREATEST_SCALE = 20.0


def numbered_labels(mentions: Sequence[Mention]) -> tuple[list[str], NDArray[np.intp]]:
    relations, labels = np.unique([mention.relation or "" for mention in mentions], return_inverse=True)
    return relations.tolist(), labels


def softmax_scale(margins: Matrix, labels: NDArray[np.intp]) -> float:
    """The factor at which the softmax of held-out margins best predicts their labels (temperature scaling)."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    def loss(scale: float) -> float:
        return -float(log_softmax(scale * margins.astype(float), 1)[np.arange(len(labels)), labels].sum())

    return float(minimize_scalar(loss, bounds=(1, GREATEST_SCALE), options={"xatol": 1e-2}).x)
