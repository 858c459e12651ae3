"""Short texts with the facts that they state, and the contract of an extractor that is not trained on a corpus."""

import json

import pandas as pd
import pytest

from tests.extractors.contract import Contract

PEOPLE = ["John Smith", "Mary Jones", "David Brown", "Susan Miller", "Robert Wilson", "Linda Taylor", "James Clark"]
CITIES = ["Boston", "Chicago", "Denver", "Seattle", "Atlanta", "Houston", "Detroit"]
LIVES = list(zip(PEOPLE, CITIES, CITIES[3:] + CITIES[:3], strict=True))
TEXTS = [f"{name} was born in {born}. {name.split()[1]} died in {died}." for name, born, died in LIVES]
FACTS = [fact for name, born, died in LIVES for fact in ((name, "born_in", born), (name, "died_in", died))]
SCHEMA = """\
relations:
  born_in: {subject: Person, object: City, unique: subject}
  died_in: {subject: Person, object: City, unique: subject}
"""


class UntrainedContract(Contract):
    """Its tests give the fixture `extractor`."""

    test_training_again_gives_the_same_file = None
    space = "_"

    @pytest.fixture(scope="class")
    @classmethod
    def unseen(cls, tmp_path_factory):
        path = tmp_path_factory.mktemp("text") / "lives.jsonl"
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS))
        return path

    @pytest.fixture(scope="class")
    @classmethod
    def expected(cls):
        facts = [(subject, relation.replace("_", cls.space), object_) for subject, relation, object_ in FACTS]
        return pd.DataFrame(facts, columns=["subject", "relation", "object"])
