"""Which column holds which field, and which row is the header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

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
    "document": "doc doc_id docid document_id | id | title",
    "sentence": "sent | text input",
    "valid_from": "valid_since valid_at start_date start_year",
    "valid_to": "valid_until invalid_at end_date end_year",
    "alias": "variant synonym | from",
    "name": "canonical canonical_name | to entity relation id",
}
# What the ends of a graph's edge are called. Each word also has other meanings, so they count only in pairs.
_EDGE_ENDS = (
    "source target | source_node target_node | start_node end_node | src dst | src tgt | from to | node_1 node_2"
)
# Further names that only an edge has.
_ON_EDGES = {
    "relation": "edge | name",
    "sentence": "fact | description",
    "document": "file_name | file_path | episodes | triplet_source_id | source_id",
}
# The names of each part of an end, as in head_id or head.id. The first is the end itself.
_PARTS = {
    "": [""],
    "_id": ["_id", "_uuid"],
    "_name": ["_name", "_text"],
    "_type": ["_type"],
    "_type_score": ["_type_score"],
}
for _end, _names in _ENDS.items():
    for _part, _endings in _PARTS.items():
        _SYNONYMS[_end + _part] = " ".join(name + ending for name in _names.split() for ending in _endings)
_OF_AN_END = re.compile(rf"({'|'.join(' '.join(_ENDS.values()).split())}|source|target)_(type_)?(score|conf|prob)\w*")


@lru_cache(4096)
def plain(name: str) -> str:
    """`Head Name`, `head-name` and `headName` are all head_name."""
    return re.sub(r"[\s.-]+|(?<=[a-z])(?=[A-Z])", "_", name.strip().lstrip("#:").strip()).lower()


@dataclass(frozen=True)
class Wanted:
    """The fields that a table is read for, with the user's FIELD=COLUMN pairs."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    column: Sequence[str] = ()

    def __hash__(self) -> int:
        return hash((*self.required, *self.optional, *self.column))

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
        # Beside `head` and `tail`, a source and a target are something else.
        has_own = any(
            name in tier for part in ("", "_id", "_name") for tier in _tiers(f"object{part}") for name in names
        )
        edge = edge_ends(header) if "subject" in self.fields and not has_own else {}

        def tiers(field: str) -> list[list[str]]:
            return [*_tiers(field), *edge.get(field, ())]

        for end in _ENDS:
            if end in self.fields and end not in found:
                found[end], shown = claim(*tiers(f"{end}_id")), f"{end}_name"
                if not found[end]:
                    found[end] = claim(*tiers(end), *tiers(shown))
                elif shown in self.fields and shown not in found:
                    found[shown] = claim(*tiers(shown), *tiers(end))
        for field in self.fields:
            if field not in found:
                # Beside a triple, `id` and `title` are seldom a document's.
                own = _tiers(field)[: 2 if field == "document" and "subject" in found else None]
                found[field] = claim(*own, *edge.get(field, ()))
        if found.get("relation") and found.get("score") == [] and "score" not in self.chosen:
            found["score"] = claim([name for name in names if _SOME_SCORE.search(name) and not _OF_AN_END.match(name)])
        return found


def is_edge(header: Sequence[str], object_column: str) -> bool:
    """Whether the object was found as the end of a graph's edge."""
    return any(
        plain(object_column) in tiers[0] for field, tiers in edge_ends(header).items() if field.startswith("object")
    )


def edge_ends(header: Sequence[str]) -> dict[str, list[list[str]]]:
    """If the columns are those of a graph's edges, the further names of each field."""
    names = set(map(plain, header))
    for words in map(str.split, _EDGE_ENDS.split("|")):
        columns = [{word + ending for part in ("", "_id", "_name") for ending in _PARTS[part]} for word in words]
        if not all(each & names for each in columns):
            continue
        # Beside a `source`, and with no `target_id`, a `source_id` is the text's.
        if words[0] in names and f"{words[1]}_id" not in names:
            names.discard(f"{words[0]}_id")
        return {field: [each.split() for each in tiers.split("|")] for field, tiers in _ON_EDGES.items()} | {
            end + part: [[word + ending for ending in endings if word + ending in names]]
            for end, word in zip(_ENDS, words, strict=True)
            for part, endings in _PARTS.items()
        }
    return {}


@cache
def _tiers(field: str) -> list[list[str]]:
    return [[field], *(names.split() for names in _SYNONYMS.get(field, "").split("|"))]
