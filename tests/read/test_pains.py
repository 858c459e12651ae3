"""What goes wrong with input for the users of other tools."""

import bz2
import csv

import pandas as pd

HEADER = "subject,relation,object,source,document,sentence\n"


def test_direction_is_never_lost(ingested, save):
    read = ingested(save("m.csv", "object,relation,subject\nAda,parent,Zeno\nZeno,teacher,Ada\n"))
    assert read.scores("subject, relation, object") == [("Ada", "teacher", "Zeno"), ("Zeno", "parent", "Ada")]


def test_loading_again_changes_nothing(ingested, save):
    text = HEADER + "a,r,b,model,d1,One.\n"
    first, copy, retry = save("a.csv", text), save("b.csv", text), save("c.csv", text + "\n")
    frame = pd.DataFrame({"subject": ["c"], "relation": "r", "object": "d"})
    assert ingested([first, first, copy, retry, frame, frame.copy()]).info["mentions"] == 2


def test_one_sentence_gives_a_triple_once_within_a_source_and_document(ingested, save):
    places = ["m1,d1,One.", "m1,d1,One.", "m1,d1,Two.", "m1,d2,One.", "m2,d1,One.", "m1,d1,", "m1,d1,"]
    read = ingested(save("m.csv", HEADER + "".join(f"a,r,b,{place}\n" for place in places)))
    assert read.query("SELECT row FROM scores SEMI JOIN repeats USING (mention)") in ([(2,)], [(3,)])


def test_one_entity_in_four_spellings_is_pointed_out_and_can_be_merged(ingested, save):
    spellings = ["New York", "New York", "NEW YORK", "new_york", "New  York"]
    path = save("m.csv", "subject,relation,object\n" + "".join(f"{name},in,USA\n" for name in spellings))
    assert "'NEW YORK' and 'new_york'). --normalize merges them" in ingested(path).notes
    assert ingested(path, normalize=True).query("SELECT name FROM entities") == [("New York",), ("USA",)]


def test_no_row_vanishes(ingested, save):
    rows = ["a,r,b,,,One.", "a,r,b,,,One.", "=c,r,,,,", "a,r,c,,,", "a,r", "a,NA,d,,,"]
    read = ingested(save("m.csv", HEADER + "\n".join(rows)), skip_bad_rows=True)
    assert read.info["input_rows"] == {"rows": 6, "used": 3, "repeated": 1, "skipped": 2}
    skipped = list(csv.DictReader((read.run.outputs[-1].folder / "skipped.csv").read_text().splitlines()))
    assert [(row["row"], row["subject"], row["reason"][:14]) for row in skipped] == [
        ("4", "'=c", "the object of "),
        ("6", "a", "it has 2 cells"),
    ]


def test_a_table_counts_once_however_it_is_stored(ingested, save, tmp_path):
    text = "mention_id,subject,relation,object,score,source,page\n1,a,r,b,0.6,m,3\n1,a,q,b,0.1,m,3\n"
    pd.read_csv(first := save("a.csv", text)).iloc[::-1].to_parquet(tmp_path / "c.parquet")
    copies = [save("b.csv.bz2", bz2.compress(text.replace("\n", "\r\n").encode())), tmp_path / "c.parquet"]
    others = [save("d.csv", text.replace("\n1,", "\n2,")), save("e.csv", text.replace(",3", ",4"))]
    read = ingested([first, *copies, *others])
    assert read.info["mentions"] == 3
    assert "b.csv.bz2 holds the same table as" in read.notes


def test_a_response_counts_once_but_an_id_alone_is_not_the_response(ingested, save):
    first, second = ({"id": "d1", "triples": [["a", "r", "b"], ["a", "r", last]]} for last in "cd")
    files = [save("a.jsonl", [first]), save("b.jsonl", [first, {"id": "d2", "triples": []}]), save("c.jsonl", [second])]
    assert ingested(files).info["mentions"] == 4
