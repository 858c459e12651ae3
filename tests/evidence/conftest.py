import pytest


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    """It is a third of a small run's time, and has tests of its own."""
    monkeypatch.setattr("efire.pipeline.report", lambda *_: None)
