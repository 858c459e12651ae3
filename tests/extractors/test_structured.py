"""The joint, document and n-ary extractors, on small corpora of invented names."""

import json
import random
import re
from types import MappingProxyType

import pandas as pd
import pytest

from efire.errors import InputError
from efire.extractors.base import load, train
from efire.extractors.extraction import run_on
from efire.extractors.frozen import FrozenEncoder
from efire.extractors.nary.model import triples_of
from efire.extractors.registry import settings_for
from efire.text.documents import Document
from tests.extractors.contract import Contract
from tests.extractors.test_transformer import encoder  # noqa: F401

pytestmark = pytest.mark.text
TRAINING, UNSEEN = range(60), range(100, 110)


def names(seed):
    draw = random.Random(seed)
    return ["".join(draw.choice("bdklmrt") + draw.choice("aiou") for _ in range(3)).title() for _ in range(4)]


def annotated(seed):
    first, last, town, other = names(seed)
    words, relation, head = [
        ("was born in", "born_in", 0),
        ("is the mayor of", "led_by", 1),
        ("never heard of", None, 0),
    ][seed % 3]
    tokens = f"Today {first} {last} {words} {town} , not far from {other} .".split()
    at = tokens.index(town)
    spans = [("person", 1, 3), ("town", at, at + 1), ("town", at + 5, at + 6)]
    record = {
        "tokens": tokens,
        "entities": [{"type": kind, "start": start, "end": end} for kind, start, end in spans],
        "relations": [{"type": relation, "head": head, "tail": 1 - head}] if relation else [],
    }
    ends = [f"{first} {last}", town]
    return record, [(ends[head], relation, ends[1 - head])] if relation else []


def article(seed):
    """The person is named in the first sentence alone, and the country only beside the town."""
    person, town, land, other = names(seed)
    middle = [f"She was born in {town} .", f"She once visited {other} ."][:: 1 if seed % 2 else -1]
    sentences = [each.split() for each in (f"{person} is a painter .", *middle, f"{town} lies in {land} .")]
    places = [
        [
            {"name": name, "type": kind, "sent_id": number, "pos": [words.index(name), words.index(name) + 1]}
            for number, words in enumerate(sentences)
            if name in words
        ]
        for name, kind in ((person, "PER"), (town, "LOC"), (land, "LOC"), (other, "LOC"))
    ]
    labels = [(0, "born_in", 1), (1, "country", 2), (0, "citizen_of", 2)]
    record = {
        "sents": sentences,
        "vertexSet": places,
        "labels": [dict(zip("hrt", each, strict=True)) for each in labels],
    }
    return record, [(places[head][0]["name"], relation, places[tail][0]["name"]) for head, relation, tail in labels]


def deal(seed):
    one, two, three, four = entities = names(seed)
    sentence, kind, roles = [
        (f"{one} sold {two} to {three} while {four} looked on .", "sale", ["seller", "goods", "buyer"]),
        (f"{one} merged with {two} , unlike {three} or {four} .", "merger", ["party", "party"]),
        (f"{one} merged with {two} and {three} and {four} .", "merger", ["party"] * 4),
    ][seed % 3]
    spans = [{"start": sentence.index(name), "end": sentence.index(name) + len(name)} for name in entities]
    record = {
        "sentence": sentence,
        "spans": spans,
        "rels": [{"class": kind, "spans": [*range(len(roles))], "roles": roles}],
    }
    return record, triples_of(kind, zip(roles, entities, strict=False))


def written(folder, records):
    (path := folder / "corpus.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def sure_facts(found):
    return {(each.subject, name, each.object) for each in found for name, score in each.scores.items() if score > 0.5}


@pytest.mark.neural
def test_an_encoder_reads_each_word_of_a_text_that_is_too_long_for_it(encoder):  # noqa: F811
    reading = FrozenEncoder(str(encoder)).read(["a", "b-c", "\n"] * 200)
    is_read = reading.vectors.any(1)
    assert is_read.tolist() == [True, True, False] * 200
    assert reading.attention[0, 1].all() and not reading.attention[0, -2].any()


class Structured(Contract):
    stated, denied = "Today Mary Jones was born in Boston.", "Today Mary Jones was not born in Boston."

    @pytest.fixture(scope="class")
    @classmethod
    def training(cls, tmp_path_factory):
        return written(tmp_path_factory.mktemp("training"), (cls.example(seed)[0] for seed in TRAINING))

    @pytest.fixture(scope="class")
    @classmethod
    def unseen(cls, tmp_path_factory):
        return written(tmp_path_factory.mktemp("unseen"), (cls.example(seed)[0] for seed in UNSEEN))

    @pytest.fixture(scope="class")
    @classmethod
    def expected(cls):
        facts = [fact for seed in UNSEEN for fact in cls.example(seed)[1]]
        return pd.DataFrame(facts, columns=["subject", "relation", "object"])

    def test_what_it_is_sure_of_is_exactly_what_is_stated(self, found, expected):
        assert sure_facts(found) == set(expected.itertuples(index=False, name=None))

    @pytest.mark.neural
    def test_it_can_also_learn_from_an_encoder(self, training, unseen, found, encoder, tmp_path):  # noqa: F811
        train(training, tmp_path / "model", settings_for(self.name, encoder=str(encoder)))
        extractor = load(tmp_path / "model")
        with_encoder = list(run_on(extractor, extractor.read(unseen)))
        assert with_encoder != found
        assert sure_facts(with_encoder) == sure_facts(found)

    def test_a_bad_line_is_named_with_the_form_that_it_needs(self, tmp_path):
        corpus = written(tmp_path, [self.example(0)[0], self.example(0)[0] | self.fault])
        with pytest.raises(InputError, match=r"line 2: .* joins .* A line"):
            train(corpus, tmp_path / "model", settings_for(self.name))

    def test_one_example_is_too_few(self, tmp_path):
        with pytest.raises(InputError, match="too little to learn from"):
            train(written(tmp_path, [self.example(0)[0]]), tmp_path / "model", settings_for(self.name))

    def test_a_list_of_names_without_an_end_is_read(self, extractor):
        text = ", ".join(f"{first} {last}" for first, last, *_ in map(names, range(250)))
        assert all(
            re.sub(r" \[.*?]", "", each.sentence) in text for each in run_on(extractor, [Document("list", text)])
        )

    def test_what_is_denied_is_no_fact(self, extractor):
        def found(text):
            names = (set(each[:2]) for each in run_on(extractor, [Document("note", text)]))
            return [each for each in names if "Mary Jones" in each and "Peru" not in each]

        assert found(self.stated) and not found(self.denied)


class TestJoint(Structured):
    name, example = "joint", staticmethod(annotated)
    fault = MappingProxyType({"relations": [{"type": "born_in", "head": 0, "tail": 9}]})

    def test_it_reads_raw_text(self, extractor):
        text = "Today Mila Ostrova was born in Tarvel, not far from Ulm. Nothing else happened."
        [found] = run_on(extractor, [Document("note", text)])
        assert (found.subject, *found.scores, found.object) == ("Mila Ostrova", "born_in", "Tarvel")
        assert (found.subject_type, found.object_type, found.document) == ("person", "town", "note")


@pytest.mark.neural
class TestDocument(Structured):
    name, example = "document", staticmethod(article)
    stated, denied = (
        f"Mary Jones is a painter. She was {was}born in Boston. Boston lies in Peru." for was in ("", "not ")
    )
    fault = MappingProxyType({"labels": [{"h": 0, "t": 9, "r": "born_in"}]})

    def test_the_evidence_is_both_sentences(self, found):
        person, town, land, _ = names(UNSEEN[0])
        sentences = {each.sentence for each in found if (each.subject, each.object) == (person, land)}
        assert sentences == {f"{person} is a painter . {town} lies in {land} ."}


class TestNary(Structured):
    name, example = "n-ary", staticmethod(deal)
    stated, denied = "Mary Jones sold Nokia to Microsoft.", "Mary Jones never sold Nokia to Microsoft."
    fault = MappingProxyType({"rels": [{"class": "sale", "spans": [0, 9]}]})
