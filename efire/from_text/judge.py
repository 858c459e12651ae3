"""efire's constraints, for bootstrapping to consult between its rounds."""

import tempfile
from pathlib import Path

from efire.engine.notes import collecting_notes
from efire.engine.runner import Runner
from efire.extractors.base import Found
from efire.extractors.bootstrapping import Judge, Triple
from efire.extractors.extraction import write_mentions
from efire.pipeline import run_stages
from efire.read.sources import sources_by_role
from efire.settings import Settings


def judge_by(constraints: list[Path], scratch: Path) -> Judge:
    """By the ILP of the paper's method, which rejects for conflicts alone and leaves names as they are."""

    def rejected(mentions: list[Found]) -> set[Triple]:
        with tempfile.TemporaryDirectory(dir=scratch) as folder, collecting_notes(shown=False):
            run, path = Runner(Settings(method="efire-1s"), Path(folder)), Path(folder, "round.parquet")
            write_mentions((each._replace(subject_type=None, object_type=None) for each in mentions), path)
            with run.warm_engine():
                run_stages(run, sources_by_role({"mentions": path, "constraints": constraints}))
                with run.database("rejected") as db:
                    return set(db.rows("SELECT subject, relation, object FROM rejected"))

    return rejected
