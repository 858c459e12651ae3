"""The survey's supervised sentence models: features, kernels and a pretrained encoder."""

from pydantic import Field

from efire.extractors.registry import Entry, Training


class FeatureSettings(Training):
    spacy_model: str = Field("en_core_web_sm", description="the spaCy model that parses, by name or folder")
    generalise: bool = Field(True, description="use WordNet, and the spaCy model's word vectors if it has any")


ENTRIES = [
    Entry(
        "features",
        "features:Features",
        "an SVM on words, chunks, dependencies and WordNet",
        "labelled pairs",
        FeatureSettings,
        needs=("spacy",),
    ),
]
