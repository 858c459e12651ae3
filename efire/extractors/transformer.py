"""A pretrained encoder, fine-tuned on sentences whose two entities are marked (Wu and He, 2019)."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, get_linear_schedule_with_warmup
from transformers.utils import logging as transformers_logging

from efire.errors import InputError
from efire.extractors.base import Matrix, Parameters, Report, batches
from efire.extractors.catalog.supervised import TransformerSettings
from efire.extractors.margins import numbered_labels
from efire.extractors.pairs import PairClassifier
from efire.text.corpus import Argument, Mention

logger = logging.getLogger(__name__)

BATCH_SIZE = 32
# Batches are cut from this many shuffled examples by length, so that little of them is padding.
POOL_SIZE = 20 * BATCH_SIZE
USUAL_STEPS = 500
MOST_PIECES = 128
ENTITY_PIECES = 16
LABEL_SMOOTHING = 0.05
# Signs that every encoder knows need no training of their own (Zhou and Chen, 2022): an entity's, and its type's.
MARKERS = (("@", "*"), ("#", "^"))


class Marked(NamedTuple):
    pieces: list[int]
    # Where the subject and the object lie, each from its first marker to its last.
    spans: list[tuple[int, int]]


@dataclass
class Transformer(PairClassifier):
    relations: list[str]
    tokenizer: Tokenizer
    context: int
    # The encoder, and the classifier on top of it.
    network: Any

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: TransformerSettings, report: Report) -> Self:
        relations, labels = numbered_labels(mentions)
        with torch.random.fork_rng():
            torch.manual_seed(settings.seed)
            tokenizer, encoder = pretrained_encoder(settings.encoder)
            model = cls(relations, tokenizer, settings.context, _network(encoder, len(relations)))
            model._fine_tune([model.marked(mention) for mention in mentions], torch.tensor(labels), settings, report)
        return model

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        arrays, names = parameters
        weights = {name: torch.tensor(array) for name, array in arrays.items() if name != "tokenizer"}
        try:
            tokenizer = Tokenizer.from_buffer(arrays["tokenizer"].tobytes())
            encoder = AutoModel.from_config(AutoConfig.for_model(**names["config"]), trust_remote_code=False)
            network = _network(encoder, len(names["relations"]))
            network.load_state_dict(weights)
        except RuntimeError as error:
            raise ValueError(str(error).splitlines()[0]) from None
        return cls(names["relations"], tokenizer, names["context"], network.eval())

    def parameters(self) -> Parameters:
        """The whole encoder and its tokenizer, so that extraction downloads nothing."""
        arrays = {name: tensor.cpu().half().contiguous().numpy() for name, tensor in self.network.state_dict().items()}
        arrays["tokenizer"] = np.frombuffer(self.tokenizer.to_str().encode(), np.uint8)
        config = json.loads(self.network.encoder.config.to_json_string())
        return Parameters(arrays, {"relations": self.relations, "context": self.context, "config": config})

    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        examples = [self.marked(mention) for mention in mentions]
        scores = np.zeros((len(examples), len(self.relations)), np.float32)
        with torch.inference_mode():
            for batch in _by_length(examples, range(len(examples))):
                scores[batch] = self._logits([examples[number] for number in batch]).softmax(1).cpu().numpy()
        return scores

    def marked(self, mention: Mention) -> Marked:
        """The words around the entities, each entity between markers. Where they are far apart, the middle goes."""
        sides = (mention.head, mention.tail)
        first, second = sorted(sides, key=lambda side: (side.start, side.end))

        def pieces(start: int, end: int) -> list[int]:
            start, end = max(start, 0), min(end, len(mention.tokens))
            begins, ends = mention.characters(Argument("", start, end)) if start < end else (0, 0)
            return self._pieces(mention.sentence[begins:ends])

        entities = []
        for side, (marker, type_marker) in zip(sides, MARKERS, strict=True):
            typed = self._pieces(f"{type_marker} {side.type} {type_marker}") if side.type else []
            sign, name = self._pieces(marker), pieces(side.start, side.end)
            entities.append([*sign, *typed[:ENTITY_PIECES], *name[:ENTITY_PIECES], *sign])
        one, other = entities if first is mention.head else entities[::-1]
        between, room = pieces(first.end, second.start), (MOST_PIECES - len(one) - len(other) - 2) // 2
        del between[room : max(len(between) - room, 0)]
        room -= (len(between) + 1) // 2
        fore = pieces(first.start - self.context, first.start)[::-1][:room][::-1]
        after = pieces(second.end, second.end + self.context)[:room]
        # The tokenizer's own pieces, such as [CLS] and [SEP], stand around any text.
        frame = self.tokenizer.encode("a")
        opening = frame.ids[: frame.special_tokens_mask.index(0)]
        closing = frame.ids[len(frame.ids) - frame.special_tokens_mask[::-1].index(0) :]
        start = len(opening) + len(fore)
        spans = [(start, start + len(one)), (at := start + len(one) + len(between), at + len(other))]
        whole = [*opening, *fore, *one, *between, *other, *after, *closing]
        return Marked(whole, spans if first is mention.head else spans[::-1])

    def _pieces(self, text: str) -> list[int]:
        # Some tokenizers cut a word differently at the start of a text.
        return list(self.tokenizer.encode(f" {text}", add_special_tokens=False).ids) if text else []

    def _logits(self, examples: Sequence[Marked]) -> Any:
        encoder = self.network.encoder
        rows = [torch.tensor(each.pieces) for each in examples]
        padding = getattr(encoder.config, "pad_token_id", None) or 0
        pieces = torch.nn.utils.rnn.pad_sequence(rows, True, padding).to(encoder.device)
        places = torch.arange(pieces.shape[1], device=encoder.device)
        lengths = torch.tensor([len(row) for row in rows], device=encoder.device)
        states = encoder(input_ids=pieces, attention_mask=places < lengths[:, None]).last_hidden_state
        starts, ends = torch.tensor([each.spans for each in examples], device=encoder.device)[..., None].unbind(2)
        means = ((starts <= places) & (places < ends)) / (ends - starts)
        return self.network.classifier((means @ states).flatten(1)).float()

    def _fine_tune(self, examples: list[Marked], labels: Any, settings: TransformerSettings, report: Report) -> None:
        encoder, classifier = self.network.encoder, self.network.classifier
        _freeze_lowest_layers(encoder)
        # Narrow encoders want much larger steps than wide ones: this is 7e-5 for BERT-base.
        rate = settings.learning_rate or min(40 / encoder.config.hidden_size**2, 1e-3)
        groups = [
            {"params": [each for each in encoder.parameters() if each.requires_grad]},
            {"params": list(classifier.parameters()), "lr": 10 * rate},
        ]
        optimiser = torch.optim.AdamW(groups, rate, fused=True)
        epochs = settings.epochs or int(np.clip(round(USUAL_STEPS * BATCH_SIZE / len(examples)), 2, 20))
        steps = [batch for _ in range(epochs) for batch in _shuffled_batches(examples)]
        schedule = get_linear_schedule_with_warmup(optimiser, len(steps) // 10, len(steps))
        self.network.train()
        for done, batch in enumerate(steps, 1):
            with torch.autocast(encoder.device.type, torch.bfloat16, enabled=has_fast_bfloat16()):
                logits = self._logits([examples[number] for number in batch])
            wanted = labels[batch].to(encoder.device)
            loss = torch.nn.functional.cross_entropy(logits, wanted, label_smoothing=LABEL_SMOOTHING)
            if not loss.isfinite():
                raise InputError("Training has diverged. Lower --learning-rate.")
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            report(done / len(steps))
        self.network.eval()


def pretrained_encoder(name: str) -> tuple[Tokenizer, Any]:
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        if not Path(name).is_dir() and not try_to_load_from_cache(name, "config.json"):
            logger.info("Downloading %s from Hugging Face, once", name)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
        encoder = AutoModel.from_pretrained(name, trust_remote_code=False, dtype=torch.float32)
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(
            f"The encoder {name} cannot be loaded ({str(error).splitlines()[0]}). "
            "Give --encoder a Hugging Face model's name, or a folder that save_pretrained wrote."
        ) from None
    if encoder.config.is_encoder_decoder:
        raise InputError(f"{name} is an encoder with a decoder. Give --encoder a model such as BERT or RoBERTa.")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, encoder


def _network(encoder: Any, relations: int) -> Any:
    classifier = torch.nn.Linear(2 * encoder.config.hidden_size, relations)
    network = torch.nn.ModuleDict({"encoder": encoder, "classifier": classifier})
    return network.to("cuda" if torch.cuda.is_available() else "cpu")


def _freeze_lowest_layers(encoder: Any) -> None:
    """The embeddings and the lowest third learn little from fine-tuning, and would be a third of its cost."""
    encoder.get_input_embeddings().requires_grad_(False)
    depth = encoder.config.num_hidden_layers
    for layers in encoder.modules():
        if isinstance(layers, torch.nn.ModuleList) and len(layers) == depth:
            lowest_trained = next(layers[depth // 3].parameters())
            for parameter in encoder.parameters():
                if parameter is lowest_trained:
                    return
                parameter.requires_grad_(False)


def has_fast_bfloat16() -> bool:
    """Where the hardware lacks it, bfloat16 is emulated, and slower than full precision."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def _by_length(examples: Sequence[Marked], numbers: Sequence[int]) -> Iterator[list[int]]:
    return batches(sorted(numbers, key=lambda number: len(examples[number].pieces)), BATCH_SIZE)


def _shuffled_batches(examples: Sequence[Marked]) -> list[list[int]]:
    pools = batches(torch.randperm(len(examples)).tolist(), POOL_SIZE)
    found = [batch for pool in pools for batch in _by_length(examples, pool)]
    return [found[number] for number in torch.randperm(len(found))]
