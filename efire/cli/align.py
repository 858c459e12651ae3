import argparse

from efire.cli.options import add_options, read_options
from efire.engine.terminal import say
from efire.extractors.settings import AlignJob
from efire.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, AlignJob, "text", only=AlignJob.model_fields.keys() - Settings.model_fields.keys())


def run(options: argparse.Namespace) -> int:
    job = read_options(options, AlignJob)

    from efire.engine.progress import WatchedRunner
    from efire.engine.scratch import scratch_folder
    from efire.engine.writing import copy_into
    from efire.from_text import align_text

    with scratch_folder(job.out) as scratch:
        corpus = align_text(WatchedRunner(job, scratch), job)
        copy_into(job.out, list(corpus.folder.iterdir()))
    counts = corpus.report
    say(f"{job.out / 'all.jsonl'}: {counts['mentions']:,} mentions, to extract from")
    for split in ("train", "test"):
        say(f"{job.out / split}.jsonl: {counts[f'{split}_lines']:,} labelled lines, {counts[f'{split}_facts']:,} facts")
    return 0
