"""Re-DocRED as ordinary articles, and the scoring of facts that name their entities as the text does."""

import json
import re
from collections import defaultdict
from pathlib import Path

from efire.text.corpus import read_lines
from efire.text.documents import Document

RELATIONS = {
    "P19": "born_in",
    "P20": "died_in",
    "P569": "date_of_birth",
    "P570": "date_of_death",
    "P69": "educated_at",
    "P26": "spouse",
    "P159": "headquartered_in",
    "P571": "founded_on",
}
SCHEMA = """\
relations:
  born_in: {subject: Person, object: Place, unique: subject}
  died_in: {subject: Person, object: Place, unique: subject}
  date_of_birth: {subject: Person, object: Date, unique: subject}
  date_of_death: {subject: Person, object: Date, unique: subject}
  educated_at: {subject: Person, object: Organisation}
  spouse: {subject: Person, object: Person}
  headquartered_in: {subject: Organisation, object: Place}
  founded_on: {subject: Organisation, object: Date, unique: subject}
"""


def records(data: Path, split: str) -> list[dict]:
    return [json.loads(line) for _, line in read_lines(data / "redocred" / f"{split}.jsonl.gz")]


def joined(tokens: list[str]) -> str:
    """The text as it was before it was tokenised, near enough."""
    text = re.sub(r'" (.*?) "', r'"\1"', " ".join(" ".join(tokens).split()))
    return re.sub(r" (?=[,.;:!?)\]%]|'s\b|n't\b)|(?<=[(\[$]) ", "", text).replace(" - ", "-")


def article(record: dict) -> Document:
    return Document(record["title"], " ".join(map(joined, record["sents"])))


def key(name: str) -> str:
    return re.sub(r"\W+", "", re.sub(r"^the ", "", name.lower()))


class Gold:
    """A fact is right if its two names are among those that an article gives the entities of a labelled fact."""

    def __init__(self, records: list[dict], relations: dict[str, str]) -> None:
        self.facts: dict[tuple[str, str, str], set] = defaultdict(set)
        self.named = {}
        for record in records:
            names = [[joined(place["name"].split()) for place in places] for places in record["vertexSet"]]
            for label in record["labels"]:
                if relation := relations.get(label["r"]):
                    subjects, objects = names[label["h"]], names[label["t"]]
                    fact = (key(max(subjects, key=len)), relation, key(max(objects, key=len)))
                    self.named[fact] = (max(subjects, key=len), relation, max(objects, key=len))
                    for triple in ((key(one), relation, key(other)) for one in subjects for other in objects):
                        self.facts[triple].add(fact)

    def matches(self, subject: str, relation: str, object: str) -> set:
        return self.facts.get((key(subject), relation, key(object)), set())

    def score(self, triples) -> dict[str, float]:
        matches = [self.matches(*triple) for triple in set(triples)]
        precision = sum(map(bool, matches)) / max(len(matches), 1)
        recall = len(set().union(*matches)) / len(self.named)
        f1 = 2 * precision * recall / (precision + recall or 1)
        return {"facts": len(matches), "precision": round(precision, 3), "recall": round(recall, 3), "f1": round(f1, 3)}
