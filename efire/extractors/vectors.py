"""Pretrained word vectors in the text format of GloVe, word2vec and fastText."""

from collections.abc import Container
from pathlib import Path

import numpy as np

from efire.errors import InputError
from efire.extractors.base import Matrix
from efire.text.corpus import read_lines

COMMON_WORDS = 100_000


def read_word_vectors(path: Path, wanted: Container[str]) -> dict[str, Matrix]:
    """The wanted words and the commonest ones, which these files list first. Of two spellings the first wins."""
    vectors: dict[str, Matrix] = {}
    size = 0
    for number, line in read_lines(path):
        fields = line.split()
        if number == 1 and len(fields) == 2 and "".join(fields).isdigit():
            continue
        size = size or len(fields) - 1
        word = " ".join(fields[:-size]).lower()
        if word in vectors or (number > COMMON_WORDS and word not in wanted):
            continue
        try:
            vectors[word] = np.asarray_chkfinite(fields[1:][-size:], np.float32).reshape(size or 1)
        except ValueError:
            raise InputError(
                f"{path}, line {number}: {line!r:.60} is not a word and its vector. Use GloVe's text format."
            ) from None
    if not any(word in wanted for word in vectors):
        raise InputError(f"{path} has a vector for no word of the corpus. Use vectors of the corpus's language.")
    return vectors
