"""DuckDB unnests records as Python does, and leaves it only the odd ones."""

import gzip
import json
import random
from contextlib import suppress

import pytest

from efire.engine.database import Database
from efire.read import records, regular
from efire.read.mentions import show_mentions, wanted_of_mentions
from efire.read.sources import sources
from efire.read.tables import open_cells

pytestmark = pytest.mark.slow


def node(id, kind):
    return {"id": id, "type": kind, "properties": {}}


# Each takes a text's triples, as (subject, object, score).
SHAPES = {
    "objects": lambda found: {
        "id": 7,
        "response": '[{"head": "a"}]',
        "triples": [{"head": s, "type": "r", "tail": o, "conf": p, "page": 3} for s, o, p in found],
    },
    "optional keys": lambda found: {
        "output": {
            "triples": [{"s": s, "r": "r", "o": o} | ({"start_year": 2001} if p > 0.5 else {}) for s, o, p in found]
        }
    },
    "arrays": lambda found: {"triples": [[s, "r", o] for s, o, _ in found], "text": "T", "tokens": ["a", "b"]},
    "scored arrays": lambda found: [[s, "r", o, p] for s, o, p in found],
    "GLiREL": lambda found: [{"head_text": [s, "x"], "tail_text": [o], "label": "r", "score": p} for s, o, p in found],
    "ends with counters": lambda found: {
        "triples": [{"head": {"id": "e1", "name": s}, "rel": "r", "tail": {"id": "e2", "name": o}} for s, o, _ in found]
    },
    "LangChain": lambda found: {
        "nodes": [node(s, "P") for s, _, _ in found],
        "relationships": [
            {"source": node(s, "P"), "target": {"id": o}, "type": "r", "properties": {"confidence": p}}
            for s, o, p in found
        ],
        "source": {"id": None, "metadata": {"source": "a.txt"}, "page_content": "T"},
    },
    "local ids": lambda found: {
        "nodes": [{"id": 2 * n + end, "name": each[end]} for n, each in enumerate(found) for end in (0, 1)],
        "edges": [{"source": 2 * n, "target": 2 * n + 1, "type": "r"} for n in range(len(found))],
    },
    "KB ids": lambda found: {
        "nodes": [{"id": f"Q{n}", "label": s} for n, (s, _, _) in enumerate(found)],
        "edges": [{"source": f"Q{n}", "target": "Q0", "type": "r"} for n in range(len(found))],
    },
    "neo4j-graphrag": lambda found: {
        "nodes": [{"id": f"c:{n}", "label": "P", "properties": {"name": s}} for n, (s, _, _) in enumerate(found)],
        "relationships": [
            {"start_node_id": f"c:{n}", "end_node_id": "c:0", "type": "r", "properties": {}} for n in range(len(found))
        ],
    },
    "typed names": lambda found: {
        "entities": [{"name": s, "type": s[-1]} for s, _, _ in found],
        "relations": [{"source": s, "target": o, "type": "r"} for s, o, _ in found],
    },
    "names beside ids": lambda found: {
        "entities": [{"id": n, "name": s, "type": s[-1]} for n, (s, _, _) in enumerate(found)],
        "triples": [[s, "r", o] for s, o, _ in found],
    },
    "positions": lambda found: {
        "entities": [{"text": s, "label": "P"} for s, _, _ in found],
        "relations": [{"head": n, "tail": 0, "type": "r"} for n in range(len(found))],
    },
    "kg-gen": lambda found: {
        "entities": [s for s, _, _ in found],
        "edges": ["r"] * bool(found),
        "relations": [[s, "r", o] for s, o, _ in found],
    },
    "ReLiK": lambda found: {
        "text": "T",
        "triplets": [[[0, 3, s, s], "r", [5, 9, o if p > 0.5 else "--NME--", o], p] for s, o, p in found],
    },
    "GLiNER2": lambda found: {
        "relation_extraction": {
            relation: [
                {"head": {"text": s, "confidence": p}, "tail": {"text": o, "confidence": 0.5}}
                for s, o, p in found[n::2]
            ]
            for n, relation in enumerate(["r", "née à"])
        }
    },
}
SINGLES = {
    "OpenNRE": lambda s, o, p: {"token": [s, o], "h": {"id": s, "name": o, "pos": [0, 1]}, "t": {"name": o}, "r": "r"},
    "OpenNRE bags": lambda s, o, p: {"entpair": [s, o], "relation": "r", "score": p},
}
STRANGE = [
    None,
    "",
    "Q42",
    "e1",
    "1",
    "Document",
    "Ana 1",
    "1999",
    "[MASK]",
    "[]",
    1999,
    0,
    True,
    False,
    float("nan"),
    [],
    {},
    ["a", "b"],
    {"text": "a"},
]
KEYS = ["name", "text", "id", "label", "type", "score", "subject", "sentence", "start_year", "triples", "other"]


def lines_of(shape, draw, count):
    def triple():
        return (
            f"Ana {draw.randrange(10**6)}",
            draw.choice(["007", "Bö", "Acme"]) + str(draw.random())[:5],
            draw.random(),
        )

    if shape in SINGLES:
        return [SINGLES[shape](*triple()) for _ in range(count)]
    return [SHAPES[shape]([triple() for _ in range(draw.randrange(4) if n else 2)]) for n in range(count)]


def spoil(record, draw):
    """Change, add or remove one value."""
    holders, rest = [], [record]
    while rest:
        if isinstance(holder := rest.pop(), dict | list):
            holders.append(holder)
            rest += holder.values() if isinstance(holder, dict) else holder
    holder, value = draw.choice(holders), json.loads(json.dumps(draw.choice(STRANGE)))
    keys, change = list(holder) if isinstance(holder, dict) else range(len(holder)), draw.randrange(3)
    if not keys or change == 0:
        holder.update({draw.choice(KEYS): value}) if isinstance(holder, dict) else holder.append(value)
    elif change == 1:
        holder[draw.choice(keys)] = value
    else:
        del holder[draw.choice(keys)]


def read(path):
    with Database() as db:
        db.stored["documents"], wanted = set(), wanted_of_mentions(())
        table = open_cells(db, sources(path)[0], wanted)
        show_mentions(db, table, wanted, "0", "''", "auto")
        rows = db.connection.sql("SELECT * EXCLUDE (entry) FROM every_row").to_arrow_table().to_pylist()
    return [essence(row) for row in rows], table.grid


def essence(row):
    """A name that is also the entity says nothing, nor does a key that is null."""
    row |= {f"extra {key}": value for key, value in json.loads(row.pop("extra", None) or "{}").items()}
    row |= {f"{end}_name": None for end in ("subject", "object") if row[f"{end}_name"] == row[end]}
    with suppress(TypeError, ValueError):
        row["score"] = float(row["score"])
    return json.dumps({key: value for key, value in row.items() if value is not None}, sort_keys=True)


def compared(path, monkeypatch):
    """The grid that DuckDB found."""
    monkeypatch.setattr(records, "REGULAR_BYTES", 10**9)
    expected, by_python = read(path)
    monkeypatch.setattr(records, "REGULAR_BYTES", 0)
    rows, grid = read(path)
    assert sorted(rows) == sorted(expected)
    assert {*grid.unused} >= {*by_python.unused}
    return grid


@pytest.mark.parametrize("shape", [*SHAPES, *SINGLES])
def test_records_that_are_alike_need_no_python(save, monkeypatch, shape):
    assert compared(save("m.jsonl", lines_of(shape, random.Random(0), 30)), monkeypatch).regular


@pytest.mark.parametrize("shape", [*SHAPES, *SINGLES])
def test_odd_records_are_read_as_python_reads_them(save, monkeypatch, shape):
    draw = random.Random(0)
    monkeypatch.setattr(regular, "SAMPLE_RECORDS", 30)
    lines = lines_of(shape, draw, 300)
    for record in lines[20:]:
        spoil(record, draw)
    text = "\n".join([*map(json.dumps, lines[:50]), "", " ", '{"cut', *map(json.dumps, lines[50:])])
    compared(save("m.jsonl", text), monkeypatch)


@pytest.mark.parametrize(
    ("shape", "old", "new"),
    [
        ("arrays", '"r"', "NaN"),
        ("OpenNRE", '"token": [', '"token": [["a", "b"], '),
        ("ReLiK", '"triplets": [', '"triplets": [{}, '),
        ("local ids", '"name": ', '"name": 0, "text": '),
    ],
)
def test_one_odd_record_among_many(save, monkeypatch, shape, old, new):
    """With no other odd one, the faster query does not fail."""
    lines = [json.dumps(each) for each in lines_of(shape, random.Random(0), 30)]
    monkeypatch.setattr(regular, "SAMPLE_RECORDS", 30)
    compared(save("m.jsonl", "\n".join([*lines, lines[0].replace(old, new, 1)])), monkeypatch)


def test_a_second_shape_gets_a_plan_of_its_own(save, monkeypatch):
    monkeypatch.setattr(regular, "SAMPLE_RECORDS", 20)
    lines = [line for shape in ("arrays", "local ids") for line in lines_of(shape, random.Random(0), 30)]
    assert compared(save("m.json", json.dumps(lines, indent=1)), monkeypatch).regular


def test_a_very_long_last_line_is_not_lost(triples, save):
    lines = [{"subject": "a", "relation": "r", "object": "b"}] * 5
    lines += [lines[0] | {"object": "c"}]
    text = "".join(json.dumps(line) + "\n" for line in lines).replace('"c"', '"c"' + " " * 40_000_000)
    assert triples(save("m.jsonl.gz", gzip.compress(text.encode(), 1)))[5:] == [("a", "r", "c")]
