import json

import pandas as pd
import pytest

from efire.example import GOLD, KB
from efire.example.make_text import ENTITIES, TEXT
from tests.extractors.biographies import FACTS, TEXTS
from tests.extractors.endpoint import endpoint
from tests.flows.processes import efire, eventually, find

pytestmark = pytest.mark.server


def states(api, step):
    runs = sorted(find(api, "task_runs"), key=lambda run: run["created"])
    return [run["state_name"] for run in runs if run["name"].split()[0] == step]


def test_text_becomes_new_facts_and_a_second_run_trains_nothing(prefect_api, tmp_path):
    for epsilon in (0.5, 0.6):
        options = ["--entities", ENTITIES, "--gold", GOLD, "--epsilon", epsilon]
        done = efire("from-text", TEXT, "--kb", KB, *options)
        assert done.returncode == 0, done.stderr
    facts = pd.read_parquet("out/facts.parquet").merge(pd.read_csv(GOLD, sep="\t"))
    assert len(facts) > 0.9 * len(pd.read_csv(GOLD, sep="\t"))
    for step in ("align", "train", "extract"):
        eventually(lambda step=step: states(prefect_api, step)[-2:] == ["Completed", "Cached"], 30)
    assert efire("rerun", "out").returncode == 0


def test_the_key_of_a_language_model_reaches_no_record_of_prefects(prefect_api, tmp_path, monkeypatch):
    monkeypatch.setenv("EFIRE_LLM_KEY", "made-up-key")
    (tmp_path / "lives.txt").write_text(" ".join(TEXTS))
    with endpoint() as (address, requests):
        done = efire("from-text", "lives.txt", "--llm", address, "--llm-model", "tiny")
    assert done.returncode == 0, done.stderr
    assert requests[0]["key"] == "Bearer made-up-key" and "cost 100 tokens" in done.stderr
    assert len(pd.read_parquet("out/facts.parquet")) == len(FACTS)
    records = [find(prefect_api, kind) for kind in ("flow_runs", "task_runs", "logs", "artifacts")]
    assert address in str(records)
    assert "made-up-key" not in str([records, done.stdout, done.stderr, (tmp_path / "out/summary.json").read_text()])


def test_a_test_share_scores_the_run_on_held_out_pairs(prefect_api, tmp_path):
    done = efire("from-text", TEXT, "--kb", KB, "--test-share", 0.3)
    assert done.returncode == 0, done.stderr
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["inputs"]["kb"][0]["path"].endswith("train-kb.tsv")
    assert summary["metrics"]["ap"] > 0.8


def test_experiments_write_one_report(prefect_api, tmp_path):
    assert efire("align", TEXT, "--kb", KB, "--out", "corpus").returncode == 0
    done = efire("experiments", "corpus", "--model", "maxent", "--baseline", "none", "--epsilon", 0.9)
    assert done.returncode == 0, done.stderr
    [study] = json.loads((tmp_path / "experiments/results.json").read_text())["studies"]
    assert study["name"] == "corpus, maxent" and study["methods"]["efire"]["ap"] > 0.8
    assert (tmp_path / "experiments/report.html").read_text().count("<svg") == 5
