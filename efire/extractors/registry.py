"""Every extractor by name. Looking one up imports none of them."""

import pkgutil
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field

from efire.errors import InputError
from efire.settings import validated
from efire.text.packages import require

if TYPE_CHECKING:
    from efire.extractors.base import Extractor


class Seeded(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    seed: int = Field(0, ge=0, lt=2**32, description="the seed of every random choice")


class Training(Seeded):
    """What the settings of every trained extractor have."""

    model: str = Field("maxent", description="the kind of extractor")


@dataclass(frozen=True)
class Entry:
    name: str
    # As module:Class, under efire.extractors.
    home: str
    summary: str
    learns_from: str
    # None for one that `efire train` has nothing to do for.
    settings: type[Training] | None = Training
    # The optional packages that it imports.
    needs: tuple[str, ...] = ()

    def load(self) -> "type[Extractor]":
        require(self.name, *self.needs)
        module, name = self.home.split(":")
        found: type[Extractor] = getattr(import_module(f"efire.extractors.{module}"), name)
        return found


@cache
def entries() -> dict[str, Entry]:
    catalog = import_module("efire.extractors.catalog")
    families = (import_module(f"{catalog.__name__}.{each.name}") for each in pkgutil.iter_modules(catalog.__path__))
    return {entry.name: entry for family in families for entry in family.ENTRIES}


def entry_named(name: str) -> Entry:
    if name not in entries():
        raise InputError(f"There is no extractor {name!r}. The extractors are {', '.join(entries())}.")
    return entries()[name]


def settings_for(model: str, **values: Any) -> Training:
    """The settings to train this extractor with."""
    kind = entry_named(model).settings
    if kind is None:
        raise InputError(f"{model} is not trained on a corpus. Run it with: efire from-text TEXT --extractor {model}")
    if unknown := sorted(values.keys() - kind.model_fields.keys()):
        options = ", ".join("--" + name.replace("_", "-") for name in unknown)
        raise InputError(f"{model} has no use for {options}. Leave that out, or choose another --model.")
    return validated(kind, {"model": model, **values})
