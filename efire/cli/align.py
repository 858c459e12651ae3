import argparse

from efire.cli.options import add_options, read_options
from efire.settings import Settings
from efire.terminal import say
from efire.text.settings import AlignJob


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, AlignJob, "text", only=AlignJob.model_fields.keys() - Settings.model_fields.keys())


def run(options: argparse.Namespace) -> int:
    job = read_options(options, AlignJob)

    from efire.progress import WatchedRunner
    from efire.scratch import scratch_folder
    from efire.text.pipeline import align_text
    from efire.writing import copy_into

    with scratch_folder(job.out) as scratch:
        corpus = align_text(WatchedRunner(job, scratch), job)
        copy_into(job.out, list(corpus.folder.iterdir()))
    counts = corpus.info
    say(f"{job.out / 'all.jsonl'}: {counts['mentions']:,} mentions, to extract from")
    for split in ("train", "test"):
        say(f"{job.out / split}.jsonl: {counts[f'{split}_lines']:,} labelled lines, {counts[f'{split}_facts']:,} facts")
    return 0
