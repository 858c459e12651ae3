"""efire's constraints, for bootstrapping to consult between its rounds."""

from pathlib import Path

from efire.engine.notes import collecting_notes
from efire.extractors.base import Found
from efire.extractors.bootstrapping import Judge, Triple
from efire.extractors.extraction import write_mentions
from efire.result import resolve


def judge_by(constraints: list[Path], scratch: Path) -> Judge:
    def rejected(mentions: list[Found]) -> set[Triple]:
        write_mentions(
            (each._replace(subject_type=None, object_type=None) for each in mentions), scratch / "round.parquet"
        )
        # The paper's method, which rejects for conflicts alone and leaves names as they are.
        with collecting_notes(shown=False):
            result = resolve(scratch / "round.parquet", constraints=constraints, method="efire-1s")
        return set(result.query("SELECT subject, relation, object FROM rejected").itertuples(index=False, name=None))

    return rejected
