"""The workbench's server, as its page uses it."""

import json
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pandas as pd
import pytest

import efire
from efire import example
from efire.cli import main
from efire.job import Job, run_directly
from efire.runs.verdicts import verdict_file
from efire.workbench.index import Index
from efire.workbench.review import _side, interval
from efire.workbench.sheets import CONSTRAINTS, LABELS, MERGES
from tests.cases import triples_of
from tests.workbench.serving import serving, small_run

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
ONE_PLACE = {"kind": "S-unique", "relation": "in", "other": ""}


def cells(*triple):
    return dict(zip(LABELS.keys, triple, strict=True))


def triples(rows):
    return [LABELS.key(row) for row in rows]


def judge(client, role, cells, verdict):
    return client.post("/api/verdicts", json={"role": role, "cells": cells, "verdict": verdict})


def settled(client):
    deadline = time.monotonic() + 120
    while (state := client.ask("state"))["progress"] and time.monotonic() < deadline:
        time.sleep(0.1)
    return state


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    with serving(small_run(folder).out, folder) as client:
        yield client


@pytest.mark.parametrize(
    ("search", "kept", "rejected"),
    [
        ({}, 5, 2),
        ({"q": "sao PAUL"}, 1, 1),
        ({"q": "ENG_010"}, 1, 0),
        ({"q": "sao", "match": "name"}, 0, 0),
        ({"q": "sao paulo", "match": "name"}, 1, 1),
        ({"q": "sao paulo", "match": "exact"}, 0, 0),
        ({"q": "Peru", "match": "exact"}, 1, 1),
        ({"q": "'; DROP TABLE entries; -- $n \0 %"}, 0, 0),
        ({"relation": "born"}, 3, 0),
        ({"source": "b"}, 3, 1),
        ({"document": "d2"}, 0, 1),
        ({"reason": "conflict", "q": "lima"}, 0, 1),
    ],
)
def test_search(small, search, kept, rejected):
    found = small.ask("facts", **search)
    assert found["counts"] == {"kept": kept, "doubtful": 0, "rejected": rejected}
    assert len(found["rows"]) == (kept or rejected)


def test_sorting(small):
    subjects = [row["subject"] for row in small.ask("facts", sort="subject", descending=True)["rows"]]
    assert subjects == ["São Paulo", "Lima", "ENG_011", "ENG_010", "Ann"]


def test_an_entity_has_its_neighbours_sentences_and_conflicts(small):
    entity = small.ask("entity", name="brazil")
    assert entity["name"] == "Brazil"
    assert triples(entity["neighbours"]["rows"]) == [("São Paulo", "in", "Brazil")]
    assert entity["facts"]["rows"][0]["best_mentions"][0]["sentence"] == "SAO PAULO is in Brazil."
    assert triples(entity["conflicts"]["rows"]) == [("São Paulo", "in", "Peru")]
    assert small.get("/api/entity?name=Atlantis").status_code == 404


def test_a_preview_tells_what_is_freed_from_what_still_loses(small):
    lifted = small.ask("constraint", **ONE_PLACE)
    rejected = small.ask("facts", verdict="rejected")["rows"]
    assert triples(lifted["freed"]) == [("São Paulo", "in", "Peru")]
    (loser,) = (row for row in rejected if row["subject"] == "Lima")
    blamed = small.ask("constraint", kind=loser["constraint"], relation=loser["constraint_relation"], other="in")
    assert triples(blamed["held"]) == [("Lima", "in", "Ann")]
    assert {blamed["held"][0]["further"][0], loser["constraint"]} == {"S-unique", "S-O"}
    declared = small.ask("constraint", kind="S-O", relation="in", other="born")
    assert sorted(triples(declared["breaking"]["rows"])) == [("Ann", "born", "Lima"), ("Lima", "in", "Peru")]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.com"}, 400),
        ({"Host": "127.0.0.1.example.com:80"}, 400),
        ({"Origin": "http://example.com"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"X-Efire-Token": ""}, 401),
    ],
)
def test_strangers_are_refused(small, headers, status):
    verdict = {"role": "labels", "cells": cells("a", "r", "b"), "verdict": "yes"}
    assert small.post("/api/verdicts", json=verdict, headers=headers).status_code == status
    assert small.get("/api/facts", headers=headers).status_code == status
    assert small.ask("verdicts")["labels"]["rows"] == []


def test_bad_requests_are_told_why(small):
    assert "sort" in small.get("/api/facts?sort=1;2").json()["error"]
    assert small.get(f"/api/facts?rule={10**50}").status_code == 400
    assert small.post("/api/verdicts", content="{").status_code == 400
    assert small.post("/api/verdicts", content="x" * 200_000).status_code == 413
    assert judge(small, "labels", cells("a", "r", "b"), "perhaps").status_code == 400
    assert judge(small, "labels", {"subject": "a"}, "yes").status_code == 400


def test_every_other_question_is_drawn_by_lot_and_only_those_count(small):
    asked = []
    while question := (answer := small.ask("review"))["question"]:
        asked.append(LABELS.key(question))
        judge(
            small,
            "labels",
            cells(*asked[-1]),
            "no" if question["phrase"] == "conflict" or "2010" in asked[-1] else "yes",
        )
    assert len(asked) == len(set(asked)) == 7
    assert answer["estimate"] == {"right": 4, "judged": 5, "facts": 5, "low": 0.8, "high": 0.8}
    assert small.ask("state")["pending"]
    assert [judge(small, "labels", cells(*each), None).json()["before"] for each in asked].count("no") == 3
    assert not small.ask("state")["pending"]


def test_the_interval_is_wilsons():
    assert interval(8, 10, 10**9) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_verdicts_given_at_once_are_all_kept(tmp_path):
    with ThreadPoolExecutor(4) as tabs:
        list(tabs.map(lambda n: LABELS.put(tmp_path, cells(f"=a{n}", "r", 'b,"\n'), "yes"), range(12)))
    assert LABELS.marks(tmp_path) == {(f"=a{n}", "r", 'b,"\n'): "yes" for n in range(12)}
    assert "\n=" not in verdict_file(tmp_path, "labels").read_text()


def test_a_file_that_was_edited_loses_nothing(tmp_path):
    (path := verdict_file(tmp_path, "labels")).parent.mkdir()
    path.write_text("subject,relation,object,correct,comment\na,r,b,TRUE,mine\n")
    assert LABELS.put(tmp_path, cells("a", "r", "b"), "no") == "yes"
    assert LABELS.read(tmp_path) == [cells("a", "r", "b") | {"correct": "no", "comment": "mine"}]
    path.write_text(text := "subject;relation;object;correct\na;r;b;yes\n")
    with pytest.raises(efire.InputError, match="with commas"):
        LABELS.put(tmp_path, cells("c", "r", "d"), "no")
    assert path.read_text() == text


@pytest.mark.slow
def test_a_later_run_reads_the_verdicts_unasked_and_the_workbench_follows_it(tmp_path, serve):
    job = small_run(tmp_path, keep=1, method="efire-plus")
    client, first = serve(job.out), (job.out / "latest").resolve()
    judge(client, "labels", cells("ENG_010", "born", "=1+1"), "no")
    judge(client, "labels", cells("Lima", "in", "Peru"), "")
    judge(client, "constraints", ONE_PLACE, "allow")
    judge(client, "merges", {"kind": "entity", "name": "ENG_011", "other": "Ann"}, "yes")
    run_directly(job)
    assert not first.exists()
    assert client.ask("decision", **cells("São Paulo", "in", "Peru"))["row"]["phrase"] == "conflict"

    result = efire.Result(job.out)
    assert ("São Paulo", "in", "Peru") not in triples_of(result.rejected)
    assert ("ENG_010", "born", "=1+1") in triples_of(result.rejected)
    assert len(result.names) == 1
    state = settled(client)
    assert (state["edition"], state["pending"], state["error"]) == (2, False, None)
    assert client.ask("facts", reason="vetoed")["counts"]["rejected"] == 1

    for sheet in (LABELS, MERGES, CONSTRAINTS):
        for row in sheet.read(job.out):
            sheet.put(job.out, row, None)
    run_directly(job)
    assert ("São Paulo", "in", "Peru") in triples_of(efire.Result(job.out).rejected)


@pytest.mark.slow
def test_a_verdict_against_the_users_own_labels_is_refused_and_a_failed_run_says_why(tmp_path, serve):
    (tmp_path / "mine.csv").write_text("subject,relation,object,correct\nLima,in,Peru,yes\n")
    client = serve(small_run(tmp_path, labels=[tmp_path / "mine.csv"]).out)
    assert "mine.csv, row 2, marks it right" in judge(client, "labels", cells("Lima", "in", "Peru"), "no").text
    (tmp_path / "mentions.csv").unlink()
    client.post("/api/run", json={})
    assert "mentions.csv, which is gone" in settled(client)["error"]


@pytest.mark.slow
def test_a_released_run_opens_explains_as_the_terminal_does_and_runs_again(tmp_path, serve):
    result = efire.Result(shutil.copytree(RELEASED, tmp_path / "old"))
    client = serve(result.folder)
    assert client.ask("facts")["counts"] == {"kept": 125, "doubtful": 0, "rejected": 176}
    for row in client.ask("facts", verdict="rejected")["rows"][:3]:
        packed = json.loads(client.ask("decision", **cells(*LABELS.key(row)))["decisions"])
        (decision,) = result.explain(*LABELS.key(row)).decisions
        assert packed["rivals"]["object"] == [rival["object"] for rival in decision.rivals]
        assert {rule["words"] for rule in packed["cited"].values()} == {rule["words"] for rule in decision.constraints}
    wrong = LABELS.key(client.ask("facts")["rows"][0])
    judge(client, "labels", cells(*wrong), "no")
    client.post("/api/run", json={})
    assert settled(client)["error"] is None
    assert wrong in triples(client.ask("changes")["changes"]["rows"])
    assert (result.folder / "facts.csv").read_bytes() == (RELEASED / "facts.csv").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(("method", "relation", "facts"), [("max", "r", 1), ("chen", "r", 1), ("efire-plus", "NA", 0)])
def test_any_method_opens_and_so_does_an_empty_run(serve, method, relation, facts):
    result = efire.resolve(pd.DataFrame([cells("a", relation, "b")]), method=method)
    client = serve(result.folder)
    assert client.ask("review")["waiting"]["facts"] == len(rows := client.ask("facts")["rows"]) == facts
    assert [client.ask("decision", **cells(*each))["row"] for each in triples(rows)] == rows
    assert client.ask("constraints")["total"] == 0


@pytest.mark.slow
def test_an_audit_is_reviewed_and_made_again(tmp_path, serve):
    wrong = ("France", "capital", "Berlin")
    kb = pd.read_csv(example.KB, sep="\t")
    pd.concat([kb, pd.DataFrame([cells(*wrong), cells("France", "capital", "Paris")])]).to_csv(
        tmp_path / "kb.csv", index=False
    )
    (tmp_path / "rules.csv").write_text("kind,relation\nS-unique,capital\n")
    options = ["--constraints", str(tmp_path / "rules.csv"), "--out", str(tmp_path / "audit")]
    assert main(["audit", str(tmp_path / "kb.csv"), *options]) == 0
    client = serve(tmp_path / "audit")
    suspect = client.ask("facts")["rows"][0]
    assert LABELS.key(client.ask("review")["question"]) == LABELS.key(suspect)
    assert client.ask("entity", name=suspect["subject"])["neighbours"]["total"] > 0
    judge(client, "labels", cells(*LABELS.key(suspect)), "yes")
    client.post("/api/run", json={})
    assert settled(client)["error"] is None
    assert LABELS.key(suspect) in triples(
        row for row in client.ask("changes")["changes"]["rows"] if row["change"] == "cleared"
    )


@pytest.mark.slow
def test_the_command_prints_its_address_and_a_verdict_survives_a_kill(tmp_path, monkeypatch):
    out = small_run(tmp_path).out
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    for stop, status, before in ((signal.SIGKILL, -9, None), (signal.SIGINT, 0, "no")):
        command = [sys.executable, "-m", "efire", "open", str(out), "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                address, token = process.stdout.readline().split()[-1].split("?token=")
                with httpx.Client(
                    base_url=address, headers={"X-Efire-Token": token}, trust_env=False, timeout=60
                ) as client:
                    assert judge(client, "labels", cells("Lima", "in", "Peru"), "no").json() == {"before": before}
            finally:
                process.send_signal(stop)
        assert (process.returncode, address.startswith("http://127.0.0.1:")) == (status, True)
    assert not list(tmp_path.glob(".efire-scratch-*"))


def test_merged_names_keep_their_verdicts_their_own_evidence_and_their_place_in_a_search(tmp_path):
    rows = [("Acme, Incorporated", "in", "Łódź"), ("Acme", "sells", "anvils"), ("Acme Inc.", "buys", "steel")]
    pd.DataFrame(rows, columns=LABELS.keys).to_csv(tmp_path / "mentions.csv", index=False)
    out = tmp_path / "out"
    for name in ("Acme", "Acme, Incorporated"):
        MERGES.put(out, {"kind": "entity", "name": name, "other": "Acme Inc."}, "yes")
    LABELS.put(out, cells(*rows[0]), "no")
    run_directly(Job(mentions=[tmp_path / "mentions.csv"], out=out))
    [kept] = set(pd.read_csv(out / "facts.csv").subject)
    with serving(out, tmp_path) as client:
        for words in ("lodz", "incorporated lodz"):
            assert triples(client.ask("facts", q=words)["rows"]) == [(kept, "in", "Łódź")]
        [label] = client.ask("verdicts")["labels"]["rows"]
        assert label["now"] == cells(kept, "in", "Łódź")
        assert judge(client, "labels", label["now"], "yes").json() == {"before": "no"}
        assert LABELS.marks(out) == {(kept, "in", "Łódź"): "yes"}

    index = Index(out.resolve(), tmp_path)
    with index.asking() as db:
        for name, relation, _ in rows:
            side = _side(index, db, {"kind": "entity", "other": kept, "merged": True}, name)
            assert [row["relation"] for row in side] == [relation]
