import argparse
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, create_model

from efire.cli.options import add_options
from efire.engine.terminal import say
from efire.extractors.registry import Training, entries, settings_for
from efire.settings.config import read_config


def _every_setting() -> type[Training]:
    """One model of all the extractors' settings. Each option says whose it is."""
    trained = {name: entry.settings for name, entry in entries().items() if entry.settings}
    fields: dict[str, Any] = {"model": (Literal[*trained], Field("maxent", description="the kind of extractor"))}
    for kind in trained.values():
        for name, field in kind.model_fields.items():
            owners = [each for each in trained if name in trained[each].model_fields]
            defaults = {repr(trained[each].model_fields[name].default) for each in owners}
            whose = f" [{', '.join(owners)}]" * (len(owners) < len(trained))
            default = field.default if len(defaults) == 1 else None
            fields.setdefault(name, (field.annotation, Field(default, description=f"{field.description}{whose}")))
    return create_model("EverySetting", __base__=Training, **fields)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a labelled corpus, or the folder that align wrote")
    parser.add_argument("--out", type=Path, default=Path("model.safetensors"), help="default: %(default)s")
    add_options(parser, _every_setting())


def run(options: argparse.Namespace) -> int:
    every = _every_setting()
    given = {name: value for name, value in vars(options).items() if name in every.model_fields}
    settings = settings_for(
        **{"model": "maxent"} | (read_config(options.config, every) if options.config else {}) | given
    )

    from efire.engine.progress import progress_bar
    from efire.extractors.base import train
    from efire.text.corpus import corpus_file

    with progress_bar("train") as report:
        train(corpus_file(options.corpus, "train"), options.out, settings, report)
    say(f"The model is in {options.out}.")
    return 0
