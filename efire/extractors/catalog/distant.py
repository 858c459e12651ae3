"""The sentence-level models of the eFIRE paper."""

from efire.extractors.registry import Entry
from efire.extractors.settings import TrainSettings

NETWORKS = {
    "cnn": ("Convolutional", "a convolutional network"),
    "pcnn": ("Convolutional", "the same, pooled in three pieces"),
    "cnn-att": ("Attentive", "cnn with attention over a pair's sentences"),
    "pcnn-att": ("Attentive", "pcnn with attention over a pair's sentences"),
}
ENTRIES = [
    Entry("maxent", "maxent:MaxEnt", "logistic regression on words and types", "labelled pairs", TrainSettings),
    *(
        Entry(name, f"neural:{kind}", summary, "labelled pairs", TrainSettings, needs=("torch",))
        for name, (kind, summary) in NETWORKS.items()
    ),
]
