"""Distant supervision that doubts its labels, and universal schema."""

from efire.extractors.registry import Entry

ENTRIES = [
    Entry(
        "multir",
        "multir:MultiR",
        "maxent that takes only some of a pair's sentences to state its fact",
        "labelled pairs",
    ),
    Entry("miml", "miml:MultiInstance", "classifies sentences, then each pair by all their labels", "labelled pairs"),
    Entry(
        "universal-schema",
        "universal:UniversalSchema",
        "infers a pair's relations from its patterns, facts and entities",
        "labelled pairs",
    ),
]
