"""A whole request: the files to read, the settings, and where the result goes."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from pydantic import BaseModel, ByteSize, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from efire.engine.own_files import MANIFEST
from efire.engine.source import Source
from efire.errors import InputError
from efire.read.sources import Given, Inputs, read_with, sources_by_role
from efire.runs.verdicts import with_verdicts
from efire.settings import Settings
from efire.settings.cache import CacheOptions
from efire.settings.groups import group_schema

if TYPE_CHECKING:
    from efire.engine.runner import Runner
    from efire.runs.publish import Draft, Outcome

# The most bytes of input that a schedule keeps, unless its job says otherwise.
SCHEDULED_INPUTS = ByteSize(10**9)


class Paths(BaseModel):
    """Reads paths as a shell would. In a form or a deployment, none has."""

    @field_validator("*", mode="before")
    @classmethod
    def _expanded(cls, given: Any, info: ValidationInfo) -> Any:
        kind = cls.model_fields[info.field_name or ""].annotation
        if Path not in (kind, *get_args(kind)):
            return given
        return list(map(_path, given)) if isinstance(given, list | tuple) else _path(given)


class Job(CacheOptions, Settings, Inputs, Paths):
    """What to resolve, how, and where to publish it."""

    model_config = ConfigDict(json_schema_extra=group_schema)

    out: Path = Field(Path("out"), description="the folder for the result")
    trial: bool = Field(False, description="try these settings: keep the run and compare it, but do not publish it")
    keep: int | None = Field(None, ge=1, description="how many runs to keep in it (default: all)")
    keep_inputs: ByteSize | None = Field(
        None, description="room for copies of the inputs, for `efire rerun` (default: 1GB on a schedule, else 0)"
    )
    max_p25_drop: float | None = Field(None, ge=0, description="refuse a run whose p25 falls by more than this")
    max_changed: float | None = Field(None, ge=0, le=1, description="refuse a run that changes a larger share of facts")
    dask: str | None = Field(None, description="the address of a Dask scheduler for the flow to spread its work over")

    @model_validator(mode="after")
    def _no_request_is_ignored(self) -> Self:
        from efire.decide.methods import method_of

        method_of(self).admit(self, has_model=self.model is not None)
        if self.max_p25_drop is not None and not self.gold:
            raise InputError("--max-p25-drop has nothing to measure p25 against. Give --gold too.")
        return self

    @property
    def settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in Settings.model_fields})

    def sources(self) -> Given:
        if self.out.resolve() in (path.resolve() for path in self.mentions):
            # The next run would take the folder for a result, and read its facts as mentions.
            raise InputError(f"{self.out} is both the mentions and --out. Publish elsewhere, as in {self.out / 'out'}.")
        given = sources_by_role(with_verdicts(dict(self), self.out))
        return {role: list(map(_pinned, found)) for role, found in given.items()}

    def begin(self, draft: "Draft") -> Given:
        """Find the inputs, and copy those that are to be kept."""
        from efire.runs.sharing import copy_inputs

        given = self.sources()
        files = [each for role in given.values() for each in role if each.path]
        draft.make_room([each.file for each in files])
        if self.keep_inputs:
            copy_inputs(
                [each for file in files for each in (file, *read_with(file))],
                self.out / "runs",
                self.keep_inputs,
                draft.scratch,
            )
        return given

    def publish(self, draft: "Draft", outcome: "Outcome") -> None:
        draft.file(outcome, self.keep, self.keep_inputs or 0)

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


class Evaluation(Paths):
    """Which runs to score, and against what."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    out: Path = Field(description="the folder that the runs were published in")
    gold: Path = Field(description="true facts, as they are known today")
    runs: int = Field(7, ge=1, description="how many of the latest good runs to score")
    min_p25: float = Field(0, ge=0, le=1, description="fail if the latest run's p25 is below this")


def job_name(out: Path) -> str:
    """After the folder of its result, as in `news-out`."""
    return "-".join(Path(os.path.normpath(out.absolute())).parts[1:][-2:]) or "out"


def _path(given: object) -> object:
    if isinstance(given, str) and not given.strip():
        raise ValueError("it is empty. Give a path")
    return os.path.expanduser(given) if isinstance(given, str | Path) else given  # noqa: PTH111 (this one cannot fail)


def _pinned(source: Source) -> Source:
    """A file of an earlier result is recorded where it lies, since the link to it is about to move."""
    if source.path and (source.path.resolve().parent / MANIFEST).exists():
        return replace(source, path=source.path.resolve())
    return source


def run_directly(job: Job, runner: "type[Runner] | None" = None) -> "Outcome":
    """Without Prefect and without a cache."""
    from efire.engine.notes import collecting_notes
    from efire.engine.progress import WatchedRunner
    from efire.engine.runner import log
    from efire.engine.scratch import scratch_folder
    from efire.pipeline import run_pipeline
    from efire.runs.publish import drafting

    with collecting_notes(), drafting(job.out) as draft:
        if job.dask:
            log.warning("resolve works on this machine alone. `efire run` uses the cluster at %s.", job.dask)
        given = job.begin(draft)
        with scratch_folder(draft.scratch) as scratch:
            run_pipeline((runner or WatchedRunner)(job.settings, scratch), given, draft.folder)
        with draft.closed():
            job.publish(draft, outcome := draft.judge(job.gate, job.trial))
    outcome.require_accepted()
    return outcome
