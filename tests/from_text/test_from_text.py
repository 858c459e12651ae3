"""The steps of from-text, through the cache but without Prefect."""

import json
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import pytest

import efire
from efire.cli import main
from efire.constraints.yaml_schema import read_yaml
from efire.engine.cache import Cache
from efire.engine.runner import Runner
from efire.errors import EfireError
from efire.example import KB
from efire.example.make_text import TEXT
from efire.extractors.settings import TextJob
from efire.from_text import text_to_mentions
from efire.from_text.schema import read_relations, schema_types
from tests.extractors.biographies import FACTS, SCHEMA, TEXTS
from tests.extractors.endpoint import endpoint


@dataclass
class CachingRunner(Runner):
    cache: Cache = field(kw_only=True)

    def execute_all(self, calls):
        return [self.cache.run(call, self.settings, self.scratch) for call in calls]


@pytest.fixture(autouse=True)
def articles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("articles").mkdir()
    Path("schema.yaml").write_text(SCHEMA)
    for number, text in enumerate(TEXTS):
        Path(f"articles/{number}.txt").write_text(text)


def run(text="articles", **options):
    """The mentions, and the steps that were not in the cache."""
    job = TextJob(text=[text], cache="cache", **options)
    with (cache := Cache(job.cache_folder)).workspace(job.cache_limit) as scratch:
        [mentions] = text_to_mentions(runner := CachingRunner(job, scratch, cache=cache), job).mentions
    return pd.read_parquet(mentions), [each.step for each in runner.outputs if not each.cached]


def triples(mentions, least=0.0):
    return set(mentions[mentions.score > least][["subject", "relation", "object"]].itertuples(index=False, name=None))


def write_facts(name, facts, **columns):
    pd.DataFrame(facts, columns=["subject", "relation", "object"]).assign(**columns).to_csv(name, index=False)
    return [name]


@pytest.mark.text
@pytest.mark.neural
def test_a_schema_is_enough_and_a_new_document_costs_only_itself():
    mentions, _ = run(constraints=["schema.yaml"])
    assert triples(mentions, 0.5) == set(FACTS)
    assert list(mentions.iloc[0][["document", "subject_type", "object_type"]]) == ["0.txt", "Person", "City"]
    Path("articles/new.md").write_text("# Paul Adams\n\n*Paul Adams* was born in Dallas.")
    mentions, computed = run(constraints=["schema.yaml"])
    assert computed == ["parse", "entail", "gather_mentions"]
    assert ("Paul Adams", "born_in", "Dallas") in triples(mentions)


@pytest.mark.text
def test_a_new_record_leaves_most_of_its_file_cached():
    lines = [json.dumps({"id": n, "text": f"{TEXTS[n % 7]} " * 5}) + "\n" for n in range(24)]
    Path("a.jsonl").write_text("".join(lines[:10] + lines[11:]))
    first = run("a.jsonl")[1].count("parse")
    Path("a.jsonl").write_text("".join(lines))
    mentions, computed = run("a.jsonl")
    assert computed.count("parse") <= 2 < first and mentions.document.nunique() == 24


@pytest.mark.text
def test_several_extractors_are_sources_of_one_run_on_one_parse():
    mentions, computed = run(extractor=["clauses", "reverb", "snowball"], seeds=write_facts("seeds.csv", FACTS[:4]))
    assert computed.count("parse") == len(TEXTS)
    assert set(mentions.source) == {"clauses", "reverb", "snowball"} and mentions.mention_id.is_unique
    assert triples(mentions[mentions.source == "snowball"]) == set(FACTS)


@pytest.mark.text
def test_a_small_kb_finds_facts_of_entities_that_it_lacks():
    mentions, _ = run(kb=write_facts("kb.csv", FACTS[:4]))
    assert triples(mentions[mentions.source == "snowball"]) == set(FACTS)


@pytest.mark.text
def test_labels_are_spread_and_the_answers_to_its_questions_are_more_labels():
    labels = write_facts("labels.csv", FACTS[:6], correct="yes")
    run(labels=labels, questions=4)
    sheet = pd.read_csv("out/text/questions-6.csv")
    asked = list(sheet[["subject", "relation", "object"]].itertuples(index=False, name=None))
    assert len(asked) == 4 and not {each[::2] for each in asked} & {each[::2] for each in FACTS[:6]}
    true_relation = {fact[::2]: fact[1] for fact in FACTS}
    sheet.assign(correct="yes", relation=[true_relation[each[::2]] for each in asked]).to_csv("filled.csv", index=False)
    mentions, _ = run(labels=[*labels, "filled.csv"])
    assert triples(mentions, 0.5) == set(FACTS)
    assert Path("out/text/questions-10.csv").exists()


@pytest.mark.text
def test_a_question_proposes_the_relation_of_its_own_sentence():
    run(labels=write_facts("labels.csv", FACTS[:6], correct="yes"))
    sheet = pd.read_csv("out/text/questions-6.csv")
    assert len(sheet) > 4 and triples(sheet.assign(score=1)) <= set(FACTS)


@pytest.mark.text
def test_one_kind_of_label_in_a_short_text_is_too_little():
    Path("a.txt").write_text("{} was born in {}.".format(*FACTS[0][::2]))
    with pytest.raises(EfireError, match="too little to learn from"):
        run("a.txt", labels=write_facts("labels.csv", FACTS[:1], correct="yes"))


@pytest.mark.text
def test_labels_judge_the_last_run_only_if_they_name_its_phrases():
    run()
    verdicts = write_facts("verdicts.csv", [(FACTS[0][0], "born in", FACTS[0][2])], correct="no")
    assert set(run(labels=verdicts)[0].relation) == {"born in", "died in"}
    labels = write_facts("labels.csv", FACTS[:6], correct="yes")
    assert "propagate_labels" in run(labels=labels)[1]
    run()
    assert set(run(labels=verdicts)[0].relation) == {"born in", "died in"}
    run(seeds=labels, out="seeded")
    assert "propagate_labels" in run(labels=labels, out="seeded", questions=3)[1]


@pytest.mark.text
def test_a_bad_file_stops_the_run_unless_it_may_be_skipped():
    Path("articles/bad.txt").write_bytes("Émile".encode("cp1252"))
    with pytest.raises(EfireError, match=r"bad\.txt is not UTF-8.*--skip-bad-rows"):
        run()
    assert run(skip_bad_rows=True)[0].document.nunique() == len(TEXTS)


@pytest.mark.text
@pytest.mark.parametrize("extractor", ["clauses", "maxent"])
def test_so_does_a_bad_record_and_those_after_it_are_read(extractor, caplog):
    Path("articles/0.txt").write_bytes("Émile".encode("cp1252"))
    Path("articles/a.jsonl").write_text("{oops\n" + json.dumps({"id": "kept", "text": TEXTS[0]}))
    options = {"extractor": [extractor], "kb": write_facts("kb.csv", FACTS)}
    with pytest.raises(EfireError, match=r"not UTF-8|line 1"):
        run(**options)
    assert "kept" in set(run(skip_bad_rows=True, **options)[0].document)
    assert "a.jsonl, line 1" in caplog.text and "0.txt is not UTF-8" in caplog.text


@pytest.mark.text
def test_groups_of_phrases_reach_the_resolver_as_aliases(tmp_path):
    job = TextJob(text=["articles"], relation_groups=1)
    resolving = text_to_mentions(Runner(job, tmp_path), job)
    assert pd.read_csv(resolving.relation_aliases).to_dict("records") == [{"alias": "died in", "name": "born in"}]


def test_a_trained_model_is_an_extractor(write_lines):
    lines = [
        {"token": [f"a{n}", verb, f"b{n}"], "h": {"pos": [0, 1]}, "t": {"pos": [2, 3]}, "relation": relation}
        for n, (verb, relation) in enumerate([("owns", "owner_of"), ("met", "NA")] * 10)
    ]
    assert main(["train", str(write_lines("c.jsonl", *lines))]) == 0
    write_lines("new.jsonl", {"text": "Ada owns Acme", "h": {"pos": [0, 3]}, "t": {"pos": [9, 13]}})
    assert triples(run("new.jsonl", extractor=["model.safetensors"])[0], 0.5) == {("Ada", "owner_of", "Acme")}


def test_a_language_model_needs_no_parser_and_its_key_is_kept_nowhere(monkeypatch):
    monkeypatch.setenv("EFIRE_LLM_KEY", "made-up-key")
    with endpoint() as (address, requests):
        for _ in range(2):
            mentions, _ = run(constraints=["schema.yaml"], llm=address, llm_model="tiny")
    assert triples(mentions) == set(FACTS) and len(requests) == len(TEXTS)
    assert not any(b"made-up-key" in path.read_bytes() for path in Path().rglob("*") if path.is_file())


@pytest.mark.parametrize("address", ["http://me:secret@localhost/v1", "http://localhost/v1?key=secret", "secret"])
def test_an_address_that_may_hold_a_secret_is_refused_unquoted(address, capsys):
    assert main(["from-text", "articles", "--llm", address]) == 2
    said = capsys.readouterr().err
    assert "EFIRE_LLM_KEY" in said and "secret" not in said


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, r"pip install '\.\[text\]' && python -m spacy download en_core_web_sm"),
        ({"constraints": ["schema.yaml"]}, r"zero-shot needs spacy.*pip install '\.\[(neural,)?text\]'"),
        ({"extractor": ["llm"]}, "--llm URL"),
        ({"extractor": ["maxent"]}, "Give --kb, or train it"),
        ({"extractor": ["nonesuch"]}, "The extractors are"),
    ],
)
def test_what_is_missing_is_named_with_its_remedy(monkeypatch, options, message):
    from efire.text.parsing import language

    monkeypatch.setitem(sys.modules, "spacy", None)
    monkeypatch.setattr("efire.from_text.choice.language", language.__wrapped__)
    with pytest.raises(EfireError, match=message):
        run(**options)


@pytest.mark.slow
def test_the_entities_types_reach_the_schema():
    shutil.copy(TEXT, "text.txt")
    kb = pd.read_csv(KB, sep="\t")
    names = sorted({*kb.subject, *kb.object})
    pd.DataFrame({"name": names, "type": "Date"}).to_csv("names.csv", index=False)
    relation = kb.relation[0]
    Path("schema.yaml").write_text(f"types: [Date, Place]\nrelations:\n  {relation}: {{subject: Place}}\n")
    mentions, _ = run("text.txt", kb=[KB], entities=["names.csv"], constraints=["schema.yaml"])
    assert set(mentions.subject_type) == {"Date"}
    assert relation in set(efire.resolve(mentions, constraints="schema.yaml", method="efire").rejected.relation)


def test_a_schemas_types_meet_the_taggers():
    schema = read_yaml(
        "types: {Startup: Company, City: Place, Date:, Drug:}\nrelations:\n"
        "  based_in: {subject: Startup, object: City, phrase: is based in}\n  makes: {subject: Startup, object: Drug}",
        "schema.yaml",
    )
    based_in, makes = read_relations(schema)
    assert based_in.phrases == ["is based in"]
    assert [based_in.admits("ORG", tag) for tag in ("GPE", "Place", None, "PERSON")] == [True, True, True, False]
    assert [makes.admits("ORG", tag) for tag in ("PERSON", None, "DATE")] == [True, True, False]
    assert schema_types(schema, [based_in])["GPE"] == "Place" and schema_types(schema, [makes])["GPE"] == ""
