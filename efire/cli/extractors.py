import argparse

from efire.engine.terminal import say
from efire.extractors.registry import Entry, entries
from efire.text.packages import install_command, missing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def _lacking(entry: Entry) -> list[str]:
    return missing(*entry.needs) or missing(*["en_core_web_sm"] * ("spacy" in entry.needs))


def run(options: argparse.Namespace) -> int:
    rows = [("extractor", "needs", "installed", "what it is")]
    for name, entry in entries().items():
        absent = _lacking(entry)
        rows.append((name, entry.learns_from, f"lacks {', '.join(absent)}" if absent else "yes", entry.summary))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())
    if absent := sorted({module for entry in entries().values() for module in _lacking(entry)}):
        say(f"For the rest, run in efire's checkout: {install_command(absent)}")
    return 0
