import signal
from pathlib import Path

import duckdb
import pytest
from pydantic import BaseModel

from efire.engine.interrupts import interruptible
from efire.errors import InputError
from efire.job import Evaluation, Job
from efire.settings import validated
from efire.settings.groups import grouped


def test_paths_are_read_as_a_shell_would():
    job = validated(Job, {"mentions": ["~/a.csv"], "out": "~/graph", "gold": None})
    assert (job.mentions, job.out) == ([Path.home() / "a.csv"], Path.home() / "graph")
    assert Evaluation(out="~", gold="gold.tsv").out == Path.home()


@pytest.mark.parametrize("blank", [{"out": ""}, {"out": " "}, {"cache": ""}, {"kb": ["kb.tsv", ""]}])
def test_an_empty_path_is_not_taken_for_the_current_folder(blank):
    with pytest.raises(InputError, match=f"{next(iter(blank))} = .*it is empty"):
        validated(Job, {"mentions": ["a.csv"], **blank})


def test_the_form_has_every_option_under_its_own_name_in_groups_common_ones_first():
    fields = Job.model_json_schema()["properties"]
    assert set(fields) == set(Job.model_fields)
    titles = [field["title"] for field in sorted(fields.values(), key=lambda field: field["position"])]
    assert titles[:7] == ["mentions", "kb", "constraints", "gold", "method", "out", "trial"]
    groups = [title.partition(":")[0] for title in titles[7:]]
    assert groups == sorted(groups, key=groups.index)
    assert fields["keep"]["title"] == "Publishing: keep" and fields["keep"]["minimum"] == 1


def test_a_new_model_of_options_is_a_new_group():
    class SpellCheckOptions(BaseModel):
        language: str = "en"

    class Wider(Job, SpellCheckOptions):
        pass

    assert grouped(Wider)["language"] == "Spell check"


def test_a_signal_that_lands_in_a_query_is_not_taken_for_a_fault():
    earlier = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with duckdb.connect(config={"threads": 1}) as db, pytest.raises(KeyboardInterrupt), interruptible():
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            db.execute("SELECT sum(hash(range)) FROM range(1_000_000_000)").fetchall()
    finally:
        signal.signal(signal.SIGVTALRM, earlier)
