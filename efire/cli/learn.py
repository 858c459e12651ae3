import argparse
from pathlib import Path

from pydantic import Field

from efire.cli.options import add_options, read_options
from efire.engine.terminal import say
from efire.job import Job

# The options of a run that bear on constraints.
OPTIONS = ("kb", "constraints", "entity_aliases", "relation_aliases", "normalize", "out", "memory_limit", "threads")


class LearnJob(Job):
    kb: list[Path] = Field(min_length=1, description="knowledge bases, ontologies, shapes or schemas")
    mentions: list[Path] = Field([], description="keep to the relations of these mentions, spelt as they are there")
    out: Path = Field(Path("constraints.tsv"), description="a .tsv or .csv file, or a .yaml file to draft a schema")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, LearnJob, positional="kb", only=(*OPTIONS, "mentions", "column", "scores", "skip_bad_rows"))


def run(options: argparse.Namespace) -> int:
    job = read_options(options, LearnJob)

    from efire.constraints.learn import learn

    say(learn(job.sources(), job.settings, job.out))
    return 0
