import bz2
import gzip
import json
import lzma
import unicodedata

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from efire import InputError
from efire.engine.database import Database
from efire.read.sources import sources

FACTS = [("USA", "capital", "Washington, D.C."), ("Zoë", "code", "007"), ("NA", "is", "1e5")]
CLEAN = 'subject,relation,object\nUSA,capital,"Washington, D.C."\nZoë,code,007\nNA,is,1e5\n'
TABS = "".join("\t".join(row) + "\n" for row in [("subject", "relation", "object"), *FACTS])
RECORDS = [dict(zip(("head", "type", "tail"), fact, strict=True)) for fact in FACTS]
SAVED = {
    "clean.csv": CLEAN,
    "bom-crlf.CSV": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "decomposed.csv": unicodedata.normalize("NFD", CLEAN),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "mixed-ends.csv": CLEAN.replace("\n", "\r\n", 2),
    "semicolons.csv": "sep=;\n" + TABS.replace("\t", ";"),
    "title.csv": 'Facts of "today",,\n,,\n' + CLEAN,
    "blank-rows.csv": CLEAN.replace("Zoë", "\n  \n,,\nZoë") + ",,\n\n",
    "spaces.csv": 'Subject , RELATION, Object\n USA , capital, "Washington, D.C."\nZoë\xa0,code,\t007\nNA,is,1e5',
    "trailing-separator.csv": CLEAN.replace("\n", ",\n"),
    "joined.csv": CLEAN.replace("Zoë", "subject,relation,object\nZoë"),
    "synonyms.tsv": TABS.replace("subject\trelation\tobject", "Head Entity\tpredicate\ttail"),
    "edges.tsv": TABS.replace("subject\trelation\tobject", "source\tlabel\ttarget"),
    "quoted.tsv": "".join('"' + line.replace("\t", '"\t"') + '"\n' for line in TABS.splitlines()),
    "odd [name]*.tsv.GZ": gzip.compress(TABS.encode()),
    "packed.csv.bz2": bz2.compress(CLEAN.encode()),
    "packed.json.XZ": lzma.compress(json.dumps(RECORDS).encode()),
    "packed.tsv.zst": pa.compress(TABS.encode(), "zstd", asbytes=True),
    "lines.jsonl": RECORDS,
    "lines.json": RECORDS,
    "array.json": "\ufeff" + json.dumps(RECORDS, indent=2),
    "array.jsonl": json.dumps(RECORDS),
    "blank-lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "arrays.json": json.dumps(FACTS),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_same_triples(triples, save, name):
    assert triples(save(name, SAVED[name])) == FACTS


@pytest.mark.parametrize("cells", [['"Weird Al" Yankovic', '"Heroes"'], ['5" disk', '"x"'], ['"open', 'shut"']])
def test_quotes_in_unquoted_tsv_are_text(triples, save, cells):
    rows = [(cells[0], "r", "a"), (cells[1], "r", "b")]
    assert triples(save("t.tsv", "subject\trelation\tobject\n" + "\n".join(map("\t".join, rows)))) == rows


def test_quoted_tsv_keeps_quotes_and_line_breaks_inside_cells(triples, save):
    path = save("t.tsv", 'subject\trelation\tobject\n"say ""hi"""\tr\t"two\nlines"\n')
    assert triples(path) == [('say "hi"', "r", "two\nlines")]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(triples, save):
    assert triples(save("t.csv", 'Title\nsubject,relation,object\na,r,"b\nb"\n\nc,r,d\n'), "row") == [(3,), (5,)]
    assert triples(save("u.csv", "Title\n" + CLEAN), "row") == [(3,), (4,), (5,)]


def test_a_blank_line_inside_a_cell_stays(triples, save):
    path = save("t.csv", 'subject,relation,object,\r\n\r\na,r,"b\r\n\r\nc"\r\nd,r,e,,')
    assert triples(path, "row, object") == [(3, "b\r\n\r\nc"), (4, "e")]


def test_three_columns_need_no_header_when_the_middle_one_holds_relations(triples, save):
    rows = [("a", "r", "b"), ("c", "r", "d"), ("e", "q", "f")]
    assert triples(save("t.tsv", "\n".join(map("\t".join, rows)))) == rows
    with pytest.raises(InputError, match="no header names the subject"):
        triples(save("u.tsv", "a\tb\tr\nc\td\tr\ne\tf\tq\n"))


def test_numbers_are_names_as_people_see_them(triples, save, tmp_path):
    frame = pd.DataFrame({"subject": [7, 8], "relation": "year", "object": [1990.0, 2.5], "file_row_number": [1, 0]})
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    lines = save("t.jsonl", [{"s": 7, "r": "year", "o": 1990}, {"s": 8, "r": "year", "o": 2.5}])
    for table in (frame, frame.set_index("subject"), tmp_path / "t.parquet", tmp_path / "t.xlsx", lines):
        assert triples(table) == [("7", "year", "1990"), ("8", "year", "2.5")]
    mixed = frame.assign(object=pd.Series([1990, "2020-01-01T00:00"], dtype=object))
    assert triples(mixed, "object") == [("1990",), ("2020-01-01T00:00",)]


def test_a_workbook_is_read_from_the_sheet_that_has_the_table(triples, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Facts")
    for row in [["Title"], [], *([None, *row] for row in [("Subject", "Relation", "Object"), *FACTS])]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert triples(tmp_path / "t.xlsx", "row, subject, relation, object") == [(4 + i, *f) for i, f in enumerate(FACTS)]
    book.copy_worksheet(sheet)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="sheets Facts, Facts Copy each hold a table"):
        triples(tmp_path / "t.xlsx")


def test_our_own_files_are_read_back_unescaped(triples, save, tmp_path):
    with Database() as db:
        db.execute("CREATE TABLE facts AS SELECT '=1+1' AS subject, 'r' AS relation, '''-2' AS object")
        db.write_for_spreadsheets("facts", tmp_path / "facts.csv")
        db.write("facts", tmp_path / "facts.parquet")
    save("summary.json", "{}")
    for table in (tmp_path / "facts.csv", tmp_path / "facts.parquet", tmp_path):
        assert triples(table) == [("=1+1", "r", "'-2")]


REFUSED = {
    "missing.csv": ("subject,relation,thing\na,r,b\n", "row 1: no column 'object' among subject, relation, thing"),
    "twice.csv": ("subject,rel,predicate,object\na,r,q,b\n", "'rel' and 'predicate' could each be the relation"),
    "long-row.csv": (CLEAN + "a,r,b,c\n", "row 5: it has 4 cells, not 3"),
    "short-row.csv": (CLEAN + "a,r\n", "row 5: it has 2 cells, not 3"),
    "blank.csv": (
        CLEAN + "".join(f"a, ,{n}\n" for n in range(7)),
        r"(?s)row 5: the relation of \(a, , 0\) is empty.*row 9.*And 2 more",
    ),
    "open-quote.csv": (CLEAN + 'a,r,"b\nc,r,d\n', "row 5: a quote opens a cell"),
    "latin.csv": (CLEAN.encode("cp1252"), "not UTF-8 text"),
    "wide-characters.csv": (CLEAN.encode("utf-16"), "not UTF-8 text"),
    "empty.csv": ("", "is empty"),
    "empty.json": ("\n", "is empty"),
    "cut.csv.gz": (gzip.compress(CLEAN.encode())[:-12], "cut short"),
    **{f"false.csv.{packing}": (CLEAN, "cannot be read") for packing in ("gz", "bz2", "xz", "zst")},
    "open-spare-quote.csv": (CLEAN + '\na,r,b,"\nc,r,d\n', "row 6: a quote opens a cell"),
    "cut.graphml": ("<graphml><graph>", "not valid GraphML"),
    "cut.parquet": (b"PAR1" + bytes(40), "cut short"),
    "cut.json": (json.dumps(RECORDS, indent=1)[:-9], "not valid JSON.*line 1[56]"),
    "cut.jsonl": ("\n".join(map(json.dumps, RECORDS))[:-9], "row 3: it is not valid JSON"),
    "list.jsonl": ([*RECORDS, RECORDS[0] | {"tail": ["b", "c"]}], r'row 4: \["b","c"\] is not one name'),
    "cut.xlsx": (b"PK", "not a workbook"),
    "deep.jsonl": ('{"triples": ' + "[" * 100_000, "recursion limit"),
    "long-field.csv": (CLEAN + "a,r," + "x" * 3_000_000, "limit of 2,000,000"),
    "frame.pkl": (b"\x80\x04.", "pickle"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(triples, save, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=cause) as refusal:
        triples(save(name, content))
    assert name in str(refusal.value)


def test_a_folder_gives_its_data_files_and_names_the_rest(save, tmp_path, caplog):
    for number, name in enumerate(["a.csv", "in/b.jsonl.gz", "README.txt", "c.csv.tmp", ".old/d.csv", "~$e.xlsx"]):
        save(name, str(number))
    assert [source.path.name for source in sources(tmp_path)] == ["a.csv", "b.jsonl.gz"]
    assert "README.txt, c.csv.tmp" in caplog.text
    assert [source.path.name for source in sources(f"{tmp_path}/*.csv*")] == ["a.csv"]
    with pytest.raises(InputError, match="no such file"):
        sources(tmp_path / "*.tsv")
