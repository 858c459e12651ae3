from types import MappingProxyType

import pytest

from tests.extractors.contract import PairContract

pytestmark = pytest.mark.text


class TestSubsequenceKernel(PairContract):
    name, repeatable = "subsequence-kernel", False


class TestPathKernel(PairContract):
    name, repeatable = "path-kernel", False


class TestTreeKernel(PairContract):
    name, repeatable = "tree-kernel", False


class TestApproximatedCompositeKernel(PairContract):
    name, options = "composite-kernel", MappingProxyType({"landmarks": 150})
