"""Zero-shot on CoNLL04 from raw text: `python -m benchmarks.documents.conll DATA [--split test]`.

A fact is right if its relation is, and each of its entities has a place that overlaps the gold's.
"""

import argparse
import json
from pathlib import Path

from efire.constraints.yaml_schema import read_yaml
from efire.extractors.zero_shot import ZeroShot
from efire.from_text.schema import read_relations
from efire.text.corpus import read_lines, word_offsets
from efire.text.documents import Document
from efire.text.parsing import ENGLISH
from efire.text.preparation import prepared

NAMES = """\
relations:
  Work_For: {subject: Person, object: Organisation}
  Live_In: {subject: Person, object: Place}
  OrgBased_In: {subject: Organisation, object: Place}
  Located_In: {subject: Place, object: Place}
  Kill: {subject: Person, object: Person}
"""
# The corpus counts a birthplace as Live_In, which its name does not say.
PHRASES = NAMES.replace("Person, object: Place", "Person, object: Place, phrase: [lives in, is from]").replace(
    "object: Person", "object: Person, phrase: killed"
)


def f1(records: list[dict], documents: list[Document], schema: str) -> dict[str, float]:
    def overlapping(number: int, name: str) -> set[int]:
        starts, ends = word_offsets(tuple(records[number]["tokens"]))
        spans = [(starts[each["start"]], ends[each["end"] - 1]) for each in records[number]["entities"]]
        places = [each for each in documents[number].entities if each.entity == name]
        return {n for n, (start, end) in enumerate(spans) if any(p.start < end and start < p.end for p in places)}

    found = ZeroShot(read_relations(read_yaml(schema, "schema"))).extract(documents)
    facts = {(int(each.document), each.subject, *each.scores, each.object) for each in found}
    hits = [
        {
            (number, n)
            for n, gold in enumerate(records[number]["relations"])
            if gold["type"] == relation
            and gold["head"] in overlapping(number, s)
            and gold["tail"] in overlapping(number, o)
        }
        for number, s, relation, o in facts
    ]
    # Two names for one gold entity earn one hit.
    right = min(len(set().union(*hits)), sum(map(bool, hits)))
    precision, recall = right / len(hits), right / sum(len(each["relations"]) for each in records)
    return {"precision": precision, "recall": recall, "f1": 2 * precision * recall / (precision + recall)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    records = [json.loads(line) for _, line in read_lines(options.data / "conll04" / f"{options.split}.jsonl.gz")]
    texts = (Document(str(number), " ".join(each["tokens"])) for number, each in enumerate(records))
    documents = list(prepared(texts, ENGLISH, True, True))
    for title, schema in (("names", NAMES), ("phrases", PHRASES)):
        print(
            title, {name: round(100 * value, 1) for name, value in f1(records, documents, schema).items()}, flush=True
        )


if __name__ == "__main__":
    main()
