import gzip

import pytest

from efire.errors import InputError
from efire.text.documents import read_documents
from efire.text.files import text_files
from efire.text.store import as_line, from_line

TEXT = "Ada Lovelace\n\nAda was born in London. She met Charles Babbage at a party in 1833, and they became friends."


def only(path):
    [document] = read_documents(path)
    return document


def pdf(*lines):
    """A form feed begins a page."""
    pages = [page.strip("\n").splitlines() for page in "\n".join(lines).split("\f")]
    font = "<< /Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for page in pages:
        stream = f"BT /F1 12 Tf 14 TL 50 700 Td {''.join(f'({line}) Tj T* ' for line in page)}ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 99 99] /Contents {len(objects) + 2} 0 R /Resources {font} >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    return f"{body}{table}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT.encode()),
        ("a.txt", TEXT.replace("in London.", "in\nLondon.[12]").replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.txt", TEXT.replace("Charles B", "Char\u00adles\u00a0B").replace("friends", "friends\u200b").encode()),
        ("a.txt", TEXT.replace("\n\n", "\n").encode()),
        ("a.TXT.gz", gzip.compress(TEXT.encode())),
        (
            "a.md",
            f"---\ntitle: x\n---\n# {TEXT}\n\n```\ncode\n```\n".replace("London", "[**London**](x.html)").encode(),
        ),
    ],
)
def test_a_file_gives_its_running_text_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert only(tmp_path / name).text == TEXT


@pytest.mark.text
@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_a_page_gives_its_article_without_its_menu(tmp_path, encoding):
    paragraph = "Émile was born in <a href='/l'>Lyon</a>,\nand he lived there. " * 9
    page = f"<html><head><meta charset='{encoding}'></head><body><nav><a href='/'>Home</a></nav><article><p>{paragraph}"
    (tmp_path / "a.html").write_bytes(f"{page}</p></article><script>var x</script></body></html>".encode(encoding))
    assert only(tmp_path / "a.html").text == ("Émile was born in Lyon, and he lived there. " * 9).strip()


@pytest.mark.text
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>Émile was born in Lyon.</p>"),
        ("a.html", "Émile was born in Lyon."),
        ("a.md", "<div align='center'>\nÉmile was born in Lyon.\n</div>\n\n<!-- a draft -->\n\n<script>var x</script>"),
        ("a.md", "Émile was born\nin ~~Paris~~ <del>Nice</del> Lyon."),
        ("a.html", "<p>Émile was born in <s>Paris</s> Lyon.</p>"),
        ("a.md", "Émile was born<br>in <b>Lyon</b>."),
        ("a.md", "---\nÉmile was born in Lyon.\n\n---\n"),
    ],
)
def test_no_running_text_is_lost(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    assert only(tmp_path / name).text == "Émile was born in Lyon."


@pytest.mark.text
def test_a_pdf_has_its_lines_joined_and_one_without_text_is_refused(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf("Ada was a mathema-", "tician from", "London."))
    assert only(tmp_path / "a.pdf").text == "Ada was a mathematician from London."
    for content, message in ((pdf(), "OCR"), (pdf("Ada")[:200], "cannot be read")):
        (tmp_path / "a.pdf").write_bytes(content)
        with pytest.raises(InputError, match=message):
            only(tmp_path / "a.pdf")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_text_in_another_encoding_is_refused(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("Émile left.".encode(encoding))
    with pytest.raises(InputError, match="UTF-8"):
        only(tmp_path / "a.txt")


@pytest.mark.parametrize(
    "record",
    [
        {"text": "Ada left Rome", "entities": [{"start": 0, "end": 3}, {"start": 9, "end": 13}]},
        {"tokens": ["Ada", "left", "Rome"], "entities": [{"start": 0, "end": 1}, {"start": 2, "end": 3}]},
        {"token": ["Ada", "left", "Rome"], "h": {"pos": [0, 1]}, "t": {"pos": [2, 3]}},
        {
            "sents": [["Hi"], ["Ada", "left", "Rome"]],
            "vertexSet": [[{"name": name, "sent_id": 1, "pos": [n, n + 1]}] for n, name in ((0, "Ada"), (2, "Rome"))],
        },
    ],
)
def test_each_kind_of_record_gives_its_pairs_and_survives_storing(write_lines, record):
    document = only(write_lines("a.jsonl", {"id": 7, **record}))
    assert next(document.mentions())[:6] == (
        *("Ada left Rome", ["ada", "left", "rome"]),
        *(("Ada", 0, 1, None), ("Rome", 2, 3, None), None, "7"),
    )
    assert from_line(as_line(document)) == document


def test_a_bad_record_is_named_by_its_line(write_lines):
    with pytest.raises(InputError, match="line 2: there is no `text`"):
        list(read_documents(write_lines("a.jsonl", {"text": "Hi."}, {"body": "Hi."})))


def test_a_folder_gives_its_documents_and_not_the_other_inputs(tmp_path, write_lines):
    (tmp_path / "news").mkdir()
    for name in ("a.md", "news/b.txt", "README.md", "schema.yaml", "names.txt", ".hidden.txt", "c.docx"):
        write_lines(name, name)
    assert [each.name for each in text_files([tmp_path], [tmp_path / "names.txt"])] == ["a.md", "news/b.txt"]
    with pytest.raises(InputError, match="holds no text"):
        text_files([tmp_path / "nowhere"])


@pytest.mark.text
def test_a_sentence_goes_on_over_page_numbers_and_running_heads(tmp_path):
    pages = [
        "Lives, part 1",
        "Ada Lovelace later worked for Charles",
        "- 1 -",
        "\f",
        "Lives, part 2",
        "Babbage.",
        "- 2 -",
    ]
    (tmp_path / "a.pdf").write_bytes(pdf(*pages))
    assert only(tmp_path / "a.pdf").text == "Ada Lovelace later worked for Charles Babbage."
