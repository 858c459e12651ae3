import argparse
from pathlib import Path

from efire.cli.options import add_options, read_options
from efire.engine.terminal import say
from efire.extractors.settings import TrainSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="labelled lines in OpenNRE's format, or the folder that align wrote")
    parser.add_argument("--out", type=Path, default=Path("model.safetensors"), help="default: %(default)s")
    add_options(parser, TrainSettings)


def run(options: argparse.Namespace) -> int:
    settings = read_options(options, TrainSettings)

    from efire.engine.progress import progress_bar
    from efire.extractors.base import train
    from efire.text.corpus import corpus_file

    with progress_bar("train") as report:
        train(corpus_file(options.corpus, "train"), options.out, settings, report)
    say(f"The model is in {options.out}.")
    return 0
