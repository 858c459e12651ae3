"""A file of mentions, long or wide, as one row for each score."""

import re
from dataclasses import dataclass, replace

from efire.engine.database import Database, literal
from efire.engine.source import Source
from efire.read.columns import Wanted, plain
from efire.read.tables import Table, changes, is_graphrag, open_cells, require
from efire.settings.fields import DETAILS, MENTION_FIELDS, TRIPLE

_NOT_A_RELATION = re.compile(
    r"(.*_)?(id|idx|index|start|end|pos|offset|row|line|count|year|weight|degree|label|gold)|unnamed.*"
)
_FLOATS = ("DOUBLE", "FLOAT")
_NO_RELATION = ("na", "n/a", "no_relation")


@dataclass(frozen=True)
class Mentions:
    table: Table
    # The optional columns that it has.
    columns: list[str]
    # The relations that have a column each, if the table is wide.
    spread: dict[int, str]

    @property
    def scored(self) -> bool:
        return bool(self.spread) or "score" in self.table.places


def open_mentions(db: Database, source: Source, column: tuple[str, ...], system: str, percent: bool) -> Mentions:
    """Make the view `every_row`. `system` is the source of DocRED results, which do not name theirs."""
    wanted = Wanted(TRIPLE, MENTION_FIELDS[len(TRIPLE) :], column)
    table = open_cells(db, source, wanted)
    if spread := _relation_columns(db, table, wanted, percent):
        table = _without_relation(table)
    else:
        require(db, table, wanted)

    fields = {name: table.field(name) for name in MENTION_FIELDS}
    present = [name for name in wanted.optional if name in table.places]
    for name, kinds in (("score", _FLOATS), ("mention_id", ("BIGINT", "INTEGER"))):
        if name in present and table.types[table.places[name]] in kinds:
            fields[name] = f"c{table.places[name]}::{kinds[0]}"
    if table.grid.format == "DocRED results":
        fields["source"] = f"coalesce({fields['source']}, {literal(system)})"
        present.append("source")
    rows = "cells"
    if "document" in present and db.has("documents"):
        rows += f" LEFT JOIN documents d(text_of, text) ON text_of = {fields['document']}"
        fields["sentence"] = f"coalesce({fields['sentence']}, text)"
        present.append("sentence")
    if others := {index: name for index, name in table.others.items() if index not in spread}:
        pairs = ", ".join(f"{literal(name)}, c{index}" for index, name in others.items())
        fields["extra"] = f"json_object({pairs})::VARCHAR"
        present.append("extra")
    kept = table.filled
    if spread:
        floats = all(table.types[index] in _FLOATS for index in spread)
        scores = ", ".join(f"c{index}::DOUBLE" if floats else f"score_text(c{index}::VARCHAR)" for index in spread)
        names = ", ".join(map(literal, spread.values()))
        rows = f"(SELECT *, unnest([{names}]) AS heading, unnest([{scores}]) AS cell FROM {rows} WHERE {kept})"
        fields |= {"relation": "heading", "score": "cell", "mention_id": "entry"}
        # A blank cell is a score that is not listed.
        kept = "cell IS NOT NULL OR fault IS NOT NULL"
    fields["spelt"] = fields["relation"]
    if spread or changes(db, "relation_or_na", fields["spelt"]):
        fields["relation"] = f"relation_or_na({fields['spelt']})"
    fields["fault"] = table.fault
    selected = ", ".join(f"{expression} AS {name}" for name, expression in fields.items())
    db.execute(f"CREATE VIEW every_row AS SELECT entry, row, excused, {selected} FROM {rows} WHERE {kept}")
    columns = [
        name for name in ("score", "mention_id", *DETAILS, "subject_name", "object_name", "extra") if name in present
    ]
    return Mentions(table, columns, spread)


def _without_relation(table: Table) -> Table:
    return replace(table, places={name: index for name, index in table.places.items() if name != "relation"})


def _relation_columns(db: Database, table: Table, wanted: Wanted, percent: bool) -> dict[int, str]:
    """Two or more columns of numbers, in a table that has a pair and no score.

    Beside a column for NA, one named `label` or `relation` is the annotation that the scores are judged against.
    """
    if not {"subject", "object"} <= table.places.keys() or "score" in table.places or is_graphrag(table):
        return {}
    others = _without_relation(table).others
    others = {index: name for index, name in others.items() if not _NOT_A_RELATION.fullmatch(plain(name))}
    has_na = any(plain(name) in _NO_RELATION for name in others.values())
    if len(others) < 2 or table.grid.headerless or "relation" in wanted.chosen:
        return {}
    if "relation" in table.places and not has_na:
        return {}
    verdicts = ", ".join(
        "true" if table.types[index] in _FLOATS else f"holds_scores(c{index}::VARCHAR, {percent})" for index in others
    )
    *numeric, _ = db.rows(f"SELECT {verdicts}, count(*) FROM cells WHERE {table.filled}")[0]
    spread = {index: name for (index, name), holds in zip(others.items(), numeric, strict=True) if holds}
    return spread if len(spread) > 1 else {}
