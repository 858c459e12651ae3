"""CNN (Zeng et al. 2014) and PCNN (Zeng et al. 2015), trained by sentence or with attention (Lin et al. 2016)."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from efire.extractors.base import Matrix, Parameters, Report
from efire.extractors.pairs import PairClassifier
from efire.extractors.settings import TrainSettings
from efire.extractors.vectors import read_word_vectors
from efire.text.corpus import Mention

logger = logging.getLogger(__name__)

WORD_SIZE = 50
POSITION_SIZE = 5
FILTERS = 230
MAX_DISTANCE = 30
BATCH_SIZE = 160
LEARNING_RATE = 0.003
DROPOUT = 0.5
WORD_DROPOUT = 0.1
MIN_WORD_COUNT = 2
PADDING, UNKNOWN = 0, 1

Key = TypeVar("Key")
Value = TypeVar("Value")


class Batch(NamedTuple):
    """Sentences laid end to end, so that none is padded to the longest or cut short. Each has a value a token."""

    word: Tensor
    from_head: Tensor
    from_tail: Tensor
    sentence: Tensor
    piece: Tensor


class Network(nn.Module):  # type: ignore[misc, unused-ignore]  # Any, where PyTorch is not installed
    def __init__(self, words: int, word_size: int, relations: int, pieces: int) -> None:
        super().__init__()
        self.pieces = pieces
        self.word = nn.Embedding(words, word_size, padding_idx=PADDING)
        self.from_head = nn.Embedding(2 * MAX_DISTANCE + 1, POSITION_SIZE)
        self.from_tail = nn.Embedding(2 * MAX_DISTANCE + 1, POSITION_SIZE)
        self.convolution = nn.Linear(3 * (word_size + 2 * POSITION_SIZE), FILTERS)
        self.relation = nn.Linear(pieces * FILTERS, relations)
        self.attention = nn.Parameter(torch.ones(pieces * FILTERS))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """For each sentence and relation: the logit, and the match that attention weighs by (Lin et al., Eq. 8)."""
        tokens = torch.cat([self.word(batch.word), self.from_head(batch.from_head), self.from_tail(batch.from_tail)], 1)
        real = batch.word != PADDING
        tokens = tokens * real[:, None]
        features = self.convolution(torch.cat([tokens.roll(1, 0), tokens, tokens.roll(-1, 0)], 1)[real])
        pool = (batch.sentence * self.pieces + batch.piece % self.pieces)[real]
        pooled = features.new_zeros((int(batch.sentence[-1]) + 1) * self.pieces, FILTERS)
        pooled = pooled.scatter_reduce(0, pool[:, None].expand_as(features), features, "amax", include_self=False)
        sentences = pooled.view(-1, self.pieces * FILTERS).tanh()
        logits = self.relation(nn.functional.dropout(sentences, DROPOUT, self.training))
        return logits, (sentences * self.attention) @ self.relation.weight.T


@dataclass
class Convolutional(PairClassifier):
    relations: list[str]
    words: dict[str, int]
    network: Network

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: TrainSettings, report: Report) -> Self:
        torch.manual_seed(settings.seed)
        relations = sorted({str(mention.relation) for mention in mentions})
        words, pretrained = _vocabulary(mentions, settings.word_vectors)
        word_size = len(next(iter(pretrained.values()))) if pretrained else WORD_SIZE
        network = Network(len(words), word_size, len(relations), pieces=3 if settings.model.startswith("pcnn") else 1)
        for word, vector in pretrained.items():
            network.word.weight.data[words[word]] = torch.from_numpy(vector)
        model = cls(relations, words, network.to(_device()))
        model._descend(cls._bags(mentions), settings, report)
        return model

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        relations, words = parameters.names["relations"], parameters.names["words"]
        state = {name: torch.tensor(array) for name, array in parameters.arrays.items()}
        network = Network(len(words), state["word.weight"].shape[1], len(relations), len(state["attention"]) // FILTERS)
        network.load_state_dict(state)
        return cls(relations, {word: index for index, word in enumerate(words)}, network.to(_device()).eval())

    def parameters(self) -> Parameters:
        arrays = {name: tensor.cpu().numpy() for name, tensor in self.network.state_dict().items()}
        return Parameters(arrays, {"relations": self.relations, "words": list(self.words)})

    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        return np.asarray(self._read(mentions)[0].softmax(1))

    @staticmethod
    def _bags(mentions: Sequence[Mention]) -> list[list[Mention]]:
        """Training by sentence is training with attention over bags of one."""
        return [[mention] for mention in mentions]

    def _descend(self, bags: list[list[Mention]], settings: TrainSettings, report: Report) -> None:
        device = _device()
        label = {relation: index for index, relation in enumerate(self.relations)}
        examples = [([self._encode(mention) for mention in bag], label[str(bag[0].relation)]) for bag in bags]
        size = max(1, min(BATCH_SIZE, len(examples) // 50))  # A small corpus still needs enough steps to learn.
        starts = range(0, len(examples), size)
        optimizer = torch.optim.Adam(self.network.parameters(), LEARNING_RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, settings.epochs * len(starts))
        shuffler = random.Random(settings.seed)
        for epoch in range(1, settings.epochs + 1):
            shuffler.shuffle(examples)
            total = 0.0
            for start in starts:
                encoded, labels = zip(*examples[start : start + size], strict=True)
                batch = _batch([sentence for bag in encoded for sentence in bag])
                forgotten = (torch.rand(len(batch.word), device=device) < WORD_DROPOUT) & (batch.word != PADDING)
                batch.word.masked_fill_(forgotten, UNKNOWN)
                logits, matches = self.network(batch)
                sizes = torch.tensor([len(bag) for bag in encoded], device=device)
                loss = _bag_loss(logits, matches, sizes, torch.tensor(labels, device=device))
                optimizer.zero_grad()
                torch.autograd.backward(loss)
                optimizer.step()
                schedule.step()
                total += loss.item()
                report((epoch - 1 + start / len(examples)) / settings.epochs)
            logger.info("Epoch %d of %d on %s: loss %.4f", epoch, settings.epochs, device, total / len(starts))
        self.network.eval()

    def _read(self, mentions: Sequence[Mention]) -> tuple[Tensor, Tensor]:
        with torch.no_grad():
            outputs = [
                self.network(_batch([self._encode(mention) for mention in mentions[start : start + BATCH_SIZE]]))
                for start in range(0, len(mentions), BATCH_SIZE)
            ]
        logits, matches = (torch.cat(parts).cpu() for parts in zip(*outputs, strict=True))
        return logits, matches

    def _encode(self, mention: Mention) -> list[int]:
        """The two spans, then the words, then the padding that parts them from the next sentence."""
        words = [self.words.get(token, UNKNOWN) for token in mention.tokens]
        return [mention.head.start, mention.head.end, mention.tail.start, mention.tail.end, *words, PADDING]


class Attentive(Convolutional):
    """Learns from all the sentences of a fact at once, so that those which do not state it can be passed over."""

    def rank_pairs(self, mentions: Sequence[Mention]) -> tuple[list[tuple[str, str]], Matrix]:
        """Each relation attends to a pair's sentences in its own way, and is scored on what it sees."""
        logits, matches = self._read(mentions)
        bags = _group((mention.pair, row) for row, mention in enumerate(mentions))
        scores = [(matches[rows].softmax(0).T @ logits[rows]).softmax(1).diagonal().clone() for rows in bags.values()]
        return list(bags), np.asarray(torch.stack(scores))

    @staticmethod
    def _bags(mentions: Sequence[Mention]) -> list[list[Mention]]:
        return list(_group(((mention.pair, mention.relation), mention) for mention in mentions).values())


def _bag_loss(logits: Tensor, matches: Tensor, sizes: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy of the bags, each the mean of its sentences as weighted by their match with its label."""
    bag = torch.repeat_interleave(sizes)
    outside = bag != torch.arange(len(sizes), device=bag.device)[:, None]
    weights = matches.T[labels].masked_fill(outside, -torch.inf).softmax(1)
    return nn.functional.cross_entropy(weights @ logits, labels)


def _batch(encoded: Sequence[list[int]]) -> Batch:
    lengths = np.array([len(row) - 4 for row in encoded])
    sentence = np.repeat(np.arange(len(encoded)), lengths)
    position = np.arange(len(sentence)) - (lengths.cumsum() - lengths)[sentence]
    head_start, head_end, tail_start, tail_end = np.array([row[:4] for row in encoded])[sentence].T
    from_head, from_tail = (
        (position - position.clip(start, end - 1)).clip(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        for start, end in ((head_start, head_end), (tail_start, tail_end))
    )
    piece = (position >= head_end).astype(int) + (position >= tail_end)
    word = np.array([word for row in encoded for word in row[4:]])
    return Batch(*torch.from_numpy(np.stack([word, from_head, from_tail, sentence, piece])).to(_device()))


def _vocabulary(mentions: Sequence[Mention], word_vectors: Path | None) -> tuple[dict[str, int], dict[str, Matrix]]:
    """Words of several sentences get a vector. So do pretrained ones, which the text to extract from may hold."""
    sentences = {mention.sentence: mention.tokens for mention in mentions}
    counts = Counter(token for tokens in sentences.values() for token in tokens)
    vectors = read_word_vectors(word_vectors, counts) if word_vectors else {}
    common = (word for word, count in counts.items() if count >= MIN_WORD_COUNT)
    words = dict.fromkeys(["<padding>", "<unknown>", *common, *vectors])
    return {word: index for index, word in enumerate(words)}, vectors


def _group(items: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    groups = defaultdict(list)
    for key, value in items:
        groups[key].append(value)
    return groups


def _device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"
