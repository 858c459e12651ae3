"""Small inputs that several tests share."""

import random
from itertools import combinations, product

import pandas as pd

PAPER_METHODS = ("efire", "efire-1s", "efire-2s", "chen")

TABLE_1 = [
    ("Australia", "Canberra", {"capital": 0.7, "locationCity": 0.2, "nationality": 0.1}),
    ("United States", "New York", {"capital": 0.6, "birthPlace": 0.35, "nationality": 0.05}),
    ("United States", "New York", {"capital": 0.7, "country": 0.23, "deathPlace": 0.07}),
    ("United States", "Washington D.C.", {"capital": 0.96, "country": 0.03, "birthPlace": 0.01}),
    ("Australia", "Sydney", {"locationCountry": 0.6, "capital": 0.2, "largestCity": 0.2}),
    ("University of Sydney", "Sydney", {"locationCity": 0.7, "locationCountry": 0.2, "city": 0.1}),
    ("Geoff Ogilvy", "Australia", {"nationality": 0.4, "locationCountry": 0.3, "city": 0.3}),
]


def rows_of(mentions):
    return [(n, s, r, o, c) for n, (s, o, scores) in enumerate(mentions) for r, c in scores.items()]


def mentions_frame(rows):
    return pd.DataFrame(rows, columns=["mention_id", "subject", "relation", "object", "score"])


def constraints_frame(rows, origin="declared"):
    return pd.DataFrame(rows, columns=["kind", "relation", "other"]).assign(origin=origin)


def triples_of(frame, prefix=""):
    return list(zip(frame[f"{prefix}subject"], frame[f"{prefix}relation"], frame[f"{prefix}object"], strict=True))


def random_case(seed):
    """Mention rows and constraints, with ties, self-loops, a hub, unscored rows and every kind of constraint."""
    rng = random.Random(seed)
    entities = ["hub"] * 5 + ["é", "Z", "a", "007", "NA", *(f"e{n}" for n in range(rng.choice([2, 12])))]
    relations = ["Born", "capital", "in", "of", "works"]
    rows = []
    for mention in range(rng.choice([25, 60])):
        subject, object_ = rng.choice(entities), rng.choice(entities)
        if rng.random() < 0.1:
            rows.append((mention, subject, rng.choice(relations), object_, None))
            continue
        listed = rng.sample([*relations, "NA"], rng.randint(1, 5))
        cuts = [0, *sorted(rng.choice([rng.randint(0, 20), rng.randint(17, 20)]) for _ in listed)]
        rows += [(mention, subject, r, object_, (cuts[n + 1] - cuts[n]) / 20) for n, r in enumerate(listed)]
    possible = [
        *((kind, a, b) for kind in ("S-S", "O-O") for a, b in combinations(relations, 2)),
        *(("S-O", a, b) for a, b in product(relations, repeat=2)),
        *((kind, a, None) for kind in ("S-unique", "O-unique") for a in relations),
    ]
    return rows, rng.sample(possible, rng.choice([6, 15, 30]))
