"""A TOML file of options."""

import tomllib
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from efire.errors import InputError

MAX_BYTES = 1_000_000


def read_config(path: Path, model: type[BaseModel]) -> dict[str, Any]:
    """Paths in the file are relative to it."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is past the limit of {MAX_BYTES:,} bytes for options. Name folders, not files.")
        written = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. An option is a value, or a list of values.") from None
    values = {}
    for key, value in written.items():
        name = key.replace("-", "_")
        if name not in model.model_fields:
            raise InputError(f"{path}: unknown key {key!r}. The keys are {', '.join(model.model_fields)}.")
        if isinstance(value, list | dict) and any(isinstance(each, list | dict) for each in _within(value)):
            raise InputError(f"{path}: {key} is nested too deeply. An option is a value, or a list of values.")
        kind = model.model_fields[name].annotation
        if get_origin(kind) in (list, tuple) and isinstance(value, str):
            value = [value]
        values[name] = _beside(path.parent, value) if Path in (kind, *get_args(kind)) else value
    return values


def _within(value: list[Any] | dict[str, Any]) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value


def _beside(folder: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_beside(folder, each) for each in value]
    return folder / Path(value).expanduser() if isinstance(value, str) and value.strip() else value
