"""A whole request: the files to read, the settings, and where the result goes."""

import tempfile
from pathlib import Path

from pydantic import Field

from efire.read.sources import Inputs, Source, sources
from efire.settings import Settings


class Job(Settings, Inputs):
    out: Path = Field(Path("out"), description="the folder for the result")

    @property
    def settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in Settings.model_fields})

    def sources(self) -> dict[str, list[Source]]:
        return {role: sources(getattr(self, role)) for role in Inputs.model_fields}


def run_directly(job: Job) -> None:
    """Without Prefect and without a cache."""
    from efire.pipeline import run_pipeline
    from efire.publish import publishing
    from efire.steps import Runner

    given = job.sources()
    with publishing(job.out) as folder, tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        run_pipeline(Runner(job.settings, Path(scratch)), given, folder)
