"""Simulate an extractor that reads about the gold facts and sometimes errs: `python -m efire.example.make`."""

import csv
import random
from collections.abc import Iterator

from efire.example import GOLD, MENTIONS

Fact = tuple[str, str, str]

TELLINGS = {
    "capital": [
        "{o} is the capital of {s}.",
        "The government of {s} sits in {o}.",
        "Envoys met in {o}, {s}'s capital.",
    ],
    "located_in": ["{s} is a city in {o}.", "The tour ends in {s}, {o}.", "{s} draws visitors from all over {o}."],
    "born_in": ["{s} was born in {o}.", "{o} is the birthplace of {s}.", "{s} is a native of {o}."],
    "nationality": ["{s} came from {o}.", "{o} counts {s} among its own.", "{s} is a famous child of {o}."],
    "headquartered_in": ["{s} is based in {o}.", "{s} has its head office in {o}.", "{s} is run from {o}."],
}
# Sentences that state no fact, but that an extractor takes for one.
DECOYS = {
    "capital": ["{o} is often called the cultural capital of {s}.", "Many take {o} for the capital of {s}."],
    "located_in": ["Flights from {s} to {o} were delayed.", "{s} hosted a delegation from {o}."],
    "born_in": ["A festival in {o} was born of a love for {s}.", "{s} is celebrated in {o}."],
    "nationality": ["{s} is widely admired in {o}.", "{o} put on a show about {s}."],
    "headquartered_in": ["{s} has customers in {o}.", "{s} was on show in {o}."],
}
CONFUSED_WITH = {
    "capital": "headquartered_in",
    "located_in": "nationality",
    "born_in": "headquartered_in",
    "nationality": "located_in",
    "headquartered_in": "born_in",
}


def readings(gold: list[Fact], rng: random.Random) -> Iterator[tuple[str, str, str, dict[str, float]]]:
    """Each mention's subject, object, sentence and scores."""
    for subject, relation, object_ in gold:
        other = CONFUSED_WITH[relation]
        tellings = [telling.format(s=subject, o=object_) for telling in TELLINGS[relation]]
        for sentence in rng.sample(tellings, rng.choice([1, 2, 2, 3])):
            sure = rng.uniform(0.2, 0.4) if rng.random() < 0.15 else rng.uniform(0.6, 0.98)
            yield subject, object_, sentence, {relation: sure, other: (1 - sure) * rng.uniform(0.4, 0.9)}
        if rng.random() < 0.1:
            yield object_, subject, rng.choice(tellings), {relation: rng.uniform(0.5, 0.85)}
        if rng.random() < (0.9 if relation == "capital" else 0.25):
            wrong = rng.choice(_lookalikes(gold, (subject, relation, object_)))
            for decoy in rng.sample(DECOYS[relation], rng.choice([1, 2])):
                yield subject, wrong, decoy.format(s=subject, o=wrong), {relation: rng.uniform(0.4, 0.8)}
        if relation == "capital" and rng.random() < 0.2:
            neighbour = rng.choice([s for s, r, _ in gold if r == relation and s != subject])
            sentence = f"{neighbour} has an embassy in the capital, {object_}."
            yield neighbour, object_, sentence, {relation: rng.uniform(0.5, 0.8)}


def _lookalikes(gold: list[Fact], fact: Fact) -> list[str]:
    """Wrong objects of the right kind: for a capital, the country's other city."""
    subject, relation, object_ = fact
    if relation == "capital":
        return [s for s, r, o in gold if (r, o) == ("located_in", subject) and s != object_]
    return [o for _, r, o in gold if r == relation and o != object_]


def main() -> None:
    lines = GOLD.read_text("utf-8").splitlines()[1:]
    gold = [(subject, relation, object_) for subject, relation, object_ in csv.reader(lines, delimiter="\t")]
    with MENTIONS.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["mention_id", "subject", "relation", "object", "score", "document", "sentence"])
        for number, (subject, object_, sentence, scores) in enumerate(readings(gold, random.Random(0)), 1):
            for relation, score in scores.items():
                writer.writerow([number, subject, relation, object_, f"{score:.3f}", f"article-{number}", sentence])


if __name__ == "__main__":
    main()
