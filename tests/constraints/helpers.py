import csv
from types import SimpleNamespace

import pandas as pd

from efire.cli import main
from efire.engine.runner import Runner
from efire.pipeline import STAGES
from efire.read.sources import Inputs, sources
from efire.settings import Settings

TRIPLE = ["subject", "relation", "object"]


def triples(rows):
    return pd.DataFrame(rows, columns=TRIPLE)


def write(path, text):
    path.write_text(text, "utf-8")
    return path


def world(size=40):
    """People born in the cities of countries that have capitals."""
    return [
        *[(f"person {i}", "born_in", f"city {i % (size // 2)}") for i in range(size)],
        *[(f"person {i}", "nationality", f"country {i % (size // 2)}") for i in range(size)],
        *[(f"country {i}", "capital", f"city {i}") for i in range(size // 2)],
    ]


def rules_in(path):
    """The rules that a constraints file forbids, each as one line of words."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["action"] == "forbid"]
    return {" ".join(filter(None, [row["kind"], row["relation"], row["other"]])) for row in rows}


def build(folder, mentions, runner=Runner, normalize=False, merge="safe", **files):
    """A run, only as far as its constraints."""
    files["mentions"] = triples(mentions) if isinstance(mentions, list) else mentions
    given = {role: sources(files.get(role)) for role in Inputs.model_fields}
    run = runner(Settings(normalize=normalize, merge=merge), folder)
    for stage in STAGES[:3]:
        stage(run, given)
    constraints = run.outputs[-1]

    def rows(query):
        with run.database("constraints kb schema_names") as db:
            return set(db.rows(query))

    rules = rules_in(constraints.folder / "constraints.tsv")
    return SimpleNamespace(rules=rules, rows=rows, notes=" ".join(constraints.notes), steps=run.outputs)


def learn(folder, *arguments):
    assert main(["learn", *map(str, arguments), "--out", str(folder / "learnt.tsv")]) == 0
    return rules_in(folder / "learnt.tsv")


def refusal(capsys, *arguments):
    assert main(list(map(str, arguments))) == 2
    return capsys.readouterr().err
