"""Workloads for speed, made from nothing: python -m benchmarks.workloads NAME SIZE FOLDER

The mistakes are simulated, so they say nothing of accuracy. Each function writes mentions, and returns the options
that go with them.
"""

import argparse
import datetime
import itertools
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

TRIPLE = ["subject", "relation", "object"]
SCORED = [*TRIPLE, "score"]
# One copy has the counts of NYT10: its entities, its pairs, and about 740,000 mentions with seven scores each.
ENTITIES, PAIRS, HUBS, RELATIONS, KINDS, SCORES = 64_000, 390_000, 300, 52, 4, 7
SYLLABLES = ["".join(pair) for pair in itertools.product("bcdfghklmnprstvz", "aeiou")]


def _ends(relation):
    """The kinds of a relation's subject and object. An entity's kind is its number modulo KINDS."""
    return relation % KINDS, relation // KINDS % KINDS


def _readable(entity):
    digits = [np.array(SYLLABLES)[entity * 7919 // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(6)]
    first, last = (pd.Series(digits[at]) + digits[at + 1] + digits[at + 2] for at in (0, 3))
    return first.str.title() + " " + last.str.title()


def _graph(rng, copy, count, relations=RELATIONS):
    relation = (relations * rng.random(count) ** 3).astype(int)
    ends = [(ENTITIES // KINDS * rng.random(count) ** 3).astype(int) * KINDS + kind for kind in _ends(relation)]
    return relation, *(np.where(end < HUBS, end, end + copy * ENTITIES) for end in ends)


def _copy(rng, copy, first_id, rich):
    truth, subject, object_ = _graph(rng, copy, PAIRS)
    pair = np.repeat(np.arange(PAIRS), np.minimum(rng.zipf(2.5, PAIRS), 2000))
    related = (rng.random(PAIRS) < 0.06)[pair]
    # A pair is mistaken for the same few relations each time. The first score is NA's.
    labels = (truth[pair, None] + np.arange(SCORES) * (1 + pair[:, None] % 7) - (1 + pair[:, None] % 7)) % RELATIONS
    labels[:, 0] = RELATIONS
    shares = rng.gamma(np.where(related[:, None], [1, 4] + [0.3] * (SCORES - 2), [7] + [0.045] * (SCORES - 1))) + 1e-3
    row = np.repeat(np.arange(len(pair)), SCORES)
    names = [pa.array(_readable(end) if rich else "Q" + pd.Series(end).astype(str)) for end in (subject, object_)]
    columns = {
        "mention_id": row + first_id,
        "subject": names[0].take(pair[row]),
        "object": names[1].take(pair[row]),
        "relation": pa.array([*(f"relation {n}" for n in range(RELATIONS)), "NA"]).take(labels.ravel()),
        "score": np.floor(shares / shares.sum(axis=1, keepdims=True) * 1e6).ravel() / 1e6,
    }
    if rich:
        number = pd.Series(np.arange(len(pair)) + first_id)
        one, other = (each.take(pair).to_pandas() for each in names)
        sentence = "In report " + number.astype(str) + ", " + one + " was said to have had dealings with " + other + "."
        details = {"sentence": sentence, "document": (number % 999_983).astype(str), "source": (number % 5).astype(str)}
        columns |= {name: pa.array(values).take(row) for name, values in details.items()}
    return pa.table(columns), len(pair)


def copies(folder, count, seed=0, rich=False):
    """A classifier's scores over a graph with a long tail. The copies share its busiest entities."""
    rng, first_id = np.random.default_rng(seed), 0
    (folder / "mentions").mkdir()
    table, size = _copy(rng, 0, 0, rich)
    with pq.ParquetWriter(folder / "mentions" / "all.parquet", table.schema, compression="zstd") as writer:
        for copy in range(count):
            table, size = _copy(rng, copy, first_id, rich) if copy else (table, size)
            writer.write_table(table)
            first_id += size
    unique = [("S-unique", f"relation {n}", "") for n in range(1, RELATIONS, 3)]
    return _constraints(folder, _clashes(RELATIONS) + unique)


def _clashes(relations):
    """No entity fills two slots of different kinds."""
    slots = [(side, f"relation {n}", _ends(n)[end]) for end, side in enumerate("SO") for n in range(relations)]
    return [(f"{a[0]}-{b[0]}", a[1], b[1]) for a, b in itertools.combinations(slots, 2) if a[2] != b[2]]


def _stated(rng, count, relations):
    """Mentions of a graph of so many relations. Most facts are stated once, and a few very often."""
    relation, subject, object_ = _graph(rng, 0, count, relations)
    fame = rng.lognormal(0, 1.5, count)
    said = rng.choice(count, count, p=fame / fame.sum())
    return pd.DataFrame({"subject": subject[said], "relation": relation[said], "object": object_[said]})


def _save(folder, rows):
    (folder / "mentions").mkdir()
    prefixes = {"subject": "Q", "relation": "relation ", "object": "Q"}
    named = rows.assign(**{column: prefix + rows[column].astype(str) for column, prefix in prefixes.items()})
    named.to_parquet(folder / "mentions" / "all.parquet", index=False)


def wide(folder, count, seed=0):
    """A language model's 2,000 relations, with no scores and six million constraints. A third are the wrong one."""
    rng, relations = np.random.default_rng(seed), 2000
    rows = _stated(rng, count, relations)
    _save(
        folder, rows.assign(relation=rows.relation.mask(rng.random(count) < 1 / 3, rng.integers(relations, size=count)))
    )
    return _constraints(folder, _clashes(relations))


def weak(folder, count, seed=0):
    """A classifier that is never sure: each mention has three close scores, so nothing is easy."""
    rng = np.random.default_rng(seed)
    rows = _stated(rng, count, RELATIONS).rename_axis("mention_id").reset_index()
    rows = rows.loc[rows.index.repeat(3)]
    rivals = np.c_[np.zeros(count, int), rng.integers(1, 9, count), rng.integers(9, 17, count)].ravel()
    scores = 0.9 * rng.dirichlet([22, 20, 20], count).ravel()
    _save(folder, rows.assign(relation=(rows.relation + rivals) % RELATIONS, score=scores.round(4)))
    return _constraints(folder, _clashes(RELATIONS))


def rich(folder, count, seed=0):
    """The copies with readable names, sentences, documents and sources, and a KB of 100,000 facts for each."""
    copies(folder, count, seed, rich=True)
    rng = np.random.default_rng(seed + 1)
    parts = [_graph(rng, copy, 100_000) for copy in range(count)]
    relation, subject, object_ = map(np.concatenate, zip(*parts, strict=True))
    kb = {
        "subject": _readable(subject),
        "relation": "relation " + pd.Series(relation).astype(str),
        "object": _readable(object_),
    }
    pd.DataFrame(kb).to_parquet(folder / "kb.parquet")
    return ["--kb", folder / "kb.parquet"]


def _write(path, columns, rows):
    path.parent.mkdir(exist_ok=True)
    pd.DataFrame(rows, columns=columns).to_csv(path, index=False)
    return path


def _constraints(folder, rules):
    return ["--constraints", _write(folder / "constraints.csv", ["kind", "relation", "other"], rules)]


def _score(rng):
    return round(rng.uniform(0.3, 0.99), 3)


def _entity(rng, count, skew):
    return f"E{int(count * rng.random() ** skew)}"


def files(folder, count, seed=0):
    """Files of five rows."""
    rng = random.Random(seed)
    for number in range(count):
        rows = [(f"S{rng.randrange(count)}", "r", f"O{rng.randrange(count)}", _score(rng)) for _ in range(5)]
        _write(folder / "mentions" / f"{number}.csv", SCORED, rows)
    return _constraints(folder, [("S-unique", "r", "")])


def kbhub(folder, count, seed=0):
    """A KB entity with so many links in and out, and a hundred mentions."""
    rng = random.Random(seed)
    _write(folder / "mentions" / "all.csv", SCORED, [(f"A{n}", "cites", f"B{n}", _score(rng)) for n in range(100)])
    links = [link for n in range(count) for link in ((f"A{n}", "cites", "Hub"), ("Hub", "cites", f"B{n}"))]
    return ["--kb", _write(folder / "kb.csv", TRIPLE, links)]


def kbrels(folder, count, seed=0):
    """A KB of so many relations, with twenty facts each."""
    rng = random.Random(seed)
    rows = [
        (_entity(rng, 10 * count, 3), f"r{n % count}", _entity(rng, 10 * count, 3), _score(rng))
        for n in range(22 * count)
    ]
    _write(folder / "mentions" / "all.csv", SCORED, rows[: 2 * count])
    return ["--kb", _write(folder / "kb.csv", TRIPLE, [row[:3] for row in rows[2 * count :]])]


def slotdays(folder, count, seed=0):
    """One unique slot whose values' periods overlap."""
    rng, day = random.Random(seed), datetime.timedelta(1)
    starts = [datetime.date(1900, 1, 1) + day * rng.randint(0, 40_000) for _ in range(count)]
    rows = [("Acme", "price", f"P{n}", _score(rng), at, at + day * rng.randint(1, 2000)) for n, at in enumerate(starts)]
    _write(folder / "mentions" / "all.csv", [*SCORED, "valid_from", "valid_to"], rows)
    return _constraints(folder, [("S-unique", "price", "")])


def typed(folder, count, seed=0):
    """Mentions from a tagger that gives types at random."""
    rng, types, relations = random.Random(seed), ["Person", "City", "Company"], ["born_in", "works_for", "based_in"]
    rows = [
        (
            _entity(rng, count / 4, 2),
            rng.choice(relations),
            _entity(rng, count / 4, 2),
            _score(rng),
            *rng.choices(types, k=2),
        )
        for _ in range(count)
    ]
    _write(folder / "mentions" / "all.csv", [*SCORED, "subject_type", "object_type"], rows)
    (folder / "schema.yaml").write_text(
        "relations:\n"
        "  born_in: {subject: Person, object: City, unique: subject}\n"
        "  works_for: {subject: Person, object: Company}\n"
        "  based_in: {subject: Company, object: City, unique: subject}\n"
    )
    return ["--constraints", folder / "schema.yaml"]


WORKLOADS = {make.__name__: make for make in (copies, rich, wide, weak, files, kbhub, kbrels, slotdays, typed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("name", choices=WORKLOADS)
    parser.add_argument("size", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True)
    options = WORKLOADS[arguments.name](arguments.folder, arguments.size, arguments.seed)
    (arguments.folder / "options.txt").write_text("".join(f"{option}\n" for option in options))
