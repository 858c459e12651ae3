"""Options in groups, for --help and Prefect's form. An option's group is the model that declares it."""

import re
from typing import Any

from pydantic import BaseModel

COMMON = ("mentions", "text", "kb", "constraints", "gold", "method", "out", "trial")
MACHINE = ("time_limit", "memory_limit", "threads", "dask")
# In their order. A model that is not listed stands at the gap, under its own name.
TITLES = {
    "Inputs": "More inputs",
    "Job": "Publishing",
    "ReadOptions": "Reading",
    "NameOptions": "Names",
    "PlusOptions": "Evidence",
    "": "",
    "Settings": "Tuning",
    "CacheOptions": "Machine",
}


def grouped(model: type[BaseModel]) -> dict[str, str]:
    """The title of each option's group. The common ones come first, and have none."""
    owners = {name: _owner(model, name) for name in model.model_fields if name not in COMMON}
    titles = {name: TITLES.get(owner) or _worded(owner) for name, owner in owners.items()}
    places = {name: (list(TITLES).index(owner if owner in TITLES else ""), owner) for name, owner in owners.items()}
    common = {name: "" for name in COMMON if name in model.model_fields}
    return common | {name: titles[name] for name in sorted(places, key=places.__getitem__)}


def group_schema(schema: dict[str, Any], model: type[BaseModel]) -> None:
    """The fields stay flat, since the form would hide a deployment's flat parameters behind nested ones."""
    fields = schema["properties"]
    schema["properties"] = {
        name: _plain(fields[name]) | {"position": position, "title": f"{title}: {name}" if title else name}
        for position, (name, title) in enumerate(grouped(model).items())
    }


def _plain(field: dict[str, Any]) -> dict[str, Any]:
    """An option that may be None is one box that may be empty, not two tabs. Prefect takes None for it all the same."""
    kind, *others = field.get("anyOf", [None])
    if others != [{"type": "null"}] or field.get("default") is not None or "enum" in kind or "type" not in kind:
        return field
    return {key: value for key, value in (field | kind).items() if key not in ("anyOf", "default")}


def _owner(model: type[BaseModel], name: str) -> str:
    if name in MACHINE:
        return "CacheOptions"
    return next(each.__name__ for each in reversed(model.__mro__) if name in getattr(each, "model_fields", ()))


def _worded(owner: str) -> str:
    return " ".join(re.findall("[A-Z][^A-Z]*", re.sub("(Options|Settings|Job)$", "", owner))).capitalize()
