import json

import numpy as np
import pytest
from scipy.sparse import csr_array

from efire.extractors.teaching import representatives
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


def test_questions_go_to_each_crowd_in_turn_and_not_to_an_oddity_or_to_what_is_known():
    odd, known, large, small = np.eye(4)
    rows = csr_array(np.array([odd, known, large, large, small, large, small, known, known, known]))
    assert representatives(rows, csr_array(known[None]), np.ones(10), 2) == [2, 4]
