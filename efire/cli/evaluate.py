import argparse
import json
from pathlib import Path
from typing import Any

from efire.engine.terminal import say, show_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", nargs="+", type=Path, metavar="FACTS", help="run folders or files of triples; the first is the base"
    )
    parser.add_argument("--gold", required=True, type=Path, metavar="FILE", help="the true facts")
    parser.add_argument("--labels", type=Path, metavar="FILE", help="leave the entity pairs in this file out")
    parser.add_argument("--json", action="store_true", help="print a JSON list, with an object for each result")


def run(options: argparse.Namespace) -> int:
    from efire.runs.compare import compare

    scored = compare(options.results, options.gold, options.labels)
    cards = [{"result": str(path)} | card for path, card in zip(options.results, scored, strict=True)]
    if options.json:
        print(json.dumps(cards, indent=2))
    else:
        _show(cards)
    return 0


def _show(cards: list[dict[str, Any]]) -> None:
    from efire.runs.compare import RESAMPLES
    from efire.runs.evaluate import METRICS, overlap_sentence

    shares = (*METRICS, "precision", "recall")
    cuts = [cut for cut in (100, 1000) if all(cut in card["precision_at"] for card in cards)]
    show_table(
        "Against the gold",
        ("result", "facts", "correct", *shares, *(f"P@{cut}" for cut in cuts)),
        (
            [card["result"], f"{card['facts']:,}", f"{card['correct']:,}"]
            + [f"{share:.4f}" for share in (*(card[name] for name in shares), *map(card["precision_at"].get, cuts))]
            for card in cards
        ),
    )
    if others := cards[1:]:
        interval = "{value:+z.4f} [{low:+z.4f}, {high:+z.4f}]".format_map
        show_table(
            f"Difference from {cards[0]['result']}",
            ("result", *METRICS),
            ([card["result"], *map(interval, card["difference"].values())] for card in others),
        )
        say(f"In brackets: 95% intervals, from {RESAMPLES:,} paired resamples of subjects.")
    for sentence in dict.fromkeys(card["protocol"] for card in cards):
        say(sentence)
    for card in cards:
        if card["ranked_by"] != "rank":
            order = "ranked by score." if card["ranked_by"] else "no rank or score column, so all its facts are tied."
            say(f"{card['result']}: {order}")
        if overlap := overlap_sentence(card):
            say(f"{card['result']}: {overlap}")
