"""Which column holds which field, and which row is the header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from efire.errors import InputError

HEADER_SEARCH_ROWS = 50

_SOME_SCORE = re.compile(r"(^|_)(score|confidence|conf|probability|prob)($|[_(])")
_ENDS = {
    "subject": "subject head subj sub h s e1 entity1 entity_1 arg1 head_entity subject_entity source_entity",
    "object": "object tail obj t o e2 entity2 entity_2 arg2 tail_entity object_entity target_entity",
}
# A field's own name comes first, then the names before a bar, then those after it, which often mean something else.
_SYNONYMS = {
    "relation": "predicate pred rel relationship relation_type relation_name property prediction r | label type p",
    "score": "confidence conf probability prob logit logprob",
    "mention_id": "mention",
    "source": "extractor model system",
    "document": "doc doc_id docid document_id | id title",
    "sentence": "sent | text input",
    "valid_from": "valid_since start_date start_year",
    "valid_to": "valid_until end_date end_year",
    "alias": "variant synonym | from",
    "name": "canonical canonical_name | to entity relation id",
}
for _end, _names in _ENDS.items():
    _SYNONYMS[_end] = _names
    _SYNONYMS[f"{_end}_name"] = " ".join(f"{n}_{part}" for n in _names.split() for part in ("name", "text"))
    for _part in ("id", "type", "type_score"):
        _SYNONYMS[f"{_end}_{_part}"] = " ".join(f"{name}_{_part}" for name in _names.split())


def plain(name: str) -> str:
    """`Head Name`, `head-name` and `headName` are all head_name."""
    return re.sub(r"[\s.-]+|(?<=[a-z])(?=[A-Z])", "_", name.strip().removeprefix("#").strip()).lower()


@dataclass(frozen=True)
class Wanted:
    """The fields that a table is read for, with the user's FIELD=COLUMN pairs."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    column: Sequence[str] = ()

    @property
    def fields(self) -> tuple[str, ...]:
        return (*self.required, *self.optional)

    @property
    def chosen(self) -> dict[str, str]:
        pairs = (pair.partition("=") for pair in self.column)
        return {field: plain(column) for field, _, column in pairs if field in self.fields}

    def find_header(self, rows: Sequence[Sequence[str]]) -> tuple[int, int] | None:
        """How many fields the likeliest header names, and its index. One familiar word does not make a header."""
        best = (0, 0)
        by_name = replace(self, column=[pair for pair in self.column if not pair.partition("=")[2].isdecimal()])
        for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
            best = max(best, (sum(map(bool, by_name._candidates(row).values())), -index))
        return (best[0], -best[1]) if best[0] >= min(2, len(self.required)) else None

    def locate(self, header: Sequence[str], where: str) -> dict[str, int]:
        """The index of each field's column."""
        found = self._candidates(header)
        for field, indexes in found.items():
            if len(indexes) > 1 and field in (*self.required, "score"):
                names = " and ".join(repr(header[index]) for index in indexes)
                raise InputError(
                    f"{where}: the columns {names} could each be the {field}. Rename one{self.remedy(field)}."
                )
        return {field: indexes[0] for field, indexes in found.items() if indexes}

    def remedy(self, field: str) -> str:
        return f", or name the right one with --column {field}=COLUMN" if "mention_id" in self.optional else ""

    def _candidates(self, header: Sequence[str]) -> dict[str, list[int]]:
        names = [plain(name) for name in header]
        free = dict(enumerate(names))

        def claim(*tiers: Sequence[str]) -> list[int]:
            indexes = next(filter(None, ([i for i, name in free.items() if name in tier] for tier in tiers)), [])
            for index in indexes:
                del free[index]
            return indexes

        # A number stands for a column only in a file with no header, whose columns are named by their numbers.
        found = {
            field: claim([column] if column else [])
            for field, column in self.chosen.items()
            if column in names or not column.isdecimal()
        }
        for end, node in zip(_ENDS, ("source", "target"), strict=True):
            if end in self.fields and end not in found:
                found[end], shown = claim(*_tiers(f"{end}_id")), f"{end}_name"
                edge = [node] if "target" in names else []
                if not found[end]:
                    found[end] = claim(*_tiers(end), *_tiers(shown), edge)
                elif shown in self.fields and shown not in found:
                    found[shown] = claim(*_tiers(shown), *_tiers(end))
        for field in self.fields:
            if field not in found:
                # Beside a triple, `id` and `title` are seldom a document's.
                found[field] = claim(*_tiers(field)[: 2 if field == "document" and "subject" in found else None])
        if found.get("relation") and found.get("score") == [] and "score" not in self.chosen:
            found["score"] = claim([name for name in names if _SOME_SCORE.search(name)])
        return found


def _tiers(field: str) -> list[list[str]]:
    return [[field], *(names.split() for names in _SYNONYMS.get(field, "").split("|"))]
