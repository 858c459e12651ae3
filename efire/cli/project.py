import argparse
from pathlib import Path

from efire.engine.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a labelled corpus, or the folder that align wrote")
    parser.add_argument("parallel", type=Path, help="JSON Lines: a `source` sentence and its translation, `target`")
    parser.add_argument("--out", type=Path, default=Path("projected.jsonl"), help="default: %(default)s")


def run(options: argparse.Namespace) -> int:
    from efire.extractors.projection import project
    from efire.text.corpus import corpus_file

    written, read = project(corpus_file(options.corpus, "train"), options.parallel, options.out)
    say(f"{written:,} of {read:,} lines were carried over, and are in {options.out}.")
    if written < read:
        say("The others have no translation, or an entity that was not found in it.")
    return 0
