"""A file of mentions, long or wide, as one row for each score."""

import re
from dataclasses import dataclass, replace

from efire.engine.database import Database, literal
from efire.read.columns import Wanted, plain
from efire.read.tables import Table, changes, require
from efire.settings.fields import DETAILS, MENTION_FIELDS, TRIPLE
from efire.settings.reading import ScoreKind

_NOT_A_RELATION = re.compile(
    r"(.*_)?(id|idx|index|start|end|pos|offset|row|line|count|year|weight|degree|label|gold)|unnamed.*"
)
_FLOATS = ("DOUBLE", "FLOAT")
_NO_RELATION = ("na", "n/a", "no_relation", "norelation")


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


def wanted_of_mentions(column: tuple[str, ...]) -> Wanted:
    return Wanted(TRIPLE, MENTION_FIELDS[len(TRIPLE) :], column)


def show_mentions(db: Database, table: Table, wanted: Wanted, file: str, system: str, kind: ScoreKind) -> Mentions:
    """Make the view `every_row`. `file` and `system` are SQL: the latter is the source of DocRED results."""
    if spread := _relation_columns(db, table, wanted, kind == "percent"):
        table = _without_relation(table)
    else:
        require(db, table, wanted)

    fields = {name: table.field(name) for name in MENTION_FIELDS}
    present = [name for name in wanted.optional if name in table.places]
    for name, kinds in (("score", _FLOATS), ("mention_id", ("BIGINT", "INTEGER"))):
        if name in present and table.types[table.places[name]] in kinds:
            fields[name] = f"c{table.places[name]}::{kinds[0]}"
    if table.grid.format == "DocRED results":
        fields["source"] = f"coalesce({fields['source']}, {system})"
        present.append("source")
    rows = "cells"
    if "document" in present and db.has("documents"):
        rows += f" LEFT JOIN documents d(text_of, text) ON text_of = {fields['document']}"
        fields["sentence"] = f"coalesce({fields['sentence']}, text)"
        present.append("sentence")
    if extra := _extra(table, spread):
        fields["extra"] = extra
        present.append("extra")
    kept, entry = table.filled, "entry"
    if spread:
        floats = all(table.types[index] in _FLOATS for index in spread)
        scores = ", ".join(f"c{index}::DOUBLE" if floats else f"score_text(c{index}::VARCHAR)" for index in spread)
        names = ", ".join(map(literal, spread.values()))
        rows = f"(SELECT *, unnest([{names}]) AS heading, unnest([{scores}]) AS cell FROM {rows} WHERE {kept})"
        if kind.startswith("independent") or kind == "ignore":
            entry = f"entry * {len(spread) + 1} + list_position([{names}], heading)"
        fields |= {"relation": "heading", "score": "cell", "mention_id": "NULL::VARCHAR"}
        # A blank cell is a score that is not listed.
        kept = "cell IS NOT NULL OR fault IS NOT NULL"
    fields["spelt"] = fields["relation"]
    if spread or changes(db, "relation_or_na", fields["spelt"], few=True):
        fields["relation"] = f"relation_or_na({fields['spelt']})"
    fields["fault"] = table.fault
    selected = ", ".join(f"{expression} AS {name}" for name, expression in fields.items())
    places = f"{file} AS file, {entry} AS entry, row, excused"
    db.execute(f"CREATE OR REPLACE VIEW every_row AS SELECT {places}, {selected} FROM {rows} WHERE {kept}")
    columns = [
        name for name in ("score", "mention_id", *DETAILS, "subject_name", "object_name", "extra") if name in present
    ]
    return Mentions(table, columns, spread)


def _extra(table: Table, spread: dict[int, str]) -> str | None:
    """An expression for the columns that are no field, as JSON. Without scores, ids only tell rows apart."""
    kept = {name: f"c{index}" for index, name in table.others.items() if index not in spread}
    if "mention_id" in table.places and "score" not in table.places and not spread:
        kept["mention_id"] = table.field("mention_id")
    if table.undirected:
        kept["undirected"] = "true"
    given = f"c{table.places['extra']}" if "extra" in table.places else None
    if not kept:
        return given
    made = f"json_object({', '.join(f'{literal(name)}, {kept[name]}' for name in sorted(kept))})"
    return f"json_merge_patch(coalesce({given}, '{{}}'), {made})::VARCHAR" if given else f"{made}::VARCHAR"


def _without_relation(table: Table) -> Table:
    return replace(table, places={name: index for name, index in table.places.items() if name != "relation"})


def _relation_columns(db: Database, table: Table, wanted: Wanted, percent: bool) -> dict[int, str]:
    """Two or more columns of numbers, in a table that has a pair and no score.

    Beside a column for NA, one named `label` or `relation` is the annotation that the scores are judged against.
    """
    if (
        not {"subject", "object"} <= table.places.keys()
        or "score" in table.places
        or table.untyped
        or table.grid.fields
    ):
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
