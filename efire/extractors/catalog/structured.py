"""Extractors of more than one pair in one sentence: with their entities, across sentences, and among many."""

from typing import Literal

from pydantic import Field

from efire.extractors.registry import Entry, Training

Decoder = Literal["pipeline", "ilp", "belief-propagation", "card-pyramid", "table"]


class EncoderSettings(Training):
    spacy_model: str = Field("en_core_web_sm", description="the spaCy model that parses, by name or folder")
    encoder: str | None = Field(None, description="a Hugging Face encoder, by name or folder")


class JointSettings(EncoderSettings):
    decoder: Decoder = Field("ilp", description="how joint chooses entities and relations from their scores")


class DocumentSettings(EncoderSettings):
    epochs: int = Field(6, ge=1, description="passes over the corpus")


ENTRIES = [
    Entry(
        "joint",
        "joint.model:Joint",
        "finds entities and their relations together",
        "annotated sentences",
        JointSettings,
        ("spacy",),
    ),
    Entry(
        "document",
        "document.model:DocumentLevel",
        "relates entities across sentences",
        "annotated documents",
        DocumentSettings,
        ("spacy", "torch"),
    ),
    Entry(
        "n-ary",
        "nary.model:Cliques",
        "finds facts among two entities or more",
        "annotated sentences",
        EncoderSettings,
        ("spacy",),
    ),
]
