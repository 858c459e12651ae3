"""Options made from the fields of a pydantic model, and a TOML file of the same names."""

import argparse
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ByteSize

from efire.read.sources import Inputs
from efire.settings import Model, validated
from efire.settings.config import read_config
from efire.settings.groups import grouped

METAVARS = {Path: "PATH", int: "N", float: "X", ByteSize: "SIZE"}


class _Once(argparse.Action):
    """A second file would silently take the place of the first."""

    def __call__(self, parser: argparse.ArgumentParser, options: argparse.Namespace, value: Any, *_: Any) -> None:
        if self.dest in options:
            parser.error(f"{self.option_strings[0]} can be given only once")
        setattr(options, self.dest, value)


def add_options(
    parser: argparse.ArgumentParser, model: type[BaseModel], positional: str = "", only: Collection[str] = ()
) -> None:
    """A list becomes an option that can be repeated, and a bool a switch."""
    headings = cache(lambda title: parser.add_argument_group(title.lower()))
    for name, title in grouped(model).items():
        if only and name not in only:
            continue
        field, group = model.model_fields[name], headings(title) if title and not only else parser
        kind, default = field.annotation, field.default
        shown = default.human_readable(decimal=True) if isinstance(default, ByteSize) else default
        words = f"{field.description}" + (f" (default: {shown})" if default and not field.is_required() else "")
        common: dict[str, Any] = {"default": argparse.SUPPRESS, "help": words.replace("%", "%%")}
        option = "--" + name.replace("_", "-")
        metavar = next((METAVARS[each] for each in (kind, *get_args(kind)) if each in METAVARS), None)
        if name == positional:
            parser.add_argument(name, nargs="*", **common)
        elif kind is bool:
            group.add_argument(option, action=argparse.BooleanOptionalAction, **common)
        elif get_origin(kind) is Literal:
            group.add_argument(option, choices=get_args(kind), **common)
        elif get_origin(kind) in (list, tuple):
            group.add_argument(option, action="append", metavar=metavar, **common)
        else:
            is_input = name in Inputs.model_fields
            group.add_argument(option, action=_Once if is_input else "store", metavar=metavar, **common)
    parser.add_argument("--config", type=Path, metavar="FILE.toml", help="any of these options; those given here win")


def read_options(options: argparse.Namespace, model: type[Model]) -> Model:
    given = {name: value for name, value in vars(options).items() if name in model.model_fields}
    return validated(model, (read_config(options.config, model) if options.config else {}) | given)
