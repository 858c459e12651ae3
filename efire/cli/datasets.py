import argparse
import os
import shlex
from pathlib import Path

from efire.engine.terminal import say, show_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="the set to download; without one, the sets are listed")
    parser.add_argument("--out", type=Path, help="the folder for the set (default: data/NAME)")
    parser.add_argument("--resolve", action="store_true", help="also resolve and score it, into that folder's out/")
    parser.add_argument(
        "--base-url",
        default=os.environ.get("EFIRE_DATASETS_URL") or "https://raw.githubusercontent.com",
        help="what serves OWNER/REPOSITORY/COMMIT/PATH (default: $EFIRE_DATASETS_URL or %(default)s)",
    )


def run(options: argparse.Namespace) -> int:
    from efire.cli import main
    from efire.errors import InputError
    from efire.experiments.datasets import DATA_SETS, fetch, files_of

    if not options.name:
        sizes = {name: sum(int(file["bytes"]) for file in files_of(name)) for name in DATA_SETS}
        rows = [
            (name, f"{sizes[name] / 1e6:.0f} MB", data.contents, data.credit, data.licence)
            for name, data in DATA_SETS.items()
        ]
        show_table("Download one with: efire datasets NAME", ("name", "size", "contents", "credit", "licence"), rows)
        return 0
    if options.name not in DATA_SETS:
        raise InputError(f"There is no data set {options.name!r}. Choose from {', '.join(DATA_SETS)}.")
    folder, data = options.out or Path("data", options.name), DATA_SETS[options.name]
    fetch(options.name, folder, options.base_url)
    say(f"{data.credit}\n{data.licence}\nmentions.csv, kb.tsv and gold.tsv are in {folder}.")
    resolving = ["resolve", "--config", str(folder / "efire.toml"), "--out", str(folder / "out")]
    if options.resolve:
        return main(resolving)
    say(f"Next: efire {shlex.join(resolving)}")
    return 0
