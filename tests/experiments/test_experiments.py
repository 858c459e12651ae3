import shutil
from collections import Counter
from dataclasses import dataclass, field

import pandas as pd
import pytest

import efire
from efire.cli import main
from efire.engine.cache import Cache
from efire.engine.runner import Runner
from efire.errors import InputError
from efire.example import GOLD, KB, MENTIONS
from efire.example.make_text import TEXT
from efire.experiments.measure import paper_model
from efire.experiments.report import write_report
from efire.experiments.sets import Experiments, find_sets
from efire.experiments.study import PAPER_METHODS, run_study
from efire.job import Job
from efire.pipeline import run_stages
from efire.settings import Settings


@dataclass
class CachingRunner(Runner):
    computed: Counter = field(default_factory=Counter)

    def execute_all(self, calls):
        cache = Cache(self.scratch)
        cache.store.mkdir(exist_ok=True)
        outputs = [cache.run(call, self.settings, self.scratch) for call in calls]
        self.computed.update(output.step for output in outputs if not output.cached)
        return outputs


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets") / "<b>example"
    folder.mkdir()
    for path in (MENTIONS, KB, GOLD):
        shutil.copy(path, folder)
    run = CachingRunner(Settings(), tmp_path_factory.mktemp("scratch"))
    [study] = run_study(run, Experiments(sets=[folder], epsilon=[0.5, 1.6]))
    return study, run.computed


def test_a_method_scores_as_it_does_alone_and_shared_steps_run_once(studied):
    study, computed = studied
    alone = efire.resolve(MENTIONS, KB, gold=GOLD, method="efire-1s").summary
    assert {name: study["methods"]["efire-1s"][name] for name in alone["metrics"]} == alone["metrics"]
    assert (computed["ingest"], computed["learn_constraints"], computed["redundancy"], computed["easy_first"]) == (
        1,
        1,
        2,  # efire-plus also counts weak mentions
        2,
    )
    low, high = study["epsilons"]
    assert low["easy_facts"] > high["easy_facts"] and low["paper"]["variables"] < high["paper"]["variables"]


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_the_papers_ilp_has_the_optimum_of_ours(studied, method):
    trial = studied[0]["methods"][method]
    assert trial["paper"]["objective"] == pytest.approx(trial["objective"], abs=1e-3)


def test_the_gain_over_chen_lies_in_its_interval(studied):
    methods, gain = studied[0]["methods"], studied[0]["over_chen"]["efire"]["ap"]
    assert gain["value"] == pytest.approx(methods["efire"]["ap"] - methods["chen"]["ap"], abs=1e-6)
    assert gain["low"] <= gain["value"] <= gain["high"]


def test_table_2_counts_mentions_and_pairs(studied):
    times = pd.read_csv(MENTIONS).drop_duplicates("mention_id").groupby(["subject", "object"]).size()
    assert studied[0]["statistics"]["recurrence"][0][1] == len(times)
    assert studied[0]["statistics"]["mentions"] == efire.resolve(MENTIONS, method="max").summary["mentions"]


def test_the_report_keeps_names_as_text(studied, tmp_path):
    write_report([studied[0]], tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;b&gt;example" in page and "<b>example" not in page
    assert page.count("<svg") == len(list(tmp_path.glob("*.svg"))) == 5


def test_rows_are_counted_as_the_paper_writes_them(tmp_path):
    (tmp_path / "m.csv").write_text("subject,relation,object\na,r,x\na,r,y\na,r,z\na,s,x\na,s,y\nx,s,b\n")
    (tmp_path / "c.csv").write_text("kind,relation,other\nS-S,r,s\nS-S,s,r\nS-unique,r,\nS-O,s,r\n")
    job = Job(mentions=[tmp_path / "m.csv"], constraints=[tmp_path / "c.csv"], method="chen")
    run = Runner(job.settings, tmp_path)
    run_stages(run, job.sources())
    size = run(paper_model, False).report
    assert size == {"variables": 6, "rows": 3 * 2 + 1 + 1}


def test_a_folder_without_gold_is_refused(tmp_path):
    shutil.copy(MENTIONS, tmp_path)
    with pytest.raises(InputError, match="is no data set"):
        find_sets(Experiments(sets=[tmp_path]))


@pytest.mark.neural
def test_a_bare_corpus_gives_its_own_gold_and_kb_and_the_attention_baselines(tmp_path):
    assert main(["align", str(TEXT), "--kb", str(KB), "--out", str(tmp_path / "corpus")]) == 0
    for table in (tmp_path / "corpus").glob("*.tsv"):
        table.unlink()
    run = CachingRunner(Settings(), tmp_path)
    studies = run_study(run, Experiments(sets=[tmp_path / "corpus"], epsilon=[0.5], epochs=3))
    assert [study["name"] for study in studies] == ["corpus, maxent", "corpus, pcnn"]
    assert run.computed["train"] == 4
    assert all(studies[1]["baselines"][name]["ap"] > 0.7 for name in ("cnn-att", "pcnn-att"))
