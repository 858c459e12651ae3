"""What a run tells its user. All that is logged on the `efire` logger itself goes into the run's summary too."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("efire")
# Where notes go just now, and whether they are also shown.
_listener: ContextVar[tuple[list[str], bool] | None] = ContextVar("listener", default=None)


@contextmanager
def collecting_notes(shown: bool = True) -> Iterator[list[str]]:
    """Yield a list that fills with what this thread says. An inner block keeps its notes from an outer one.

    Notes that are not `shown` are for the caller to pass on, unless the block fails.
    """
    notes: list[str] = []
    token = _listener.set((notes, shown))
    try:
        yield notes
    except Exception:
        _listener.set(None)
        for note in [] if shown else notes:
            log.warning("%s", note)
        raise
    finally:
        _listener.reset(token)


def collected_notes() -> list[str]:
    notes, _ = _listener.get() or ([], True)
    return notes


def _collect(record: logging.LogRecord) -> bool:
    notes, shown = _listener.get() or ([], True)
    notes.append(record.getMessage())
    return shown


log.addFilter(_collect)
