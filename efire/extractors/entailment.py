"""A pretrained model of entailment."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from efire.errors import EfireError
from efire.extractors.base import batches

log = logging.getLogger("efire")

BATCH_SIZE = 32
MAX_TOKENS = 256


def entailment(model: str, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
    """For each premise and hypothesis, the probability that the one implies the other."""
    probabilities = np.zeros(len(pairs))
    if not pairs:
        return probabilities
    import torch

    tokenizer, network, column = _loaded(model)
    by_length = sorted(range(len(pairs)), key=lambda row: len(pairs[row][0]) + len(pairs[row][1]))
    for rows in batches(by_length, BATCH_SIZE):
        premises, hypotheses = ([pairs[row][side] for row in rows] for side in (0, 1))
        tokens = tokenizer(
            premises, hypotheses, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        with torch.inference_mode():
            probabilities[rows] = network(**tokens.to(network.device)).logits.float().softmax(1)[:, column].cpu()
    return probabilities


@cache
def _loaded(model: str) -> tuple[Any, Any, int]:
    import torch
    import transformers

    from efire.extractors.transformer import has_fast_bfloat16

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer, network = _pretrained(model, local_files_only=True)
    except (OSError, ValueError):
        if not Path(model).exists():
            log.warning("Downloading the model %s from Hugging Face, once. None of your text is sent.", model)
        try:
            tokenizer, network = _pretrained(model, local_files_only=False)
        except (OSError, ValueError) as error:
            raise EfireError(
                f"The model {model} cannot be loaded ({str(error).splitlines()[0]}). "
                "Check the network, or give --entailment-model a folder that holds one."
            ) from None
    columns = [column for column, label in network.config.id2label.items() if label.lower().startswith("entail")]
    if not columns:
        raise EfireError(f"{model} has no label `entailment`. Give --entailment-model a model trained on NLI.")
    precision = torch.bfloat16 if has_fast_bfloat16() else torch.float32
    network = network.to("cuda" if torch.cuda.is_available() else "cpu", precision)
    return tokenizer, network.eval(), columns[0]


def _pretrained(model: str, **options: bool) -> tuple[Any, Any]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    network = AutoModelForSequenceClassification.from_pretrained(model, use_safetensors=True, **options)
    return AutoTokenizer.from_pretrained(model, **options), network
