import pytest

from tests.extractors.contract import PairContract


@pytest.mark.text
class TestFeatures(PairContract):
    name = "features"
