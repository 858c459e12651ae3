from tests.read.conftest import ingested, save  # noqa: F401
