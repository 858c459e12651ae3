import gzip
from urllib.parse import quote

import pytest

from efire.cli import main
from efire.engine.cache import Cache
from efire.engine.runner import Runner
from efire.errors import InputError
from tests.constraints.helpers import build, learn, refusal, triples, world, write

NS = "http://rdf.freebase.com/ns/"


def n_triples(rows):
    return "".join(" ".join(f"<http://example.org/{quote(name)}>" for name in row) + " .\n" for row in rows)


def dump(folder):
    rows = [(f"m.0p{i}", "people.person.nationality", f"m.0c{i % 12}") for i in range(40)]
    rows += [(f"m.0p{i}", "music.artist.track", f"m.0t{i}") for i in range(40)]
    text = "".join("\t".join(f"<{NS}{name}>" for name in row) + "\t.\n" for row in rows)
    (folder / "freebase-rdf-latest.gz").write_bytes(gzip.compress(text.encode()))
    return folder / "freebase-rdf-latest.gz"


def openke(folder, rows):
    entities, relations = sorted({name for row in rows for name in row[::2]}), sorted({row[1] for row in rows})
    for name, lines in {
        "entity2id.txt": [f"{each}\t{i}" for i, each in enumerate(entities)],
        "relation2id.txt": [f"{each}\t{i}" for i, each in enumerate(relations)],
        "train2id.txt": [f"{entities.index(s)} {entities.index(o)} {relations.index(r)}" for s, r, o in rows],
        "test2id.txt": ["0 0 0"],
    }.items():
        write(folder / name, "\r\n".join([str(len(lines)), *lines, ""]))
    return folder


@pytest.mark.parametrize("name", ["kb.ttl", "kb.txt", "openke", "train2id.txt"])
def test_every_format_gives_the_same_facts(tmp_path, name):
    if name.startswith("kb"):
        path = write(tmp_path / name, "\ufeff" + n_triples(world(6)))
    else:
        path = openke(tmp_path, world(6)) / name.removeprefix("openke")
    assert build(tmp_path, world(6), kb=path).rows("FROM kb") == set(world(6))


@pytest.mark.parametrize(
    "fact",
    [
        ("/m/0p1", "/people/person/nationality", "/m/0c1"),
        ("m.0p1", "people.person.nationality", "m.0c1"),
        (f"{NS}m.0p1", "ns/people.person.nationality", "ns/m.0c1"),
    ],
)
def test_freebase_meets_the_mentions_in_any_spelling(tmp_path, fact):
    built = build(tmp_path, [fact], kb=dump(tmp_path))
    kb = built.rows("FROM kb")
    assert fact in kb
    assert {row[1] for row in kb} == {fact[1]}
    assert f"S-unique {fact[1]}" in built.rules


def test_aliases_apply_to_the_dump(tmp_path):
    aliases = write(tmp_path / "aliases.csv", "alias,name\n/people/person/nationality,citizen of\n")
    fact = ("/m/0p1", "citizen of", "/m/0c1")
    assert fact in build(tmp_path, [fact], kb=dump(tmp_path), relation_aliases=aliases).rows("FROM kb")


def test_iris_meet_names_by_their_ends_and_labels_unless_several_would(tmp_path):
    kb = """@prefix : <http://x.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :Q1 :P1 :New_York, <http://x.org/fr/Paris>, <http://x.org/us/Paris>, "1984", "a\\r\\"b" .
        :Q1 rdfs:label "Ada"@en, "Aada"@fi . :P1 rdfs:label "lived in" ."""
    mentions = [("Ada", "lived_in", "New York"), ("Ada", "lived_in", "Paris")]
    places = ["New York", "http://x.org/fr/Paris", "http://x.org/us/Paris", "1984", 'a\r"b']
    built = build(tmp_path, mentions, kb=write(tmp_path / "kb.ttl", kb))
    assert built.rows("FROM kb") == {("Ada", "lived_in", place) for place in places}


def test_plain_names_stay_exact_and_the_miss_is_noted(tmp_path):
    facts = [("New_York", "per:title", "b"), ("a", "org:title", "b")]
    built = build(tmp_path, [("New York", "per:title", "B")], kb=triples(facts), merge="off")
    assert built.rows("FROM kb") == set(facts)
    assert "Only 0 of the mentions' 2 entities" in built.notes


@pytest.mark.slow
def test_a_kb_that_shares_no_relation_is_refused_with_both_sides(tmp_path):
    for kb, theirs in ((triples(world()), "born_in"), (dump(tmp_path), "/music/artist/track")):
        with pytest.raises(InputError, match=f"shares no relation.*{theirs}.*birthplace"):
            build(tmp_path, [("a", "birthplace", "b")], kb=kb)


def test_new_mentions_with_no_new_relation_reuse_the_reading_and_the_learning(tmp_path):
    class Caching(Runner):
        def execute_all(self, calls):
            return [Cache(tmp_path).run(call, self.settings, self.scratch) for call in calls]

    kb = dump(tmp_path)
    for night in ("0p1", "0p2"):
        text = f"subject,relation,object\n/m/{night},/people/person/nationality,/m/0c1\n"
        with Cache(tmp_path).workspace(10**9) as scratch:
            steps = build(scratch, write(tmp_path / f"{night}.csv", text), Caching, kb=kb).steps
    assert {"read_rdf_kb", "learn_constraints"} <= {output.step for output in steps if output.cached}


def test_broken_files_are_refused_with_their_place(tmp_path, capsys):
    broken = write(tmp_path / "kb.nt", n_triples(world(2)[:1]) + "<http://a> <http://b> .\n")
    assert "kb.nt, row 2: it is not valid N-Triples. Parser error at line 2" in refusal(
        capsys, "learn", broken, "--out", tmp_path / "c.tsv"
    )
    cut = dump(tmp_path)
    cut.write_bytes(cut.read_bytes()[:-20])
    assert "cannot be read" in refusal(capsys, "learn", cut, "--out", tmp_path / "c.tsv")
    train = write(openke(tmp_path, world(2)) / "train2id.txt", "2\n0 1 0\n0 99 0\n")
    assert 'train2id.txt, row 3: "0 99 0"' in refusal(capsys, "learn", train, "--out", tmp_path / "c.tsv")
    assert not (tmp_path / "c.tsv").exists()


def test_the_real_knowledge_bases(shared_data, tmp_path):
    assert "S-unique /people/person/gender" in learn(tmp_path, shared_data / "kb/fb15k237")
    assert learn(tmp_path, shared_data / "kb/shacl/shacl_shape_P2258.ttl") == {"O-unique P2258"}
    assert main(["learn", str(shared_data / "kb/shacl/shacl_shape_P212.ttl"), "--out", str(tmp_path / "c.tsv")]) == 2
