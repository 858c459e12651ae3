import argparse
from pathlib import Path

from efire.engine.terminal import say
from efire.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        type=Path,
        nargs="+",
        help="documents or JSON Lines (files or folders), or the folder that align wrote",
    )
    parser.add_argument("--model", type=Path, required=True, help="a file that train wrote")
    parser.add_argument("--out", type=Path, default=Path("mentions.parquet"), help="default: %(default)s")
    parser.add_argument(
        "--rank-pairs", action="store_true", help="write an attention model's own ranking of facts instead of mentions"
    )


def run(options: argparse.Namespace) -> int:
    from efire.engine.progress import progress_bar
    from efire.extractors.extraction import extract, rank_pairs
    from efire.text.corpus import corpus_file
    from efire.text.files import text_files

    first, *others = options.corpus
    is_aligned = any(any(first.glob(f"{split}.jsonl*")) for split in ("all", "test", "train"))
    corpus = corpus_file(first, "all", "test") if not others and (is_aligned or first.is_file()) else None
    with progress_bar("extract"):
        if not options.rank_pairs:
            written = f"{extract(corpus or text_files(options.corpus), options.model, options.out):,} mentions"
        elif corpus:
            written = f"{rank_pairs(corpus, options.model, options.out):,} ranked facts"
        else:
            raise InputError("--rank-pairs reads one corpus. Give its file, or the folder that `efire align` wrote.")
    say(f"{written} are in {options.out}.")
    return 0
