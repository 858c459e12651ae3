"""What a run's merges have to do with a question."""

import csv
import io

from efire.engine.database import Database

SHOWN = 8


def kept_names(db: Database, kind: str, name: str) -> list[str]:
    """What a name became: several, if that was decided in each document."""
    return db.values("SELECT DISTINCT merged_into FROM names WHERE kind = ? AND name = ? ORDER BY ALL", kind, name)


def merge_notes(db: Database, subject: str, relation: str | None = None, object: str | None = None) -> list[str]:
    """The names that were merged into these, and how to undo that."""
    merges = db.rows(
        """SELECT kind, name, merged_into, bool_or(reversed), count(document), min(confidence),
            arg_min(reason, (confidence, reason)), count(*) OVER ()
        FROM names
        WHERE if(kind = 'entity', merged_into IN ($1, $3), merged_into = $2)
            AND (subject IS NULL OR $2 IS NULL OR (subject = $1 AND relation = $2))
        GROUP BY kind, name, merged_into ORDER BY 6, 2, 3 LIMIT $4""",
        *(subject, relation, object, SHOWN),
    )
    notes = []
    for _, name, kept, turned, documents, confidence, reason, _ in merges:
        how = ", reversed" * turned + f", in {documents:,} document{'s' * (documents > 1)}" * bool(documents)
        notes.append(f'Merged: "{name}" into "{kept}"{how} ({confidence:.2f}): {reason}.')
    if merges:
        more = merges[0][-1] - len(merges)
        notes += [f"And {more:,} more, in names.csv."] * bool(more)
        row = io.StringIO()
        csv.writer(row, lineterminator="").writerow([*merges[0][:3], "no"])
        notes.append(
            f"To undo one, give --merges a file with the header kind,name,other,same and a row like {row.getvalue()}"
        )
    return notes


def is_reversed(db: Database, relation: str) -> bool:
    """Whether the relation that it became runs the other way."""
    return bool(db.rows("FROM names WHERE kind = 'relation' AND name = ? AND reversed", relation))
