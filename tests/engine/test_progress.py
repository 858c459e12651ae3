import io
import sys

import pytest

from efire.engine.progress import WatchedRunner
from efire.engine.steps import step
from efire.settings import Settings


@step()
def long_step(work):
    work.progress(0.5)


@pytest.mark.parametrize("terminal", [True, False])
def test_bars_show_on_a_terminal_only(tmp_path, monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    WatchedRunner(Settings(), tmp_path).each([long_step.on(), long_step.on()])
    assert ("long step" in screen.getvalue() and "100%" in screen.getvalue()) if terminal else not screen.getvalue()
