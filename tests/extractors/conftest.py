import pandas as pd
import pytest

from efire.cli import main
from efire.example import GOLD, KB
from efire.example.make_text import ENTITIES, TEXT
from efire.text.corpus import read_corpus
from tests.text.conftest import write_lines  # noqa: F401


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """The bundled text, aligned."""
    out = tmp_path_factory.mktemp("corpus")
    assert main(["align", str(TEXT), "--kb", str(KB), "--entities", str(ENTITIES), "--out", str(out)]) == 0
    return out


@pytest.fixture(scope="session")
def truth(corpus):
    """Every fact that the text states of the test pairs, in the KB or not."""
    stated = pd.concat(pd.read_csv(path, sep="\t") for path in (KB, GOLD))
    pairs = {mention.pair for mention in read_corpus(corpus / "test.jsonl")}
    return stated[[pair in pairs for pair in zip(stated.subject, stated.object, strict=True)]]
