"""The extractors that need little or nothing to learn from."""

from efire.extractors.catalog.supervised import FeatureSettings
from efire.extractors.registry import Entry

PARSER = ("spacy",)
ENTRIES = [
    Entry("clauses", "clauses:Clauses", "open extraction on the dependency parse", "only text", None, PARSER),
    Entry("reverb", "reverb:ReVerb", "open extraction by a pattern of word classes", "only text", None, PARSER),
    Entry("textrunner", "textrunner:TextRunner", "open extraction, self-supervised", "only text", None, PARSER),
    Entry(
        "zero-shot",
        "zero_shot:ZeroShot",
        "asks an entailment model about each relation",
        "a schema",
        None,
        (*PARSER, "torch", "transformers"),
    ),
    Entry("llm", "llm:LanguageModel", "asks any OpenAI-compatible endpoint", "a language model", None),
    Entry("dipre", "bootstrapping:Dipre", "bootstraps exact patterns", "seed facts", None, PARSER),
    Entry("snowball", "bootstrapping:Snowball", "bootstraps weighted patterns", "seed facts", None, PARSER),
    Entry(
        "label-propagation",
        "propagation:LabelPropagation",
        "spreads labels to like sentences, and asks for more",
        "a few labels",
        FeatureSettings,
        PARSER,
    ),
]
