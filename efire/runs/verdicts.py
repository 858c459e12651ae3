"""Where the workbench saves a person's verdicts. Every run that publishes in the same folder reads them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROLES = ("labels", "merges", "constraints")


def verdict_file(out: Path, role: str) -> Path:
    """Beside the runs, so that none is removed with one."""
    return out / "verdicts" / f"{role}.csv"


def with_verdicts(inputs: Mapping[str, Any], out: Path) -> dict[str, Any]:
    """The paths of each role, and the saved verdicts if they are not among them."""
    found = dict(inputs)
    for role in ROLES:
        saved, named = verdict_file(out, role), found.get(role, [])
        if saved.is_file() and saved.resolve() not in (Path(path).resolve() for path in named):
            found[role] = [*named, saved]
    return found
