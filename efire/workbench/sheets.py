"""A person's verdicts, in the CSV files that --labels, --merges and --constraints read.

The files are the only record, so two tabs, two servers and an editor all see the same.
"""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from efire.engine.scratch import locked
from efire.engine.writing import replacing
from efire.errors import InputError
from efire.runs.verdicts import verdict_file

Cells = dict[str, str]
Key = tuple[str, ...]
# As the macros as_text and from_text have it: a spreadsheet would run such a cell, but for an apostrophe.
FORMULA, ESCAPED = re.compile(r"^(?='*[=+\-@\t\r])"), re.compile(r"^'(?='*[=+\-@\t\r])")
SPELLINGS = dict.fromkeys(("y", "true", "t", "1"), "yes") | dict.fromkeys(("n", "false", "f", "0"), "no")


@dataclass(frozen=True)
class Sheet:
    """A blank verdict says that the person looked, and could not tell."""

    role: str
    keys: tuple[str, ...]
    column: str
    verdicts: tuple[str, ...]
    further: tuple[str, ...] = ()

    def key(self, cells: Cells) -> Key:
        key = [cells.get(name, "") for name in self.keys]
        is_symmetric = self.role == "merges" or (key[0] in ("S-S", "O-O") and self.role == "constraints")
        return (key[0], *sorted(key[1:])) if is_symmetric else tuple(key)

    def verdict(self, cells: Cells) -> str:
        word = cells[self.column].strip().lower()
        return SPELLINGS.get(word, word)

    def marks(self, out: Path) -> dict[Key, str]:
        return {self.key(cells): self.verdict(cells) for cells in self.read(out)}

    def read(self, out: Path) -> list[Cells]:
        path = verdict_file(out, self.role)
        if not path.exists():
            return []
        remedy = f"Save it as CSV in UTF-8, with commas and the columns {', '.join((*self.keys, self.column))}."
        try:
            with path.open(encoding="utf-8-sig", newline="") as file:
                reader = csv.DictReader(file, restval="")
                rows = list(reader)
                lacking = {*self.keys, self.column} - set(reader.fieldnames or ())
        except (UnicodeError, csv.Error) as error:
            raise InputError(f"{path} cannot be read: {error}. {remedy}") from None
        if lacking or any(None in row for row in rows):
            raise InputError(f"{path} has other columns than the workbench wrote. {remedy}")
        return [{name: ESCAPED.sub("", cell) for name, cell in row.items()} for row in rows if any(row.values())]

    def put(self, out: Path, cells: Cells, verdict: str | None) -> str | None:
        """Record a verdict, or with None withdraw it. It is on the disk when this returns the one before."""
        if verdict not in (None, *self.verdicts):
            raise InputError(f"A verdict on {self.role} is one of {self.verdicts}, not {verdict!r}.")
        if not all(cells.get(name) for name in self.keys[: 2 if self.role == "constraints" else 3]):
            raise InputError(f"A verdict on {self.role} needs its {', '.join(self.keys)}.")
        path = verdict_file(out, self.role)
        path.parent.mkdir(parents=True, exist_ok=True)
        with locked(path.with_name(".efire-lock")):
            rows, key = self.read(out), self.key(cells)
            before = next((row for row in rows if self.key(row) == key), None)
            # Columns that the user added stay.
            header = dict.fromkeys((*self.keys, self.column, *self.further, *(rows[0] if rows else ())))
            rows = [row for row in rows if self.key(row) != key]
            if verdict is not None:
                given = {name: cells[name] for name in (*self.keys, *self.further) if name in cells}
                rows.append((before or {}) | given | {self.column: verdict})
            with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
                writer = csv.DictWriter(file, list(header))
                writer.writeheader()
                writer.writerows({name: FORMULA.sub("'", cell) for name, cell in row.items()} for row in rows)
        return None if before is None else self.verdict(before)


LABELS = Sheet("labels", ("subject", "relation", "object"), "correct", ("yes", "no", ""))
MERGES = Sheet("merges", ("kind", "name", "other"), "same", ("yes", "no", ""), ("reversed",))
CONSTRAINTS = Sheet("constraints", ("kind", "relation", "other"), "action", ("allow", "forbid"))
SHEETS = {sheet.role: sheet for sheet in (LABELS, MERGES, CONSTRAINTS)}
