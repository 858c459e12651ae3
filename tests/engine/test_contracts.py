import re
from importlib.resources import files

import pytest

import efire
from efire import example
from efire.engine.database import Database, constant
from efire.engine.runner import Runner
from efire.engine.steps import ContractError, step
from efire.engine.tables import declared_tables, types_of
from efire.pipeline import run_stages
from efire.read.sources import sources_by_role
from efire.settings import Settings


@step(writes="gold")
def write_gold(work):
    work.db.execute("CREATE TABLE gold AS SELECT 'a' AS subject, 'r' AS relation, 'b' AS object")
    work.save("gold")


def count_gold(work):
    return work.db.value("SELECT count(subject) FROM gold")


@pytest.fixture
def run(tmp_path):
    return Runner(Settings(), tmp_path)


def test_a_step_is_handed_what_it_declares_and_nothing_else(run):
    run(write_gold)
    assert run(step(reads="gold")(count_gold)).report == run(step(may_read="gold")(count_gold)).report == 1
    with pytest.raises(Exception, match="gold does not exist"):
        run(step()(count_gold))


def test_an_absent_table_is_empty_and_may_not_come_later(run):
    with pytest.raises(ContractError, match="which no step before it wrote"):
        run(step(reads="gold")(count_gold))
    assert run(step(may_read="gold")(count_gold)).report == 0
    with pytest.raises(ContractError, match="count_gold has already gone without"):
        run(write_gold)


@pytest.mark.parametrize("writes", ["", "gold labels"])
def test_a_step_writes_what_it_declares(run, writes):
    with pytest.raises(ContractError, match="differ on writing"):
        run(step(writes=writes)(write_gold.function))


def test_a_query_takes_exactly_its_parameters():
    with Database() as db:
        for parameters in ({}, {"floor": 0.1, "other": 1}):
            with pytest.raises(TypeError, match="differ on"):
                db.run("evidence/readings", **parameters)


@pytest.mark.parametrize("value", [None, True, -3, 1e-300, float("inf"), "it's $a\0\\ --", ["a", None], []])
def test_a_parameter_stays_a_value(value):
    with Database() as db:
        assert db.value(f"SELECT {constant(value)}") == value


@pytest.mark.parametrize("method", ["efire", "efire-plus"])
def test_tables_have_their_declared_columns(tmp_path, method):
    run = Runner(Settings(method=method), tmp_path)
    run_stages(run, sources_by_role({"mentions": example.MENTIONS, "kb": example.KB, "gold": example.GOLD}))
    with Database() as db:
        for name in (name for name in run.tables if "." not in name and run.paths(name)):
            db.view("stored", run.paths(name))
            table, stored = declared_tables()[name], set(db.columns("stored"))
            assert set(types_of(table.columns)) <= stored, name
            assert stored <= {*types_of(table.columns), *types_of(table.sparse)} or name in (
                "facts",
                "doubtful",
                "rejected",
            ), name


def test_no_query_stubs_a_table_or_reads_a_variable():
    for stage in (each for each in files("efire.sql").iterdir() if each.is_dir()):
        for query in (each for each in stage.iterdir() if each.name.endswith(".sql")):
            assert not re.search(r"WHERE false|getvariable|SET VARIABLE", query.read_text("utf-8")), query


def test_a_model_opens_whatever_terms_have_come_or_gone(tmp_path):
    (tmp_path / "model.json").write_text(
        '{"judged_by": "labels", "judgements": 9, "intercept": -1, "weights": {"repeats": 1, "bygone": 2}}'
    )
    result = efire.resolve(example.MENTIONS, model=tmp_path / "model.json")
    assert result.facts.probability.between(0, 1).all()
    assert any("bygone" in note and "Learn it again" in note for note in result.summary["notes"])
