"""Ingest each file of mentions, or each batch of small ones, on its own."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypedDict

from efire.engine.database import constant, literal
from efire.engine.runner import Runner
from efire.engine.source import Source, unpacked_name
from efire.engine.steps import SETTING, Work, step
from efire.errors import InputError
from efire.ingest.batches import Members, batches, by_grid, load_together
from efire.ingest.graph_nodes import has_nodes, read_nodes
from efire.ingest.labels import match_labels
from efire.ingest.scores import write_tables
from efire.read.columns import Wanted
from efire.read.grid import Grid
from efire.read.keys import NAMING
from efire.read.mentions import Mentions, show_mentions, wanted_of_mentions
from efire.read.sources import Given
from efire.read.tables import GENERAL_RELATION, Table, blaming, open_cells, table_of
from efire.settings.reading import ScoreKind


class FileReport(TypedDict):
    file: int
    format: str
    scores: str
    columns: list[str]
    rows: int
    repeated: int
    skipped: int
    mentions: int
    remarks: list[str]


def ingest_files(run: Runner, given: Given) -> None:
    """Each file or batch is a step of its own, so that a new one costs only itself."""
    mentions = [replace(source, nameless=True) for source in given["mentions"]]
    if not mentions:
        raise InputError("No mentions were given. Name a file, a folder or a DataFrame.")
    systems = {}
    if given["documents"]:
        from efire.read.documents import read_documents

        run(read_documents, given["documents"])
        systems = _systems(mentions)
    run.each(ingest.on(batch[0], batch[1:], [systems.get(each, "") for each in batch]) for batch in batches(mentions))
    run.each(read_nodes.on(source) for source in mentions if has_nodes(source))
    if run.paths("labels"):
        run(match_labels)


def file_reports(run: Runner) -> list[FileReport]:
    """In the order in which the files were given."""
    return [report for reports in run.reports(ingest) for report in reports]


@step(
    may_read=f"{NAMING} documents document_entities",
    writes="scores mentions file_relations",
    may_write="spellings skipped_rows",
)
def ingest(
    work: Work,
    source: Source,
    more: list[Source],
    systems: list[str],
    *,
    column: tuple[str, ...] = SETTING,
    scores: ScoreKind = SETTING,
    unscored: float = SETTING,
    skip_bad_rows: bool = SETTING,
) -> list[FileReport]:
    """Write `scores`, one row for each score, and `mentions`, one row a mention."""
    sources = [source, *more]
    job = _Ingestion(
        work, wanted_of_mentions(column), dict(zip(sources, systems, strict=True)), scores, unscored, skip_bad_rows
    )
    if more:
        groups, alone = by_grid(work.db, sources, job.wanted)
    else:
        groups, alone = {}, sources
    for grid, members in groups.items():
        job.take_together(grid, members)
    for each in alone:
        with blaming(each):
            job.take(open_cells(work.db, each, job.wanted), [each])
    job.join_parts()
    return [job.reports[each] for each in sources]


@dataclass
class _Ingestion:
    work: Work
    wanted: Wanted
    systems: dict[Source, str]
    kind: ScoreKind
    unscored: float
    skip_bad_rows: bool
    reports: dict[Source, FileReport] = field(default_factory=dict)
    parts: list[Path] = field(default_factory=list)

    def take_together(self, grid: Grid, members: Members) -> None:
        """What is refused is halved, until the files agree or the one at fault is alone."""
        sources = [source for source, _ in members]
        try:
            with blaming(sources[0]):
                load_together(self.work.db, grid, members)
                self.take(table_of(self.work.db, sources[0], self.wanted, grid), sources)
        except InputError:
            if len(members) == 1:
                raise
            self.take_together(grid, members[: len(members) // 2])
            self.take_together(grid, members[len(members) // 2 :])

    def join_parts(self) -> None:
        for name in {path.name for part in self.parts for path in part.iterdir()}:
            paths = [part / name for part in self.parts if (part / name).exists()]
            self.work.db.concatenate(paths, self.work.folder / name)

    def take(self, table: Table, sources: Sequence[Source]) -> None:
        folder = Path(tempfile.mkdtemp(dir=self.work.scratch))
        db, files = self.work.db, [int(source.digest[:15], 16) for source in sources]
        systems = [self.systems[source] for source in sources]
        file, system = (f"{constant(each)}[member]" if each[1:] else literal(each[0]) for each in (files, systems))
        opened = show_mentions(db, table, self.wanted, f"{file}::BIGINT", system, self.kind)
        counts = write_tables(
            replace(self.work, folder=folder), opened, files, self.kind, self.unscored, self.skip_bad_rows
        )
        self.parts.append(folder)
        scored, remarks = opened.scored and counts.kind != "ignore", _remarks(opened, counts.kind, self.unscored)
        blank = {}
        if scored and counts.kind == "auto":
            blank = dict(db.rows("SELECT file, count(*) FROM scores WHERE unscored GROUP BY file"))
        for source, number in zip(sources, files, strict=True):
            own = (
                [f"the score is blank in {blank[number]:,} of the rows, which count as unscored"]
                if number in blank
                else []
            )
            self.reports[source] = {
                "file": number,
                "format": "wide table" if opened.spread else table.grid.format,
                "scores": ("probability" if counts.kind == "auto" else counts.kind) if scored else "none",
                "columns": [name for name in opened.columns if not name.endswith("_name")],
                "rows": counts.read[number],
                "repeated": counts.read[number] - counts.used[number] - counts.skipped[number],
                "skipped": counts.skipped[number],
                "mentions": counts.mentions[number],
                "remarks": remarks + own,
            }


def _systems(mentions: list[Source]) -> dict[Source, str]:
    """A short name for each file: its stem, or its whole name where two share one."""
    stems = [unpacked_name(Path(source.name)).stem for source in mentions]
    counts = Counter(stems)
    return {source: stem if counts[stem] == 1 else source.name for stem, source in zip(stems, mentions, strict=True)}


def _remarks(opened: Mentions, scores: ScoreKind, unscored: float) -> list[str]:
    """What was decided about a file. They do not name it, since they are cached by its content."""
    table, remarks = opened.table, []
    if (table.grid.header_row or 1) > 1:
        remarks.append(f"the header is in row {table.grid.header_row}")
    if table.grid.fields or table.grid.format == "GraphRAG":
        remarks.append(f"read as {table.grid.format}")
    if opened.spread:
        aside = [name for index, name in table.others.items() if index not in opened.spread]
        unused = f", and not {', '.join(aside):.200}" if aside else ""
        remarks.append(f"read as a wide table, with {len(opened.spread)} columns as relations{unused}")
    elif not table.grid.headerless:
        names = {field: table.grid.header[index].strip() for field, index in table.places.items()}
        if renamed := [f"`{name}` as the {field}" for field, name in names.items() if name.lower() != field]:
            remarks.append(f"read {', '.join(renamed)}")
    if table.untyped and "relation" not in table.places:
        remarks.append(
            f"the edges have no type, so each is `{GENERAL_RELATION}`{', with no direction' * table.undirected}"
        )
    if not opened.spread and table.unused:
        remarks.append(f"did not use {', '.join(table.unused):.200} (see --column)")
    if scores == "ignore" or not opened.scored:
        remarks.append(f"no scores, so each row scores {unscored}")
    elif scores != "auto":
        remarks.append(f"scores read as {scores}")
    return remarks
