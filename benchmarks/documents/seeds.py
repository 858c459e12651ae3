"""Bootstrapping on Re-DocRED's text: `python -m benchmarks.documents.seeds DATA [--split test]`.

The relations are the commonest in dev whose arguments have plain types. Each gets ten seeds, drawn from the labelled
facts whose entities efire finds in one sentence.
"""

import argparse
import random
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.documents.articles import Gold, article, records
from efire.constraints.yaml_schema import read_yaml
from efire.extractors.bootstrapping import Dipre, Snowball
from efire.extractors.occurrences import occurrences
from efire.from_text.judge import judge_by
from efire.from_text.schema import read_relations
from efire.text.parsing import ENGLISH
from efire.text.preparation import prepared

RELATIONS = {
    "P131": "located_in",
    "P27": "citizen_of",
    "P577": "published_on",
    "P175": "performer",
    "P569": "date_of_birth",
    "P570": "date_of_death",
    "P161": "cast_member",
    "P19": "born_in",
}
SCHEMA = """\
relations:
  located_in: {subject: Place, object: Place}
  citizen_of: {subject: Person, object: [Place, Nationality]}
  published_on: {subject: Thing, object: Date, unique: subject}
  performer: {subject: Thing, object: [Person, Band]}
  date_of_birth: {subject: Person, object: Date, unique: subject}
  date_of_death: {subject: Person, object: Date, unique: subject}
  cast_member: {subject: Thing, object: Person}
  born_in: {subject: Person, object: Place, unique: subject}
"""
SEEDS = 10


def drawn_seeds(documents: list, gold: Gold, draw: int) -> list[tuple[str, str, str]]:
    pairs = sorted({each.mention.pair for each in occurrences(documents)})
    stated = ([(s, name, o) for s, o in pairs if gold.matches(s, name, o)] for name in RELATIONS.values())
    return [seed for facts in stated for seed in random.Random(draw).sample(facts, min(SEEDS, len(facts)))]


def at_precision(ranked: list[bool], precision: float = 0.7) -> int:
    """The length of the longest run from the top that is this precise."""
    right = 0
    return max((n for n, is_right in enumerate(ranked, 1) if (right := right + is_right) >= precision * n), default=0)


def measure(documents: list, gold: Gold, folder: Path, draws: int = 3) -> None:
    """New facts at a precision of 0.7, for each draw of seeds: with no constraints, and with them at each stage."""
    (schema := folder / "schema.yaml").write_text(SCHEMA)
    relations, judge = read_relations(read_yaml(SCHEMA, "schema")), judge_by([schema], folder)
    variants = {
        "dipre, with the schema": lambda seeds: Dipre(seeds, relations, judge),
        "snowball, one round": lambda seeds: Snowball(seeds, rounds=1),
        "snowball, no schema": Snowball,
        "snowball, types": lambda seeds: Snowball(seeds, relations),
        "snowball, types and constraints between rounds": lambda seeds: Snowball(seeds, relations, judge),
    }
    drawn = [drawn_seeds(documents, gold, draw) for draw in range(draws)]
    for name, kind in variants.items():
        figures = []
        for seeds in drawn:
            found = list(kind(seeds).extract(documents))
            best = sorted(found, key=lambda each: -max(each.scores.values()))
            triples = dict.fromkeys((each.subject, *each.scores, each.object) for each in best)
            rejected = judge(found) if "snowball, types and" in name else set()
            for left_out in (set(seeds), set(seeds) | rejected):
                ranked = [bool(gold.matches(*triple)) for triple in triples if triple not in left_out]
                figures.append((len(ranked), sum(ranked) / len(ranked), at_precision(ranked)))
        for figure, stage in ((figures[::2], ""), (figures[1::2], " and at the end"))[: 1 + bool(rejected)]:
            new, precision, precise = np.mean(figure, 0)
            print(f"{name}{stage}: {new:.0f} new facts, precision {precision:.2f}; {precise:.0f} at 0.7", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    articles = records(options.data, options.split)
    with tempfile.TemporaryDirectory() as folder:
        measure(list(prepared(map(article, articles), ENGLISH, True, True)), Gold(articles, RELATIONS), Path(folder))


if __name__ == "__main__":
    main()
