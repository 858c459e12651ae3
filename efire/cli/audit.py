import argparse
from pathlib import Path

from pydantic import Field

from efire.audit import SUSPECT
from efire.cli.options import add_options, read_options
from efire.engine.terminal import say, show_table
from efire.job import Job

OPTIONS = ("kb", "constraints", "labels", "entity_aliases", "relation_aliases", "normalize", "skip_bad_rows", "out")
SHOWN = 10


class AuditJob(Job):
    kb: list[Path] = Field(min_length=1, description="the graph: files, folders or globs")
    mentions: list[Path] = Field([])
    out: Path = Field(Path("audit"), description="the folder for what is found")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, AuditJob, positional="kb", only=(*OPTIONS, "memory_limit", "threads"))


def run(options: argparse.Namespace) -> int:
    job = read_options(options, AuditJob)

    from efire.audit.run import audit
    from efire.engine.database import Database

    found = audit(job.model_copy(update={"mentions": []}).sources(), job.settings, job.out)
    with Database() as db:
        db.view("audit", job.out / "audit.parquet")
        rows = db.rows(
            "SELECT format('{:.2f}', suspicion), format('({}, {}, {})', subject, relation, object), reason, suggestion "
            f"FROM audit WHERE suspicion >= {SUSPECT} LIMIT {SHOWN}"
        )
    if rows:
        show_table("The most suspect facts", ("suspicion", "fact", "why", "likelier value"), rows)
    say(
        f"{found['suspects']:,} of {found['facts']:,} facts are worth a look, "
        f"and {found['duplicates']:,} pair{'s' * (found['duplicates'] != 1)} of entities may be one."
    )
    say(f"Files are in {job.out}: audit.csv, duplicates.csv and report.html.")
    return 0
