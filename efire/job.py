"""A whole request: the files to read, the settings, and where the result goes."""

from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from efire.engine.own_files import MANIFEST
from efire.engine.source import Source
from efire.errors import InputError
from efire.read.sources import Given, Inputs, sources_by_role
from efire.settings import Settings
from efire.settings.cache import CacheOptions


class Job(CacheOptions, Settings, Inputs):
    """What to resolve, how, and where to publish it."""

    out: Path = Field(Path("out"), description="the folder for the result")
    keep: int | None = Field(None, ge=1, description="how many runs to keep in it (default: all)")
    max_p25_drop: float | None = Field(None, ge=0, description="refuse a run whose p25 falls by more than this")
    max_changed: float | None = Field(None, ge=0, le=1, description="refuse a run that changes a larger share of facts")
    dask: str | None = Field(None, description="the address of a Dask scheduler for the flow to spread its work over")

    @model_validator(mode="after")
    def _no_request_is_ignored(self) -> Self:
        from efire.decide.methods import method_of

        method_of(self).admit(self, has_model=self.model is not None)
        return self

    @property
    def settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in Settings.model_fields})

    def sources(self) -> Given:
        if self.out.resolve() in (path.resolve() for path in self.mentions):
            # The next run would take the folder for a result, and read its facts as mentions.
            raise InputError(f"{self.out} is both the mentions and --out. Publish elsewhere, as in {self.out / 'out'}.")
        return {role: list(map(_pinned, found)) for role, found in sources_by_role(dict(self)).items()}

    def publishing(self, given: Given) -> AbstractContextManager[Path]:
        from efire.runs.publish import publishing

        if self.max_p25_drop is not None and not self.gold:
            raise InputError("--max-p25-drop has nothing to measure p25 against. Give --gold too.")
        inputs = [each.path for role in given.values() for each in role if each.path]
        return publishing(self.out, self.keep, self.gate, inputs)

    def gate(self, before: Path, after: Path) -> list[str]:
        """What is wrong with the run `after`."""
        from efire.runs.diff import comparing, p25_of_both, share_changed

        faults = []
        if self.max_p25_drop is not None:
            was, now = p25_of_both(before, after)
            if was - now > self.max_p25_drop:
                faults.append(f"p25 fell from {was:.4f} to {now:.4f}, by more than {self.max_p25_drop:g}")
        if self.max_changed is not None:
            with comparing(before, after) as db:
                if (share := share_changed(db)) > self.max_changed:
                    faults.append(f"{share:.2%} of the facts changed, more than {self.max_changed:.2%}")
        return faults


class Evaluation(BaseModel):
    """Which runs to score, and against what."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    out: Path = Field(description="the folder that the runs were published in")
    gold: Path = Field(description="true facts, as they are known today")
    runs: int = Field(7, ge=1, description="how many of the latest good runs to score")
    min_p25: float = Field(0, ge=0, le=1, description="fail if the latest run's p25 is below this")


def _pinned(source: Source) -> Source:
    """A file of an earlier result is recorded where it lies, since the link to it is about to move."""
    if source.path and (source.path.resolve().parent / MANIFEST).exists():
        return replace(source, path=source.path.resolve())
    return source


def run_directly(job: Job) -> None:
    """Without Prefect and without a cache."""
    from efire.engine.progress import WatchedRunner
    from efire.engine.runner import log
    from efire.engine.scratch import scratch_folder
    from efire.pipeline import run_pipeline

    if job.dask:
        log.warning("resolve works on this machine alone. `efire run` uses the cluster at %s.", job.dask)
    given = job.sources()
    with job.publishing(given) as folder, scratch_folder(folder.parent) as scratch:
        run_pipeline(WatchedRunner(job.settings, scratch), given, folder)
