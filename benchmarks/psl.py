"""Resolve mentions with a PSL model in the style of Knowledge Graph Identification.

    python -m benchmarks.psl DATA_FOLDER

It needs Java and `uv sync --inexact --group peers`. PSL gets a set's constraints and no KB, as efire does in
`python -m benchmarks.plus --only without_kb`. The model's weights are the best single setting of 27 on these sets.
"""

import argparse
import importlib.util
import json
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.sets import all_sets, among, measure, show

FACT = ["s", "o", "r"]
PRIOR, CONSTRAINT_WEIGHT = 2.0, 10.0


def read_candidates(path, floor=0.1, unscored=0.75):
    """The mentions that are candidates, with integer ids, and the names of those ids."""
    if str(path).endswith(".parquet"):
        rows = pd.read_parquet(path, filters=[("score", ">=", floor)])
    else:
        rows = pd.read_csv(path, keep_default_na=False, dtype=str)
    rows["score"] = pd.to_numeric(rows["score"]).fillna(unscored) if "score" in rows else unscored
    rows = rows[(rows.relation != "NA") & (rows.score >= floor)].copy()
    codes, entities = pd.factorize(pd.concat([rows.subject, rows.object]))
    rows["s"], rows["o"] = codes[: len(rows)], codes[len(rows) :]
    rows["r"], relations = pd.factorize(rows.relation)
    return rows, entities, relations


def evidence(rows):
    """Cand(S, O, R, K), where K numbers the fact's mentions."""
    return rows.assign(k=rows.groupby(FACT).cumcount())[[*FACT, "k", "score"]]


def blocks(facts, constraints, relations):
    """Only the places where candidates do collide. Slot 2r is r's subject and 2r + 1 its object."""
    c = constraints.assign(a=relations.get_indexer(constraints.relation), b=relations.get_indexer(constraints.other))
    tables = {}
    for name, kind, side in ("SUnique", "S-unique", "s"), ("OUnique", "O-unique", "o"):
        sizes = facts[facts.r.isin(c.a[c.kind == kind])].groupby([side, "r"]).size()
        tables[name] = sizes[sizes > 1].reset_index()[[side, "r"]]
    c = c[c.kind.isin(["S-S", "O-O", "S-O"]) & (c.a >= 0) & (c.b >= 0)]
    pairs = pd.DataFrame({"a": 2 * c.a + (c.kind == "O-O"), "b": 2 * c.b + (c.kind != "S-S")}).drop_duplicates()
    slots = pd.concat(
        pd.DataFrame({"e": facts[side], "r": facts.r, "a": 2 * facts.r + i}) for i, side in enumerate("so")
    ).drop_duplicates()
    clash = slots[["e", "a"]].merge(slots[["e", "a"]].rename(columns={"a": "b"})).merge(pairs)
    used = pd.concat([clash[["e", "a"]], clash[["e", "b"]].rename(columns={"b": "a"})]).drop_duplicates()
    slots = slots.merge(used)
    return tables | {"Clash": clash, "InSlot": used, "SSlot": slots[slots.a % 2 == 0], "OSlot": slots[slots.a % 2 == 1]}


def rules(tables):
    soft = {
        "SUnique": "Rel(S, +O, R) <= SUnique(S, R)",
        "OUnique": "Rel(+S, O, R) <= OUnique(O, R)",
        "SSlot": "SSlot(S, R, A) & Rel(S, O, R) -> InSlot(S, A)",
        "OSlot": "OSlot(O, R, A) & Rel(S, O, R) -> InSlot(O, A)",
        "Clash": "Clash(E, A, B) & InSlot(E, A) -> !InSlot(E, B)",
    }
    return ["1.0: Cand(S, O, R, K) -> Rel(S, O, R) ^2", f"{PRIOR}: !Rel(S, O, R) ^2"] + [
        f"{CONSTRAINT_WEIGHT}: {rule}" for name, rule in soft.items() if name in tables
    ]


def infer(tables, model):
    jar = Path(importlib.util.find_spec("pslpython").origin).with_name("psl-runtime.jar")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        predicates = {}
        for name, table in tables.items():
            table.to_csv(folder / f"{name}.txt", sep="\t", header=False, index=False, float_format="%.7f")
            role = "targets" if name in ("Rel", "InSlot") else "observations"
            predicates[f"{name}/{table.shape[1] - (name == 'Cand')}"] = {role: [str(folder / f"{name}.txt")]}
        options = {
            "runtime.inference": True,
            "runtime.inference.commit": False,
            "runtime.inference.output.results.dir": str(folder / "out"),
            "runtime.db.type": "SQLite",
            "runtime.db.intids": True,
            "runtime.log.level": "INFO",
        }
        (folder / "psl.json").write_text(json.dumps({"rules": model, "predicates": predicates, "options": options}))
        (folder / "hosts").touch()  # PSL asks for the host's own name: keep that away from DNS
        java = ["java", "-Xmx8g", f"-Djdk.net.hosts.file={folder / 'hosts'}", "-cp", jar]
        done = subprocess.run(
            [*java, "org.linqs.psl.runtime.Runtime", folder / "psl.json"], capture_output=True, text=True
        )
        if done.returncode:
            raise SystemExit(done.stdout[-3000:] + done.stderr[-3000:])
        return pd.read_csv(folder / "out" / "REL.txt", sep="\t", names=[*FACT, "score"])


def resolve(candidates, constraints):
    """Each candidate with PSL's truth value as its score."""
    rows, entities, relations = candidates
    facts = rows[FACT].drop_duplicates()
    tables = {"Rel": facts, "Cand": evidence(rows)} | blocks(facts, constraints, relations)
    tables = {name: table for name, table in tables.items() if len(table)}
    truth = infer(tables, rules(tables))
    named = {"subject": entities[truth.s], "relation": relations[truth.r], "object": entities[truth.o]}
    return pd.DataFrame(named | {"score": truth.score.to_numpy()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    rows = {}
    for each in all_sets(parser.parse_args().data):
        if (each.folder / "constraints.tsv").exists():
            gold, candidates = each.table("gold"), read_candidates(each.folder / "mentions.csv.gz")
            facts = resolve(candidates, each.table("constraints"))
            rows[each.name] = {"PSL": measure(facts.score, among(facts, gold), len(gold))["ap"]}
    show(rows, "ap with no KB")


if __name__ == "__main__":
    main()
