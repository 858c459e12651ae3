import signal
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# A shell's background job ignores Ctrl-C, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the benchmark sets are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def no_report_unless_it_is_tested(request, monkeypatch):
    """It is a third of a small run's time."""
    if not {"report", "workbench", "flows", "released", "test_publish.py", "test_rerun.py"} & set(request.path.parts):
        monkeypatch.setattr("efire.pipeline.report", lambda run, folder: (folder / "report.html").touch())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if (
            "shared_data" in item.fixturenames
            and not any(item.iter_markers("neural"))
            and not any(item.iter_markers("text"))
        ):
            item.add_marker("slow")
