"""What a provider of evidence is: a step that gives candidates some terms, each with its weight and its wording."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from efire.engine.runner import Runner
from efire.engine.steps import Step, Work


class Term(NamedTuple):
    """Each is measured so that more is better, which keeps every default weight positive."""

    weight: float
    meaning: str
    # Said of a doubtful candidate when this term is its worst. A term that is never negative has none.
    doubt: str = ""


@dataclass(frozen=True)
class Provider:
    """Its step adds a part to the table `terms`, unless the setting `switch` is off or it has nothing to go on."""

    step: Step[..., Any]
    terms: dict[str, Term]
    switch: str | None = None
    applies: Callable[[Runner], bool] = lambda run: True


def save_arrays(work: Work, columns: str = "*", **terms: NDArray[Any]) -> None:
    """Write `terms` from arrays in the order of `beliefs`. `columns` selects from those, and adds any notes."""
    ids = work.db.arrays("SELECT id FROM beliefs")["id"]
    # Rounding keeps the last digits of a sum out of the result.
    work.db.show("measured", id=ids, **{name: np.round(values, 6) for name, values in terms.items()})
    work.db.execute(f"CREATE VIEW provided AS SELECT {columns} FROM measured")
    _save_provided(work)


def save_terms(work: Work, view: str) -> None:
    """Write `terms` from a view with a candidate's `id`, a column for each term, and for some a column TERM_note."""
    work.db.execute(f"CREATE TABLE provided AS FROM {view}")
    _save_provided(work)


def _save_provided(work: Work) -> None:
    columns = work.db.columns("provided")
    rows = " UNION ALL ".join(
        f"""SELECT id::INTEGER AS id, '{term}' AS term, coalesce({term}, 0)::DOUBLE AS value, {note}::VARCHAR AS note
        FROM provided WHERE {term} <> 0 OR {note} IS NOT NULL"""
        for term in columns
        if term != "id" and not term.endswith("_note")
        for note in [f"{term}_note" if f"{term}_note" in columns else "NULL"]
    )
    work.db.write(f"({rows})", work.folder / "terms.parquet", ordered=False)
