"""Write a synthetic text that tells the KB's facts and the gold ones: `python -m efire.example.make_text`."""

import csv
import random
from pathlib import Path

from efire.example import FOLDER, GOLD, KB
from efire.example.make import DECOYS, TELLINGS

TEXT, ENTITIES = FOLDER / "text.txt", FOLDER / "entities.txt"


def main() -> None:
    known, new, rng = _facts(KB), _facts(GOLD), random.Random(0)
    sentences = []
    for subject, relation, object_ in known + new:
        sentences.append(rng.choice(TELLINGS[relation]).format(s=subject, o=object_))
        if rng.random() < 0.3:
            other = rng.choice([o for _, r, o in known + new if r == relation and o != object_])
            sentences.append(rng.choice(DECOYS[relation]).format(s=subject, o=other))
    rng.shuffle(sentences)
    TEXT.write_text("".join(f"{sentence}\n" for sentence in sentences), "utf-8")
    ENTITIES.write_text("".join(f"{name}\n" for name in sorted(_entities(new) - _entities(known))), "utf-8")


def _facts(path: Path) -> list[list[str]]:
    return list(csv.reader(path.read_text("utf-8").splitlines()[1:], delimiter="\t"))


def _entities(facts: list[list[str]]) -> set[str]:
    return {entity for subject, _, object_ in facts for entity in (subject, object_)}


if __name__ == "__main__":
    main()
