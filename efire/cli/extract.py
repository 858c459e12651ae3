import argparse
from pathlib import Path

from efire.engine.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a document, JSON Lines, or the folder that align wrote")
    parser.add_argument("--model", type=Path, required=True, help="a file that train wrote")
    parser.add_argument("--out", type=Path, default=Path("mentions.parquet"), help="default: %(default)s")
    parser.add_argument(
        "--rank-pairs", action="store_true", help="write an attention model's own ranking of facts instead of mentions"
    )


def run(options: argparse.Namespace) -> int:
    from efire.engine.progress import progress_bar
    from efire.extractors.extraction import extract, rank_pairs
    from efire.text.corpus import corpus_file

    files = corpus_file(options.corpus, "all", "test"), options.model, options.out
    with progress_bar("extract"):
        count = rank_pairs(*files) if options.rank_pairs else extract(*files, source=options.model.stem)
    say(f"{count:,} {'ranked facts' if options.rank_pairs else 'mentions'} are in {options.out}.")
    return 0
