"""A progress bar for each step, on a terminal only."""

import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from efire.engine.runner import Runner, execute
from efire.engine.steps import Call, Output

Report = Callable[[float], None]


@contextmanager
def progress_bar(title: str) -> Iterator[Report]:
    """Yield a function to tell the share done. The bar pulses until it is first called."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = f"{title:<22}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        bar = bars.add_task("", total=None)
        yield lambda share: bars.update(bar, total=1, completed=share)


class WatchedRunner(Runner):
    """Shows how far each step has come."""

    def execute_all(self, calls: Sequence[Call[Any]]) -> list[Output[Any]]:
        outputs: list[Output[Any]] = []
        with self.progress(calls[0].step.title) as report:
            for call in calls:
                outputs.append(self.execute(call, lambda share: report((len(outputs) + share) / len(calls))))
                report(len(outputs) / len(calls))
        return outputs

    def progress(self, title: str) -> AbstractContextManager[Report]:
        return progress_bar(title)

    def execute(self, call: Call[Any], report: Report) -> Output[Any]:
        return execute(call, self.settings, Path(tempfile.mkdtemp(dir=self.scratch)), progress=report)
