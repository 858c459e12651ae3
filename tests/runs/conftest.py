from tests.read.conftest import triples  # noqa: F401
