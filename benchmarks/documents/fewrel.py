"""Zero-shot classification and clustering on FewRel: `python -m benchmarks.documents.fewrel DATA`.

FewRel has one public split. Once it is shuffled, its first 1,600 sentences were used for tuning and the rest are
measured on. The phrases were written by a model, from Wikidata's descriptions of the relations.
"""

import argparse
import json
import random
from pathlib import Path

import numpy as np

from efire.extractors.clustering import cluster, context_of
from efire.extractors.premises import joining
from efire.extractors.relations import Relation
from efire.extractors.zero_shot import ZeroShot
from efire.text.corpus import read_corpus
from efire.text.parsing import parse_mentions, with_parses

TUNING = 1600
PHRASES = {
    "P155": "{object} came before {subject} in a series",
    "P177": "{subject} is a bridge over {object}",
    "P206": "{subject} is a place on the shore of {object}",
    "P2094": "{subject} competes in the {object} weight class",
    "P25": "{object} is the mother of {subject}",
    "P26": "{subject} was married to {object}",
    "P361": "{subject} is one component of the larger {object}",
    "P364": "{subject} is a film in the {object} language",
    "P40": "{object} is the son or daughter of {subject}",
    "P410": "{subject} is a military officer with the rank of {object}",
    "P412": "{subject} is a singer with a {object} voice",
    "P413": "{subject} plays in the position of {object} on a team",
    "P463": "{subject} is a member of the group {object}",
    "P59": "{subject} is in the constellation {object}",
    "P641": "{subject} plays the sport {object}",
    "P921": "{subject} is a work about {object}",
}


def b_cubed(groups, labels) -> float:
    rows, columns = (np.unique(each, return_inverse=True)[1] for each in (groups, labels))
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    precision, recall = ((table**2 / table.sum(axis, keepdims=True)).sum() / len(rows) for axis in (1, 0))
    return 2 * precision * recall / (precision + recall)


def context(parsed):
    sentence, head, tail = parsed
    path = [token for token in joining(parsed) if token not in head and token not in tail]
    between = [
        token for token in sentence.doc[min(head.end, tail.end) : max(head.start, tail.start)] if not token.is_punct
    ]
    content = [token for token in sentence if token.pos_ in ("NOUN", "VERB", "ADJ")]
    words = ([token.lemma_.lower() for token in tokens] for tokens in (path, between, content))
    return context_of(*words, *((span.text, span.root.ent_type_ or span.root.pos_) for span in (head, tail)))


def accuracy(mentions, relations: list[Relation]) -> float:
    """Every sentence states one of the relations, so none is passed over as hopeless or for the length of its path."""
    scores = ZeroShot(relations, max_path=100, hopeless=-np.inf).scores(mentions)
    return np.mean([max(own, key=own.get) == each.relation for own, each in zip(scores, mentions, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--clustered", type=int, default=1600)
    parser.add_argument("--classified", type=int, default=320)
    options = parser.parse_args()
    mentions = list(read_corpus(options.data / "fewrel" / "dev.jsonl.gz"))
    random.Random(0).shuffle(mentions)
    mentions = with_parses(mentions[TUNING : TUNING + max(options.clustered, options.classified)])
    clustered = mentions[: options.clustered]
    groups = cluster(list(map(context, parse_mentions(clustered))), len(PHRASES))
    print(f"clustering: B³ {b_cubed(groups, [each.relation for each in clustered]):.3f}", flush=True)
    names = json.loads((options.data / "fewrel" / "pid2name.json").read_text("utf-8"))
    for title, relations in {
        "phrases": [Relation(name, phrases=[phrase]) for name, phrase in PHRASES.items()],
        "names": [Relation(name, label=names[name][0]) for name in PHRASES],
    }.items():
        print(f"zero-shot from {title}: accuracy {accuracy(mentions[: options.classified], relations):.3f}", flush=True)


if __name__ == "__main__":
    main()
