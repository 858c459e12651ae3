"""When a signal stops a query, DuckDB drops the handler's exception and raises one of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interruptible(interruption: Callable[[], BaseException] = KeyboardInterrupt) -> Iterator[None]:
    """Raise the `interruption` in its place."""
    try:
        yield
    except RuntimeError as error:
        if str(error) != "Query interrupted":
            raise
        raise interruption() from None
