import argparse
from collections import defaultdict

from efire.engine.terminal import say, show_table
from efire.settings.cache import CacheOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("show", "clear"), default="show")
    parser.add_argument("--cache", help=CacheOptions.model_fields["cache"].description)


def run(options: argparse.Namespace) -> int:
    from efire.engine.cache import Cache

    cache = Cache(CacheOptions(cache=options.cache).cache_folder)
    entries = cache.entries()
    holding = f"{len(entries):,} steps, {sum(entries.values()) / 1e6:,.1f} MB"
    if options.action == "clear":
        cache.clear()
        say(f"Cleared {holding} from {cache.folder}.")
        return 0
    sizes = defaultdict(list)
    for entry, size in sorted(entries.items()):
        sizes[entry.name.partition("-")[0]].append(size)
    say(f"{cache.folder} holds {holding}.")
    if sizes:
        rows = [(step, len(each), f"{sum(each) / 1e6:,.1f}") for step, each in sizes.items()]
        show_table("", ("step", "entries", "MB"), rows)
    return 0
