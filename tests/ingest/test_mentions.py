import json
import math
import random

import pandas as pd
import pytest

from efire import InputError, Settings
from efire.settings import validated

HEADER = "mention_id,subject,object,relation,score\n"


def one_mention(*scores):
    return HEADER + "".join(f"m,a,b,{relation},{score}\n" for relation, score in zip("qr", scores, strict=False))


@pytest.mark.parametrize(
    ("given", "option", "kind", "mentions", "expected"),
    [
        ((0.2, 0.5), "auto", "probability", 1, [0.2, 0.5]),
        (('"0,2"', "50%"), "auto", "probability", 1, [0.2, 0.5]),
        ((20, 80), "auto", "percent", 1, [0.2, 0.8]),
        ((math.log(0.2), math.log(0.8)), "auto", "log-probability", 1, [0.2, 0.8]),
        ((20, 50), "percent", "percent", 1, [0.2, 0.5]),
        ((0.9, 0.8), "independent", "independent", 2, [0.9, 0.8]),
        ((1000, 1000 + math.log(4)), "logits", "logits", 1, [0.2, 0.8]),
        ((0, math.log(4)), "independent-logits", "independent-logits", 2, [0.5, 0.8]),
        ((7, "high"), "ignore", "none", 2, [0.75, 0.75]),
    ],
)
def test_kinds_of_score(ingested, save, given, option, kind, mentions, expected):
    read = ingested(save("m.csv", one_mention(*given)), scores=option)
    assert [row[-1] for row in read.scores()] == expected
    assert (read.info["input_files"][0]["scores"], read.info["mentions"]) == (kind, mentions)
    assert kind in ("probability", "none") or f"scores read as {kind}" in read.notes


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,a,b,r,-0.2", "row 2: the score -0.2 is negative.*--scores logits"),
        ("1,a,b,r,0.5\n2,a,b,r,85", "row 3: the score 85 is above 1.*--scores percent"),
        ("1,a,b,r,NaN\n2,a,b,r,high", '(?s)row 2: the score "NaN" is not a number.*row 3: the score "high"'),
        ("1,a,b,q,0.9\n1,a,b,r,0.8", "row 2: the scores of mention_id 1 sum to 1.7.*--scores independent"),
        ("1,a,b,q,0.1\n1,a,c,r,0.2", r"mention_id 1 has two pairs, \(a, b\) in row 2 and \(a, c\) in row 3"),
        ("1,a,b,r,0.1\n1,a,b,r,0.2", "row 2: mention_id 1 scores r twice"),
        ("1,a,b,,0.1", r"row 2: the relation of \(a, , b\) is empty"),
        (f"1,a,{'b' * 10_001},r,0.1", "row 2: a name is past the limit of 10,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_row_is_named_with_its_value_and_remedy(ingested, save, rows, message):
    with pytest.raises(InputError, match=message):
        ingested(save("m.csv", HEADER + rows))


def test_entropy_counts_the_rest_as_na_and_ties_go_by_name(ingested, save):
    rows = "1,a,b,r,0.25\n1,a,b,q,0.25\n1,a,b,q,0.25\n1,a,b,no_relation,0.1\n1,a,b,Other,0.2\n2,a,b,NIL,1\n"
    read = ingested(save("m.csv", HEADER + rows))
    assert read.scores("relation, score") == [("NA", 0.3), ("NA", 1), ("q", 0.25), ("r", 0.25)]
    measured = read.query("SELECT relation, na, entropy FROM mentions ORDER BY ALL")
    assert measured == [("q", 0.5, pytest.approx(1.5 * math.log(2))), (None, 1, 0)]


def test_a_wide_table_is_the_long_one(ingested, save):
    wide = ingested(save("w.csv", "id;head;tail;label;NA;q;r;sentence\n7;a;b;r;0,3;0,2;0,5;Text.\n8;a;c;q;0;1;;\n"))
    assert wide.scores() == [
        ("a", "NA", "b", 0.3),
        ("a", "NA", "c", 0),
        ("a", "q", "b", 0.2),
        ("a", "q", "c", 1),
        ("a", "r", "b", 0.5),
    ]
    assert wide.info["mentions"] == 2
    assert "wide table, with 3 columns as relations, and not id, label" in wide.notes


def test_a_wide_table_of_sigmoids_has_a_mention_for_each(ingested, save):
    assert ingested(save("w.csv", "head,tail,born,died\na,b,0.9,0.8\n"), scores="independent").info["mentions"] == 2


def test_a_wide_frame_needs_no_na(ingested):
    frame = pd.DataFrame({"head": "a", "tail": "b", "born": [0.5], "died": [None], "lived": 0.25, "page": 12})
    assert ingested(frame.astype({"died": "float32"})).scores() == [("a", "born", "b", 0.5), ("a", "lived", "b", 0.25)]


def test_columns_are_mapped_by_name_or_by_number_and_the_rest_is_kept(ingested, save):
    named = ingested(
        save("m.csv", "who,how,whom,page\na,r,b,3\n"), column={"subject": "who", "relation": "How", "object": "whom"}
    )
    assert named.scores("subject, relation, object") == [("a", "r", "b")]
    assert json.loads(named.scores("extra")[0][0]) == {"page": "3"}
    bare = save("m.txt", "0.5\tb\ta\t2\n0.25\t3\t4\tr\n")
    assert ingested(bare, column="subject=3,relation=4,object=2,score=1").scores() == [
        ("4", "r", "3", 0.25),
        ("a", "2", "b", 0.5),
    ]
    with pytest.raises(InputError, match="--column subject=1"):
        ingested(bare)
    with pytest.raises(InputError, match="no column 'sure'"):
        ingested(save("n.csv", "s,r,o\na,r,b\n"), column="score=sure")
    with pytest.raises(InputError, match="FIELD=COLUMN"):
        validated(Settings, {"column": ["who=subject"]})


def test_input_with_nothing_in_it(ingested, save):
    assert "has no mention" in ingested([save("m.csv", HEADER), save("m.json", "[]")]).notes
    assert "but NA" in ingested(save("n.csv", HEADER + "1,a,b,None,1\n")).notes
    with pytest.raises(InputError, match="No mentions were given"):
        ingested([])


def test_a_frame_that_lost_its_na_is_told_why(ingested, save):
    with pytest.raises(InputError, match="keep_default_na=False"):
        ingested(pd.read_csv(save("m.csv", HEADER + "1,a,b,NA,0.5\n1,a,b,r,0.5\n")))


def test_skipping_is_no_cure_for_a_misread_file(ingested, save):
    with pytest.raises(InputError, match="Most rows are bad"):
        ingested(save("m.csv", HEADER + ",a,b,r,85\n" * 200 + ",a,b,r,0.5\n"), skip_bad_rows=True)


def test_a_large_file_is_tallied_in_slices_that_lose_nothing(ingested, monkeypatch):
    monkeypatch.setattr("efire.ingest.scores.ROW_GROUPS_A_SLICE", 1)
    frame = pd.DataFrame({"mention_id": pd.RangeIndex(280_000) // 7, "subject": "a", "object": "b", "score": 0.1})
    read = ingested(frame.assign(relation=list("klmnopq") * 40_000))
    assert read.query("SELECT rows, count(*) FROM mentions GROUP BY rows") == [(7, 40_000)]


def test_ids_that_differ_only_as_text_are_two_mentions(ingested, save):
    assert ingested(save("m.csv", HEADER + "7,a,b,r,0.9\n007,a,c,r,0.9\n7.0,a,d,r,0.9\n")).info["mentions"] == 3


def test_row_order_threads_and_format_change_nothing(ingested, tmp_path):
    draw = random.Random(0)
    rows = [
        (
            mention,
            f"e{mention % 7}",
            f"e{mention % 5}",
            f"r{relation}",
            draw.choice([0.1, 0.2, 0.25]),
            f"s{mention % 70}",
        )
        for mention in range(300)
        for relation in draw.sample(range(70), 4)
    ]
    frame = pd.DataFrame(rows, columns=[*HEADER.strip().split(","), "sentence"])
    frame.sample(frac=1, random_state=0).to_csv(tmp_path / "m.csv", index=False)
    counted = """SELECT subject, object, s.relation, s.score, na, entropy
        FROM scores s JOIN mentions USING (mention, subject, object) ANTI JOIN repeats USING (mention) ORDER BY ALL"""
    assert ingested(frame, threads=1).query(counted) == ingested(tmp_path / "m.csv", threads=4).query(counted)
