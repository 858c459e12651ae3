"""CrossRE and its translations, as mentions, and their metric."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from efire.text.corpus import Argument, Mention, read_lines

Record = dict[str, Any]


def read_records(path: Path) -> list[Record]:
    return [json.loads(line) for _, line in read_lines(path)]


def mentions_in(records: Sequence[Record]) -> list[Mention]:
    """One for each label of each pair. A mention's document is its domain."""
    found = []
    for record in records:
        words = tuple(record["sentence"])
        tokens = [word.lower() for word in words]
        entities = {
            (start, last): Argument(" ".join(words[start : last + 1]), start, last + 1, kind)
            for start, last, kind in record["ner"]
        }
        for relation in record["relations"]:
            head, tail = entities[tuple(relation[:2])], entities[tuple(relation[2:4])]
            found.append(Mention(" ".join(words), tokens, head, tail, relation[4], record["domain"], words))
    return found


def micro_f1(gold: Sequence[Mention], predicted: Sequence[str]) -> float:
    """A pair may have several labels, and is given one."""
    pairs = Counter((mention.sentence, mention.head, mention.tail) for mention in gold)
    hits = {
        (each.sentence, each.head, each.tail)
        for each, label in zip(gold, predicted, strict=True)
        if each.relation == label
    }
    return 200 * len(hits) / (len(pairs) + pairs.total())
