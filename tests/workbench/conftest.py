from contextlib import ExitStack

import pytest

from tests.browser import browser, page  # noqa: F401
from tests.workbench.serving import serving


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as servers:
        yield lambda folder: servers.enter_context(serving(folder, tmp_path))
