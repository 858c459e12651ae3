import csv
import json

import pytest

from efire.cli import main
from efire.example import KB
from efire.example.make_text import TEXT
from efire.text.corpus import read_corpus

HEADER = "subject\trelation\tobject"


def triples(path):
    if path.suffix == ".tsv":
        return {tuple(row) for row in list(csv.reader(path.read_text("utf-8").splitlines(), delimiter="\t"))[1:]}
    return {(each.head.entity, each.relation, each.tail.entity) for each in read_corpus(path)}


def pairs(path):
    return {frozenset((subject, object_)) for subject, _, object_ in triples(path)}


def align(text, kb, out, *options):
    return main(["align", str(text), "--kb", str(kb), "--out", str(out), *map(str, options)])


def test_pairs_are_labelled_from_the_kb_in_opennre_format(write_lines, tmp_path):
    kb = write_lines("kb.tsv", HEADER, "m.1\tborn_in\tNew_York", "m.1\tlived_in\tNew_York")
    names = write_lines("names.csv", "id,name,type", "m.1,Ada,PER", ",Rome,")
    text = write_lines("a.txt", "New York or Rome? Ada left Rome for New York.")
    assert align(text, kb, tmp_path / "c", "--entities", names, "--test-share", 0) == 0

    # The KB does not know Rome, so its silence about Rome is no evidence.
    assert triples(tmp_path / "c/train.jsonl") == triples(kb) | {("New_York", "NA", "m.1")}
    assert len(list(read_corpus(tmp_path / "c/all.jsonl"))) == 2 + 6
    assert {
        "text": "Ada left Rome for New York.",
        "h": {"id": "m.1", "name": "Ada", "pos": [0, 3], "type": "PER"},
        "t": {"id": "New_York", "name": "New York", "pos": [18, 26], "type": None},
        "relation": "born_in",
        "document": "a.txt:1",
    } in map(json.loads, (tmp_path / "c/train.jsonl").read_text().splitlines())
    assert json.loads((tmp_path / "c/rel2id.json").read_text()) == {"NA": 0, "born_in": 1, "lived_in": 2}


def test_a_pair_that_is_worded_as_the_facts_are_is_not_taught_as_na(write_lines, tmp_path):
    kb = write_lines(
        "kb.tsv", HEADER, *(f"Land{n}\tcapital\tTown{n}" for n in range(3)), "Rome\tnear\tTown0", "Italy\tnear\tLand0"
    )
    told = (f"Town{n} is the capital of Land{n}." for n in range(3))
    text = write_lines("a.txt", *told, "Rome is the capital of Italy.", "Town1 trades with Land2.")
    assert align(text, kb, tmp_path / "c", "--test-share", 0) == 0
    taught = triples(tmp_path / "c/train.jsonl")
    assert ("Land2", "NA", "Town1") in taught and ("Italy", "NA", "Rome") not in taught


def test_an_rdf_kb_is_matched_by_the_last_part_of_its_iris(write_lines, tmp_path):
    fact = ("http://example.org/Ada_Lovelace", "http://example.org/visited", "http://example.org/Z%C3%BCrich")
    kb = write_lines("kb.nt", "<{}> <{}> <{}> .".format(*fact))
    assert align(write_lines("a.txt", "Ada Lovelace saw Zürich."), kb, tmp_path / "c", "--test-share", 0) == 0
    assert fact in triples(tmp_path / "c/train.jsonl")


def test_no_test_pair_is_trained_on_in_either_order(corpus):
    held_out = pairs(corpus / "test.jsonl")
    assert held_out.isdisjoint(pairs(corpus / "train.jsonl") | pairs(corpus / "train-kb.tsv"))
    assert triples(corpus / "test-gold.tsv") == triples(KB) - triples(corpus / "train-kb.tsv")
    assert 0.1 < len(held_out) / len(pairs(corpus / "all.jsonl")) < 0.3


def test_na_is_sampled_to_its_ratio_and_the_seed_alone_decides(tmp_path):
    written = []
    for number, seed in enumerate((0, 0, 1)):
        assert align(TEXT, KB, tmp_path / str(number), "--na-ratio", 0.5, "--seed", seed) == 0
        written.append((tmp_path / f"{number}/train.jsonl").read_bytes())
    assert written[0] == written[1] != written[2]
    labels = [each.relation for each in read_corpus(tmp_path / "0/train.jsonl")]
    assert labels.count("NA") / len(labels) == pytest.approx(1 / 3, abs=0.01)


def test_a_text_without_the_kbs_facts_says_so(write_lines, tmp_path, capsys):
    assert align(write_lines("a.txt", "Nothing here."), KB, tmp_path / "c") == 2
    assert "No sentence names both entities of a fact" in capsys.readouterr().err


def test_a_list_of_names_is_skipped_with_a_note(write_lines, tmp_path, capsys):
    text = write_lines("a.txt", "Accra is in Ghana.", "Accra, Ghana, " * 30 + "and more.")
    assert align(text, KB, tmp_path / "c", "--test-share", 0) == 0
    assert "the first in a.txt:2, were skipped" in capsys.readouterr().err
    assert len(list(read_corpus(tmp_path / "c/all.jsonl"))) == 2


@pytest.mark.parametrize("edited", [False, True])
def test_a_users_file_is_never_replaced(write_lines, tmp_path, capsys, edited):
    if edited:
        assert align(TEXT, KB, tmp_path) == 0
    mine = write_lines("train.jsonl", "mine")
    assert align(TEXT, KB, tmp_path) == 2
    assert "was not written by efire" in capsys.readouterr().err
    assert mine.read_text() == "mine\n"


def test_a_corpus_inside_the_folder_of_text_is_not_read_as_text(write_lines, tmp_path):
    kb = write_lines("kb.tsv", HEADER, "Accra\tlocated_in\tGhana")
    write_lines("a.txt", "Accra is in Ghana.")
    for _ in range(2):
        assert align(tmp_path, kb, tmp_path / "c", "--test-share", 0) == 0
        assert len(list(read_corpus(tmp_path / "c/all.jsonl"))) == 2
