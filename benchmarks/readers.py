"""Time each reader on a million rows, beside DuckDB's own read of the same file.

    python -m benchmarks.readers [--rows N] [FORMAT...]

"read" opens the file, finds its columns and fetches every field once. "ingest" is the whole step, which also checks
the rows, tallies the mentions and writes them. Times are CPU seconds, the least of three where a run is short.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from efire.engine.runner import Runner
from efire.engine.source import Source
from efire.ingest.mentions import ingest
from efire.read.documents import read_documents
from efire.read.mentions import show_mentions, wanted_of_mentions
from efire.read.sources import sources
from efire.read.tables import open_cells
from efire.settings import Settings

PER_TEXT = 10
LONG = """SELECT i // 4 AS mention_id, 'entity ' || hash(i // 4) % 50000 AS subject,
    'entity ' || hash(i // 4, 1) % 50000 AS object, 'relation_' || (i % 4 * 12 + hash(i) % 12) AS relation,
    hash(i, 2) % 250000 / 1e6 AS score FROM range({rows}) t(i)"""
WIDE = """SELECT subject, object, score AS NA, score AS born_in, score AS lives_in, score AS works_for FROM long"""

# The file's name, its query, its options for COPY, and DuckDB's reader.
TABLES = {
    "csv": ("m.csv", "FROM long", "HEADER", "read_csv"),
    "csv.gz": ("m.csv.gz", "FROM long", "HEADER", "read_csv"),
    "tsv": ("m.tsv", "FROM long", "DELIMITER '\t'", "read_csv"),
    "wide csv": ("wide.csv", WIDE, "HEADER", "read_csv"),
    "parquet": ("m.parquet", "FROM long", "FORMAT parquet", "read_parquet"),
    "jsonl": ("m.jsonl", "FROM long", "FORMAT json", "read_json"),
    "json": ("m.json", "FROM long", "FORMAT json, ARRAY true", "read_json"),
}


def each(record: Callable[..., Any]) -> Callable[[list[Any]], list[Any]]:
    return lambda rows: [record(*row) for row in rows]


def listed(wrap: Callable[[list[Any]], Any], part: Callable[..., Any]) -> Callable[[list[Any]], list[Any]]:
    return lambda rows: [wrap([part(*row) for row in rows])]


def graph(node: Callable[..., Any], edge: Callable[..., Any]) -> Callable[[list[Any]], list[Any]]:
    def records(rows: list[Any]) -> list[Any]:
        names = dict.fromkeys(name for s, _, o, _ in rows for name in (s, o))
        nodes = {name: node(number, name) for number, name in enumerate(names)}
        return [{"nodes": [*nodes.values()], "relationships": [edge(nodes[s], nodes[o], r) for s, r, o, _ in rows]}]

    return records


def span(text: str, confidence: float | None = None) -> dict[str, Any]:
    return {"start": 0, "end": len(text), "text": text} | (
        {"type": "person"} if confidence is None else {"confidence": confidence}
    )


# The records that each tool writes for the rows of one text.
TOOLS = {
    "one triple a text": each(
        lambda s, r, o, p: {"id": s + o, "triples": [{"subject": s, "relation": r, "object": o, "confidence": p}]}
    ),
    "OpenNRE": each(lambda s, r, o, p: {"token": [s, o], "h": {"id": s, "name": s}, "t": {"id": o}, "relation": r}),
    "OpenNRE bags": each(lambda s, r, o, p: {"entpair": [s, o], "relation": r, "score": p}),
    "GLiREL": each(lambda s, r, o, p: {"head_text": s.split(), "tail_text": o.split(), "label": r, "score": p}),
    "DocRED results": each(
        lambda s, r, o, p: {"title": str(int(s[7:]) % 1000), "h_idx": len(s), "t_idx": int(o[-1]), "r": r}
    ),
    "ReLiK": listed(lambda found: {"triplets": found}, lambda s, r, o, p: [[0, 1, s, s], r, [2, 3, o, o], p]),
    "REBEL": listed(lambda found: found, lambda s, r, o, p: {"head": s, "type": r, "tail": o}),
    "Text2KGBench": listed(lambda found: {"triples": found}, lambda s, r, o, p: [s, r, o]),
    "uneven answers": listed(
        lambda found: {"triples": found, **({"note": "long"} if len(found[0]) > 3 else {})},
        lambda s, r, o, p: (
            [s, r] if p < 0.0005 else {"subject": s, "relation": r, "object": o} | ({"conf": p} if p < 0.1 else {})
        ),
    ),
    "GLiNER": listed(
        lambda found: found,
        lambda s, r, o, p: {"head": span(s), "tail": span(o), "relation": r, "score": p},
    ),
    "GLiNER2": lambda rows: [
        {
            "relation_extraction": {
                f"relation_{n}": [{"head": span(s, p), "tail": span(o, p)} for s, _, o, p in rows[n::3]]
                for n in range(3)
            }
        }
    ],
    "LangChain": graph(
        lambda number, name: {"id": name, "type": "Person", "properties": {}},
        lambda start, end, r: {"source": start, "target": end, "type": r, "properties": {}},
    ),
    "neo4j-graphrag": graph(
        lambda number, name: {"id": str(number), "label": "Person", "properties": {"name": name}},
        lambda start, end, r: {"start_node_id": start["id"], "end_node_id": end["id"], "type": r, "properties": {}},
    ),
    "local node ids": each(
        lambda s, r, o, p: {
            "nodes": [{"id": 1, "name": s}, {"id": 2, "name": o}],
            "edges": [{"source": 1, "target": 2, "type": r}],
        }
    ),
    "CoreNLP": listed(
        lambda found: {"sentences": [{"kbp": found}]}, lambda s, r, o, p: {"subject": s, "relation": r, "object": o}
    ),
}
FORMATS = [*TABLES, "DataFrame", "uneven csv", "xlsx", *TOOLS]


def write(db: duckdb.DuckDBPyConnection, name: str, folder: Path) -> tuple[Any, str | None]:
    """The table in this format, and DuckDB's reader of it, if it has one."""
    if name in TABLES:
        file, query, options, reader = TABLES[name]
        db.execute(f"COPY ({query}) TO '{folder / file}' ({options})")
        return folder / file, f"{reader}('{folder / file}')"
    if name == "DataFrame":
        db.register("frame", frame := db.sql("FROM long").df())
        return frame, "frame"
    if name == "uneven csv":
        path, reader = write(db, "csv", folder)
        (folder / "uneven.csv").write_text(path.read_text().replace("5\n", "5\n\n").replace("77\n", "77,\n"))
        # DuckDB's own reader takes the uneven file for one column.
        return folder / "uneven.csv", reader
    if name == "xlsx":
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in [db.sql("FROM long").columns, *db.sql("FROM long").fetchall()]:
            sheet.append(row)
        book.save(folder / "m.xlsx")
        return folder / "m.xlsx", None
    rows = db.sql("SELECT subject, relation, object, score FROM long").fetchall()
    with (folder / "records.jsonl").open("w") as file:
        for start in range(0, len(rows), PER_TEXT):
            file.writelines(json.dumps(record) + "\n" for record in TOOLS[name](rows[start : start + PER_TEXT]))
    return folder / "records.jsonl", f"read_json('{folder}/records.jsonl')"


def seconds(action: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        started = time.process_time()
        action()
        times.append(time.process_time() - started)
    return min(times)


def read(source: Source, run: Runner) -> None:
    with run.database("documents document_entities") as db:
        wanted = wanted_of_mentions(())
        show_mentions(db, open_cells(db, source, wanted), wanted, "0", "''", "auto")
        db.execute("SELECT max(hash(mention_id, subject, relation, object, try_cast(score AS DOUBLE))) FROM every_row")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=FORMATS)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    print("| format | DuckDB | read | ratio | ingest | ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch, duckdb.connect(config={"threads": 1}) as db:
        folder = Path(scratch)
        db.execute(f"SET enable_progress_bar = false; CREATE TABLE long AS {LONG.format(rows=options.rows)}")
        run = Runner(Settings(threads=1), folder)
        vertices = [[{"name": f"entity {number}"}] for number in range(20)]
        (folder / "texts.json").write_text(json.dumps([{"title": str(n), "vertexSet": vertices} for n in range(1000)]))
        for name in options.formats:
            table, reader = write(db, name, folder)
            (source,), run = sources(table), run.branch()
            if name == "DocRED results":
                run(read_documents, sources(folder / "texts.json"))
            ours = seconds(partial(read, source, run))
            whole = seconds(partial(run, ingest, source, [], [""]))
            theirs = reader and seconds(partial(db.execute, f"CREATE OR REPLACE TABLE loaded AS FROM {reader}"))
            beside = f"{theirs:.2f} | {ours:.2f} | {ours / theirs:.1f}" if theirs else f"| {ours:.2f} |"
            print(f"| {name} | {beside} | {whole:.2f} | {f'{whole / theirs:.1f}' if theirs else ''} |", flush=True)


if __name__ == "__main__":
    main()
