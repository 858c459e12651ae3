import json

import pytest

from tests.extractors.contract import PairContract


@pytest.mark.text
class TestLabelPropagation(PairContract):
    name = "label-propagation"

    @pytest.fixture(scope="class")
    @classmethod
    def training(cls, corpus, tmp_path_factory):
        """Two lines in three have no label."""
        lines = map(json.loads, (corpus / "train.jsonl").read_text().splitlines())
        kept = (line | {"relation": None} if number % 3 else line for number, line in enumerate(lines))
        path = tmp_path_factory.mktemp("few") / "train.jsonl"
        path.write_text("".join(json.dumps(line) + "\n" for line in kept))
        return path
