import io
import sys

import pytest

from efire.progress import WatchedRunner
from efire.settings import Settings


def long_step(work):
    work.progress(0.5)


@pytest.mark.parametrize("terminal", [True, False])
def test_bars_show_on_a_terminal_only(tmp_path, monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    WatchedRunner(Settings(), tmp_path).each(long_step, [(), ()])
    assert ("long step" in screen.getvalue() and "100%" in screen.getvalue()) if terminal else not screen.getvalue()
