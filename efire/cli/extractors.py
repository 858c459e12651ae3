import argparse

from efire.engine.terminal import say
from efire.extractors.registry import entries
from efire.text.packages import install_command, missing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(options: argparse.Namespace) -> int:
    rows = [("extractor", "needs", "installed", "what it is")]
    for name, entry in entries().items():
        absent = missing(*entry.needs)
        rows.append((name, entry.learns_from, f"lacks {', '.join(absent)}" if absent else "yes", entry.summary))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())
    if absent := missing(*{module for entry in entries().values() for module in entry.needs}):
        say(f"For the rest, run in efire's checkout: {install_command(absent)}")
    return 0
