"""Turn noisy relation extractions into a ranked, conflict-free, explained knowledge graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from efire.errors import EfireError, InputError

if TYPE_CHECKING:
    from efire.result import Result, resolve
    from efire.settings import Settings

__all__ = ["EfireError", "InputError", "Result", "Settings", "resolve"]

# Loaded on first use, so that the command line starts at once.
_HOMES = {"Result": "efire.result", "resolve": "efire.result", "Settings": "efire.settings"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'efire' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
