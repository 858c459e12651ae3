import json

import pandas as pd
import pytest

from efire import InputError
from efire.read import json_files

ADA, LONDON = {"name": "Ada", "id": "Q7259", "pos": [0, 3]}, {"name": "London", "id": "Q84", "pos": [9, 15]}
REBEL = {"head": "Ada", "type": "born in", "tail": "London"}
GLIREL = {"head_text": ["Ada", "King"], "tail_text": ["London"], "label": "born in", "score": 0.99}
DOCUMENT = {
    "title": "Ada",
    "vertexSet": [[{"name": "Ada", "type": "PER"}, {"name": "Ada King", "type": "PER"}], [{"name": "London"}]],
    "labels": [{"h": 0, "t": 1, "r": "P19"}],
}
BORN = ("Ada", "born in", "London", 0.75)
RECORDS = {
    "OpenNRE": ([{"token": ["Ada"], "h": ADA, "t": LONDON, "relation": "P19"}], [("Q7259", "P19", "Q84", 0.75)]),
    "OpenNRE literals": (
        repr({"text": "", "h": {"name": "Ada"}, "t": {"name": "London"}, "relation": "born in"}),
        [BORN],
    ),
    "OpenNRE bags": (
        json.dumps([{"entpair": ["a", "b"], "relation": name, "score": 0.8} for name in "qr"]),
        [("a", "q", "b", 0.8), ("a", "r", "b", 0.8)],
    ),
    "GLiREL": (
        [GLIREL, GLIREL | {"head_text": ["London"], "tail_text": ["Ada", "King"]}],
        [("Ada King", "born in", "London", 0.99), ("London", "born in", "Ada King", 0.99)],
    ),
    "GLiREL by text": (json.dumps([[GLIREL], []]), [("Ada King", "born in", "London", 0.99)]),
    "ReLiK": (
        [{"triplets": []}, {"triplets": [[[0, 3, "Ada Lovelace", "Ada"], "r", [9, 15, "--NME--", "London"], 0.5]]}],
        [("Ada Lovelace", "r", "London", 0.5)],
    ),
    "REBEL": ([{"text": "Ada was born in London.", "triplets": [REBEL]}], [BORN]),
    "LangChain": (
        [
            {
                "relationships": [
                    {"source": {"id": "Ada", "type": "P"}, "target": {"id": "London"}, "type": "born in"}
                ],
                "source": {"page_content": "Ada was born in London.", "metadata": {}},
            }
        ],
        [BORN],
    ),
    "Text2KGBench": ([{"id": 1, "triples": [["Ada", "born", 1815]]}], [("Ada", "born", "1815", 0.75)]),
    "CoreNLP": (
        json.dumps({"sentences": [{"kbp": [{"subject": "Ada", "relation": "born in", "object": "London"}]}]}, indent=2),
        [BORN],
    ),
    "GLiNER2": (
        [
            {"relation_extraction": {"born in": [["Ada", "London"]], "died in": []}},
            {
                "relation_extraction": {
                    "r": [{"head": {"text": "a", "confidence": 0.9}, "tail": {"text": "b", "confidence": 0.6}}]
                }
            },
        ],
        [BORN, ("a", "r", "b", 0.6)],
    ),
    "GLiNER": (
        [
            [
                {
                    "head": {"text": "a", "type": "person", "entity_idx": 0},
                    "tail": {"text": "b"},
                    "relation": "r",
                    "score": 0.9,
                }
            ]
        ]
        * 2,
        [("a", "r", "b", 0.9)] * 2,
    ),
    "ReLiK with types": (
        [{"triplets": [[[0, 3, "person", name], "r", [9, 15, "location", "Lyon"], 0.5]]} for name in ("Ada", "Ben")],
        [("Ada", "r", "Lyon", 0.5), ("Ben", "r", "Lyon", 0.5)],
    ),
    "local ids": (
        [
            {
                "nodes": [{"id": "1", "name": "Ada"}, {"id": "2", "name": "London"}],
                "relationships": [{"source": "1", "target": "2", "type": "born in"}],
            },
            {
                "nodes": [{"id": 1, "label": "a"}, {"id": 2, "label": "b"}],
                "edges": [{"from": 1, "to": 2, "label": "r"}],
            },
            {
                "relationships": [
                    {"source": {"id": "e1", "name": "c"}, "target": {"id": "e2", "name": "d"}, "type": "r"}
                ]
            },
        ],
        [BORN, ("a", "r", "b", 0.75), ("c", "r", "d", 0.75)],
    ),
    "a label beside a name is a type": (
        [
            {
                "nodes": [{"id": "Ada", "label": "Person"}, {"id": "London", "label": "City"}],
                "edges": [{"source": "Ada", "target": "London", "label": "born in"}],
            }
        ],
        [BORN],
    ),
    "names of relations beside the triples": (
        [
            {"entities": ["Ada", "London"], "relations": ["born in"], "triples": [["Ada", "born in", "London"]]},
            {"relations": [], "triples": [["a", "r", "b"]]},
            {"entities": ["c"], "edges": ["r"], "relations": [["c", "r", 1]]},
        ],
        [BORN, ("a", "r", "b", 0.75), ("c", "r", "1", 0.75)],
    ),
    "a letter with triples": ([{"from": "Bo", "to": "Cy", "subject": "Hi", "triples": [REBEL]}], [BORN]),
    "a triple with links": (json.dumps(REBEL | {"links": []}) + "\n\n" + json.dumps(REBEL | {"links": []}), [BORN] * 2),
    "a wrapper, and a key of its own": ([{"id": 1, "output": {"triples": [REBEL]}}, {"found": [REBEL]}], [BORN] * 2),
    "DocRED": ([DOCUMENT], [("Ada King", "P19", "London", 0.75)]),
}


@pytest.mark.parametrize("tool", RECORDS)
def test_native_records(ingested, save, tool):
    content, expected = RECORDS[tool]
    assert ingested(save("out.txt" if "literals" in tool else "out.json", content)).scores() == expected


def test_records_in_a_data_frame(triples):
    assert triples(pd.DataFrame([GLIREL])) == [("Ada King", "born in", "London")]
    assert triples(pd.DataFrame([{"h": ADA, "t": LONDON, "relation": "r"}])) == [("Q7259", "r", "Q84")]


def test_indices_and_objects_are_never_taken_for_names(triples, save):
    assert triples(save("a.jsonl", [{"head": ADA, "tail": LONDON, "label": "r"}])) == [("Q7259", "r", "Q84")]
    assert triples(save("b.jsonl", [{"triples": [["a", "r", ["b", "c"]], "none found"]}])) == []
    indexed = {
        "entities": [{"name": "Ada"}, {"start": 3, "end": 5}],
        "relations": [{"head": 0, "tail": 1, "type": "r"}],
    }
    assert triples(save("c.jsonl", [indexed | {"tokens": list("abcde")}])) == [("Ada", "r", "d e")]


def test_ids_are_identity_and_names_are_shown(ingested, save):
    records = [{"h": ADA | {"name": name}, "t": LONDON, "relation": "r"} for name in ("Lovelace", "Ada", "Lovelace")]
    entities = ingested(save("m.jsonl", records)).query("SELECT name, label FROM entities")
    assert entities == [("Q7259", "Lovelace"), ("Q84", "London")]


def test_docred_results_point_into_the_documents(ingested, save):
    results = save("atlop.json", json.dumps([{"title": "Ada", "h_idx": 1, "t_idx": 0, "r": "P1"}]))
    documents = save("test.json", json.dumps([DOCUMENT]))
    read = ingested(results, documents).scores("subject, object, source, document, object_type")
    assert read == [("London", "Ada King", "atlop", "Ada", "PER")]
    with pytest.raises(InputError, match="--documents"):
        ingested(results)
    with pytest.raises(InputError, match="row 1: there is no entity 2"):
        ingested(save("bad.json", [{"title": "Ada", "h_idx": 2, "t_idx": 0, "r": "P1"}]), documents)


def test_a_language_model_s_gaps_and_repeats_are_counted_and_stop_nothing(ingested, save):
    found = [["a", "r", "b"], ["a", "r", "b"], ["a", "r"], ["a", "r", " "], ["a", "r", "Paris", "France"]]
    responses = save("m.jsonl", [{"id": "d1", "triples": found}, {"id": "d2", "triples": []}])
    read = ingested(responses, documents=save("texts.csv", "id,text\nd1,A and B.\n"))
    assert read.info["input_rows"] == {"rows": 6, "used": 1, "repeated": 1, "skipped": 4}
    assert set(read.scores("document, sentence")) == {("d1", "A and B.")}


@pytest.mark.parametrize("first", [{"id": 1, "error": "timeout"}, {"output": None}, {"facts": []}, {"entities": {}}])
def test_a_file_may_begin_with_a_record_that_says_nothing(triples, save, first):
    for record in ({"output": {"triples": [REBEL]}}, {"relation_extraction": {"born in": [["Ada", "London"]]}}):
        assert triples(save("m.jsonl", [first, record])) == [BORN[:3]]


def test_a_lone_triple_among_lists_is_read_and_a_cut_answer_is_named(ingested, save):
    lines = [{"triples": [REBEL]}, REBEL | {"head": "Bo"}, {"triples": REBEL | {"head": "Cy"}}, {"triples": '[{"head'}]
    read = ingested(save("m.jsonl", lines))
    assert read.scores("subject") == [("Ada",), ("Bo",), ("Cy",)]
    assert "not valid JSON" in read.query("SELECT reason FROM skipped")[0][0]


def test_two_wrappers_of_triples_need_a_choice(ingested, save):
    record = {"counts": {"triples": 1}, "pred": {"triples": [REBEL]}}
    assert ingested(save("one.jsonl", [record])).scores() == [BORN]
    path = save("two.jsonl", [{"gold": {"triples": [["a", "r", "b"]]}} | record])
    with pytest.raises(InputError, match="'gold' and 'pred' each hold triples"):
        ingested(path)
    assert ingested(path, column=("triples=pred",)).scores() == [BORN]


@pytest.mark.parametrize(
    "entities",
    [{"Ada": "person", "London": "city"}, {"person": ["Ada"], "city": ["London"]}, {"Ada": {"label": "person"}}],
)
def test_the_keys_of_entities_may_be_names_or_types(ingested, save, entities):
    read = ingested(save("m.jsonl", [{"entities": entities, "triples": [REBEL, ["Ada", "is", "person"]]}]))
    assert read.scores("subject, subject_type, object") == [("Ada", "person", "London"), ("Ada", "person", "person")]


def test_an_id_past_the_last_node_is_no_entity(triples, save):
    nodes = [{"id": "n8", "name": "Ada"}, {"id": "n9", "name": 0}]
    record = {"nodes": nodes, "edges": [{"source": "n8", "target": end, "type": "r"} for end in ("n9", "n10")]}
    assert triples(save("m.jsonl", [record])) == [("Ada", "r", "0")]


def test_one_broken_record_of_relik_s_spoils_no_other(triples, save):
    sound = {"triplets": [[[0, 3, "PER", "Ada"], "born in", [9, 15, "LOC", "London"], 0.5]]}
    assert triples(save("m.jsonl", [sound, {"triplets": [{}]}]), skip_bad_rows=True) == [BORN[:3]]


def test_nan_is_a_gap_and_no_name(triples, save):
    found = [REBEL | {"tail": "NaN"}, REBEL | {"tail": float("nan")}]
    for lines in (found, [{"triples": found}]):
        assert triples(save("m.jsonl", lines), skip_bad_rows=True) == [("Ada", "born in", "NaN")]


def test_an_endless_line_of_json_is_refused_unread(triples, save, monkeypatch):
    monkeypatch.setattr(json_files, "MAX_JSON_BYTES", 1000)
    with pytest.raises(InputError, match="past the limit of 1,000 bytes"):
        triples(save("m.json", json.dumps([REBEL] * 100)))


def test_a_malformed_record_is_named(ingested, save):
    with pytest.raises(InputError, match=r"m.jsonl, row 2: the relation of .* is empty"):
        ingested(save("m.jsonl", [GLIREL, {"head_text": "a", "tail_text": "b"}]))


def test_a_python_literal_is_never_run(triples, save, tmp_path):
    with pytest.raises(InputError, match="row 1: it is not valid JSON"):
        triples(save("m.jsonl", f"{{'h': open({str(tmp_path / 'ran')!r}, 'w')}}\n"))
    assert not (tmp_path / "ran").exists()
