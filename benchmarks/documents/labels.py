"""Label propagation and active learning on SemEval: `python -m benchmarks.documents.labels DATA [--split test]`.

Figures are the task's macro F1, as the mean of three draws. The person who is asked gives the true relation.
"""

import argparse
from pathlib import Path

import numpy as np

from efire.experiments.survey.families.semeval import macro_f1
from efire.extractors.feature_space import FeatureSpace
from efire.extractors.features import Features
from efire.extractors.instances import instances
from efire.extractors.lexicon import Lexicon
from efire.extractors.maxent import MaxEnt
from efire.extractors.propagation import LabelPropagation
from efire.extractors.settings import TrainSettings
from efire.extractors.teaching import two_views, worth_asking
from efire.text.corpus import read_corpus
from efire.text.parsing import ENGLISH

DRAWS = 3
# The numbers of labels after each round of questions, and those that are reported.
ROUNDS = (100, 150, 200, 300, 400, 500, 600, 800, 1000, 1200, 1400, 1600)
REPORTED = (400, 800, 1600, 3200)


def measure(pool: list, unseen: list, pool_instances: list, unseen_instances: list) -> None:
    space = FeatureSpace.of(pool_instances, Lexicon.available(ENGLISH))
    rows, unseen_rows = space.matrix(pool_instances), space.matrix(unseen_instances)
    views, figures = two_views(pool_instances, space.lexicon), {}

    def record(name: str, relations: list[str], scores: np.ndarray, mentions: list = unseen) -> None:
        f1 = macro_f1([each.relation for each in mentions], [relations[n] for n in scores.argmax(1)])
        figures.setdefault(name, []).append(f1)

    def masked(known: list[int]) -> list:
        kept = set(known)
        return [each if n in kept else each._replace(relation=None) for n, each in enumerate(pool)]

    def supervised(known: list[int]) -> Features:
        return Features.fit_rows([pool[n] for n in known], space, rows[known], 0)

    for draw in range(DRAWS):
        order = np.random.default_rng(draw).permutation(len(pool)).tolist()
        tenth, rest = order[: len(pool) // 10], order[len(pool) // 10 :]
        maxent = MaxEnt.fit([pool[n] for n in tenth], TrainSettings(), lambda share: None)
        features, spread = supervised(tenth), LabelPropagation.fit_rows(masked(tenth), space, rows, 0)
        record("10%, maxent", maxent.relations, maxent.distributions(unseen))
        record("10%, features", features.relations, features.row_distributions(unseen_rows))
        record("10%, label-propagation", spread.relations, spread.row_distributions(unseen_rows))
        others = [pool[n] for n in rest]
        record("the other 90%, features", features.relations, features.row_distributions(rows[rest]), others)
        record("the other 90%, label-propagation", spread.relations, spread.labels[rest], others)

        for size in REPORTED:
            model = supervised(order[:size])
            record(f"{size} at random", model.relations, model.row_distributions(unseen_rows))
        known = order[: ROUNDS[0]]
        for size in ROUNDS[1:]:
            scores = supervised(known).row_distributions(rows)
            count = size - len(known)
            known += worth_asking(masked(known), views, spread.nodes, scores, count, 0)[:count]
            if size in REPORTED:
                model = supervised(known)
                record(f"{size} by co-testing", model.relations, model.row_distributions(unseen_rows))
    for name, values in figures.items():
        print(f"{name}: {np.mean(values):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    corpora = [
        list(read_corpus(options.data / "semeval2010" / f"{name}.jsonl.gz")) for name in ("train", options.split)
    ]
    measure(*corpora, *(list(instances(each, ENGLISH)) for each in corpora))


if __name__ == "__main__":
    main()
