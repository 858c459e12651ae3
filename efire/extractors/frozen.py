"""A pretrained encoder as a source of features. It is read once and never tuned, which a CPU can afford."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from efire.extractors.linear import Floats
from efire.text.corpus import word_offsets
from efire.text.packages import require

LONGEST = 512


class Reading(NamedTuple):
    vectors: Floats
    # From each word to each, by each head of each layer: the square root, in 255ths.
    attention: NDArray[np.uint8]

    def between(self, one: Sequence[int], other: Sequence[int]) -> Floats:
        """The most that each head attends from one group of words to the other, and back."""
        there, back = self.attention[np.ix_(one, other)], self.attention[np.ix_(other, one)]
        return np.concatenate([there.max((0, 1)), back.max((0, 1))], dtype=np.float32) / np.float32(255)

    def focus(self, words: Sequence[int]) -> Floats:
        """Where the heads of the upper half look from these words."""
        upper = self.attention[list(words), :, self.attention.shape[2] // 2 :]
        return np.asarray(np.square(upper, dtype=np.float32).mean(0))

    def context(self, one: Floats, other: Floats) -> Floats:
        """The words on which two foci meet (Zhou et al., 2021)."""
        shared = np.einsum("wh,wh->w", one, other)
        return np.asarray(shared @ self.vectors / max(shared.sum(), 1e-9))


def pair_vectors(reading: Reading | None, groups: Sequence[Sequence[int]], pairs: Sequence[tuple[int, int]]) -> Floats:
    """For each pair of groups of words: how they attend to each other, what both attend to, and their own vectors."""
    if reading is None:
        return np.zeros((len(pairs), 0), np.float32)
    foci, vectors = (
        [reading.focus(group) for group in groups],
        [reading.vectors[list(group)].mean(0) for group in groups],
    )
    rows = [
        np.r_[reading.between(groups[i], groups[j]), reading.context(foci[i], foci[j]), vectors[i], vectors[j]]
        for i, j in pairs
    ]
    return np.array(rows, np.float32).reshape(len(pairs), 2 * reading.attention.shape[2] + 3 * reading.vectors.shape[1])


class FrozenEncoder:
    def __init__(self, name: str) -> None:
        require("--encoder", "torch", "transformers")
        import torch

        from efire.extractors.transformer import has_fast_bfloat16, pretrained_encoder

        self.tokenizer, self.model = pretrained_encoder(name)
        self.tokenizer.enable_truncation(min(LONGEST, self.model.config.max_position_embeddings - 2))
        self.model.set_attn_implementation("eager")  # The faster kinds do not give their weights.
        self.model.to("cuda" if torch.cuda.is_available() else "cpu", torch.bfloat16 if has_fast_bfloat16() else None)
        self.model.eval()

    def read(self, words: Sequence[str]) -> Reading:
        """Text that is too long for the encoder is read in parts, which do not attend to each other."""
        import torch

        config, count = self.model.config, len(words)
        vectors = np.zeros((count, config.hidden_size), np.float32)
        attention = np.zeros((count, count, config.num_hidden_layers * config.num_attention_heads), np.uint8)
        starts, first = word_offsets(tuple(words))[0], self.tokenizer.encode(" ".join(words))
        for part in (first, *first.overflowing):
            # The word of each piece. The encoder's own marks end at 0, and so belong to none.
            word = np.searchsorted(starts, [end for _, end in part.offsets]) - 1
            seen = np.unique(word[word >= 0])
            sums = torch.tensor(seen[:, None] == word, dtype=torch.float32)
            with torch.inference_mode():
                pieces = torch.tensor([part.ids], device=self.model.device)
                output = self.model(pieces, output_hidden_states=True, output_attentions=True)
                layers = torch.cat(output.hidden_states[len(output.hidden_states) // 2 :]).cpu().float()
                vectors[seen] = (sums @ layers.mean(0) / sums.sum(1, keepdim=True)).numpy()
                heads = torch.cat(output.attentions, 1).cpu()[0, :, sums.argmax(1)].float() @ sums.T
                attention[np.ix_(seen, seen)] = heads.sqrt_().clamp_(max=1).mul_(255).byte().permute(1, 2, 0).numpy()
        return Reading(vectors, attention)


@lru_cache(maxsize=1)
def encoder_named(name: str) -> FrozenEncoder:
    return FrozenEncoder(name)
