"""The survey's supervised sentence models: features, kernels and a pretrained encoder."""

from pydantic import Field

from efire.extractors.registry import Entry, Training


class FeatureSettings(Training):
    spacy_model: str = Field("en_core_web_sm", description="the spaCy model that parses, by name or folder")
    generalise: bool = Field(True, description="use WordNet, and the spaCy model's word vectors if it has any")


class KernelSettings(FeatureSettings):
    landmarks: int = Field(
        8000, ge=2, le=30_000, description="the most examples that a kernel keeps; a larger corpus is approximated"
    )


class TransformerSettings(Training):
    encoder: str = Field(
        "sentence-transformers/all-MiniLM-L6-v2", description="a Hugging Face encoder, by name or folder"
    )
    epochs: int | None = Field(None, ge=1, description="passes over the corpus")
    learning_rate: float | None = Field(None, gt=0, le=1, description="the optimiser's greatest step")
    context: int = Field(6, ge=0, description="the words that it reads before the first entity and after the second")


KERNELS = {
    "subsequence-kernel": ("SubsequenceKernel", "shared word patterns around the two entities"),
    "path-kernel": ("PathKernel", "the shortest dependency path"),
    "tree-kernel": ("TreeKernel", "shared fragments of the path-enclosed tree"),
    "composite-kernel": ("CompositeKernel", "trees, subsequences and pairs of features together"),
}
PAIRS, SPACY = "labelled pairs", ("spacy",)
ENTRIES = [
    Entry("features", "features:Features", "an SVM on words, parses and WordNet", PAIRS, FeatureSettings, SPACY),
    *(
        Entry(name, f"kernels.machine:{kind}", summary, PAIRS, KernelSettings, SPACY)
        for name, (kind, summary) in KERNELS.items()
    ),
    Entry(
        "transformer",
        "transformer:Transformer",
        "a pretrained encoder, fine-tuned with entity markers",
        PAIRS,
        TransformerSettings,
        needs=("torch", "transformers"),
    ),
]
