import argparse
from pathlib import Path

from efire import example
from efire.cli.run import run_flow
from efire.engine.terminal import say, show_table
from efire.job import Job

SHOWN = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("efire-demo"), help="the result's folder (default: efire-demo)"
    )


def run(options: argparse.Namespace) -> int:
    say("The example is synthetic: a simulated extractor's mentions of well-known places, people and companies.")
    say(f"Its files are in {example.FOLDER}. Starting the Prefect flow, which takes a few seconds.\n")
    run_flow(
        Job(mentions=[example.MENTIONS, example.MODEL_OUTPUT], kb=[example.KB], gold=example.GOLD, out=options.out)
    )
    _show(options.out)
    return 0


def _show(out: Path) -> None:
    from efire.cli.overview import show_overview
    from efire.explain.decisions import records
    from efire.explain.wording import reason, triple
    from efire.runs.folder import open_run

    with open_run(out) as db:
        kept = records(db, f"(FROM facts LIMIT {SHOWN})")
        merged = db.rows(f"SELECT name, merged_into, reason FROM names ORDER BY kind, name LIMIT {SHOWN}")
        db.run("explain/telling_rejections", most=SHOWN)
        rejected = records(db, "telling_rejections")
    best = [(row["rank"], triple(row), row["mentions"], f"{row['score']:.3f}") for row in kept]
    show_table("The best facts kept", ("rank", "fact", "mentions", "score"), best)
    show_table("Some that were rejected", ("candidate", "why"), [(triple(row), reason(row)) for row in rejected])
    show_table("Some names that were merged", ("name", "into", "why"), merged)
    show_overview(out)
    say(f'Open {out / "report.html"}, or try: efire explain {out} "United States" capital')
