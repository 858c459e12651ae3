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

    write, written = (rank_pairs, "ranked facts") if options.rank_pairs else (extract, "mentions")
    with progress_bar("extract"):
        count = write(corpus_file(options.corpus, "all", "test"), options.model, options.out)
    say(f"{count:,} {written} are in {options.out}.")
    return 0
