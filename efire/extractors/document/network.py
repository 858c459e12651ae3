"""A network that scores every relation for every pair of a passage, and then again in the light of the other pairs."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from efire.extractors.base import Report
from efire.extractors.linear import Floats

WIDTH = 160
PATHS = 64
DROPOUT, FEATURE_DROPOUT = 0.2, 0.25
RATE, SPARSE_RATE = 0.002, 0.05
# The log-odds of a relation before any training.
PRIOR = -6.0


class Encoded(NamedTuple):
    """What an encoder says: word vectors, each entity's and pair's weights on those, and attention within each pair."""

    words: Floats
    entities: Floats
    pairs: Floats
    attention: Floats


class Graph(NamedTuple):
    """Named features: a row for each entity, and one for each ordered pair of different entities."""

    entities: csr_array
    pairs: csr_array
    encoded: Encoded | None


class Network(nn.Module):  # type: ignore[misc, unused-ignore]  # Any, where PyTorch is not installed
    def __init__(self, entity_features: int, pair_features: int, relations: int, vector: int, heads: int) -> None:
        super().__init__()
        self.entity = nn.Embedding(entity_features, WIDTH, sparse=True)
        self.pair = nn.Embedding(pair_features, WIDTH, sparse=True)
        for table in (self.entity, self.pair):
            nn.init.normal_(table.weight, std=0.01)
        if vector:
            self.words, self.attention = nn.Linear(vector, 2 * WIDTH), nn.Linear(heads, 2 * WIDTH, bias=False)
        self.sides = nn.Linear(WIDTH, 4 * WIDTH)
        self.first, self.second = nn.Linear(WIDTH, relations), nn.Linear(WIDTH, relations)
        self.steps = nn.Linear(2 * relations, 2 * PATHS + WIDTH, bias=False)
        self.paths, self.others = nn.Linear(PATHS, WIDTH), nn.Linear(2 * relations, 2 * WIDTH, bias=False)

    def forward(self, graph: Graph) -> tuple[Tensor, Tensor]:
        """The logits of both rounds, by pair and relation."""
        count = graph.entities.shape[0]
        distinct = ~torch.eye(count, dtype=torch.bool)

        def square(rows: Tensor) -> Tensor:
            return rows.new_zeros(count, count, rows.shape[1]).index_put((distinct,), rows)

        entities, pairs = self._summed(self.entity, graph.entities), square(self._summed(self.pair, graph.pairs))
        if graph.encoded:
            words, in_entities, in_pairs, attention = (torch.from_numpy(each).float() for each in graph.encoded)
            own, shared = self.words(self._dropped(nn.functional.layer_norm(words, words.shape[1:]))).chunk(2, 1)
            there, back = self.attention(attention).chunk(2, 2)
            entities, pairs = entities + in_entities @ own, pairs + in_pairs @ shared + there + back.transpose(0, 1)
        subject, object_, left, right = self.sides(self._dropped(entities.tanh())).chunk(4, 1)
        hidden = pairs + subject[:, None] + object_ + left[:, None] * right
        first = self.first(self._dropped(hidden.relu())) + PRIOR

        # What the first round believes of the reverse pair, of paths through a third entity, and of each end's others.
        beliefs = first.detach().sigmoid() * distinct[..., None]
        both = torch.cat([beliefs, beliefs.transpose(0, 1)], 2)
        outward, inward, direct = self.steps(4 * both).split([PATHS, PATHS, WIDTH], 2)
        paths = self.paths(torch.einsum("imp,mjp->ijp", outward, inward).tanh())
        as_subject, as_object = self.others(2 * both.amax(1)).chunk(2, 1)
        hidden = hidden + direct + paths + as_subject[:, None] + as_object
        return first[distinct], (first + self.second(self._dropped(hidden.relu())))[distinct]

    def _dropped(self, values: Tensor) -> Tensor:
        return values * (torch.rand_like(values) > DROPOUT) / (1 - DROPOUT) if self.training else values

    def _summed(self, table: nn.Embedding, rows: csr_array) -> Tensor:
        """Each feature is looked up once, so that its gradient is one row."""
        used, local = np.unique(rows.indices, return_inverse=True)
        weights = nn.functional.dropout(torch.ones(len(local)), FEATURE_DROPOUT, self.training)
        starts = torch.from_numpy(rows.indptr[:-1]).long()
        vectors = table(torch.from_numpy(used))
        return nn.functional.embedding_bag(
            torch.from_numpy(local), vectors, starts, mode="sum", per_sample_weights=weights
        )


def fit(network: Network, graphs: list[Graph], truths: list[csr_array], epochs: int, report: Report) -> None:
    tables = [network.entity.weight, network.pair.weight]
    dense = [weight for name, weight in network.named_parameters() if name not in ("entity.weight", "pair.weight")]
    optimizers = (
        torch.optim.AdamW(dense, RATE, weight_decay=0.05, fused=True),
        torch.optim.Adagrad(tables, SPARSE_RATE, initial_accumulator_value=0.1),
    )
    steps = epochs * len(graphs)
    schedules = [torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps) for optimizer in optimizers]
    order = torch.cat([torch.randperm(len(graphs)) for _ in range(epochs)]).tolist()
    for step, number in enumerate(order):
        truth = torch.from_numpy(truths[number].toarray()).float()
        network.zero_grad()
        losses = [
            nn.functional.binary_cross_entropy_with_logits(each, truth, reduction="sum")
            for each in network(graphs[number])
        ]
        torch.autograd.backward(losses)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            with torch.sparse.check_sparse_tensor_invariants(False):  # It warns unless told.
                optimizer.step()
            schedule.step()
        report(step / steps)
    network.eval()
