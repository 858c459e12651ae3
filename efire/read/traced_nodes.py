"""The look-up of an end among its record's nodes, as SQL. It covers plain graphs, and leaves the rest to `Nodes`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from efire.engine.database import constant
from efire.read.nodes import TEXT_TYPES, Nodes, as_end
from efire.read.outlines import Irregular
from efire.read.shapes import Record, entity
from efire.read.traced import Traced


@dataclass
class TracedNodes(Nodes):
    key: Traced | None = None
    end: dict[str, Traced] = field(default_factory=dict)
    subject: Traced | None = None

    def __bool__(self) -> bool:
        return bool(self.end)

    @classmethod
    def of(cls, listed: Any, text: Any = None) -> "TracedNodes":
        if not listed:
            return cls()
        if type(listed) is not list or len(listed) > 1:
            raise Irregular
        node = entity(listed[0]) if type(listed[0]) is dict else {"name": listed[0]}
        key = node.get("id")
        end = as_end(key, node.get("name") or node.get("text"), node.get("type"))
        if end.keys() <= {"type"} or any(type(each) is not Traced for each in end.values()):
            raise Irregular
        if "type" in end:
            end["type"].require(f"NOT list_contains({constant(TEXT_TYPES)}, {end['type'].sql})")
        for each in end.values():
            each.gathered()
        return cls(key=key, end=end)

    def separate(self, edges: Iterable[tuple[Any, Any, Record]], by_properties: bool = True) -> None:
        """`find` requires that there are no namesakes."""

    def find(self, key: Any, bare: bool, counted: bool, named: bool) -> Record | None:
        if type(key) is not Traced:
            raise Irregular
        name = self.end.get("name")
        if self.key is not None and (name is None or _is_among(key, self.key)):
            return self._by_id(key, self.key, bare)
        assert name is not None
        if self.key is None and key.mostly(lambda each: type(each) is int):
            key.require(f"regexp_full_match({key.sql}, '\\d{{1,4}}') AND {key.sql} IS NOT NULL")
            return self._at(key, f"try_cast({key.sql} AS BIGINT) + 1")
        if not bare:
            raise Irregular
        place = _place(name, key)
        if self.key is not None:
            key.require(f"NOT list_contains({self.key.gathered()}, {key.sql})")
        # The subject comes first, and decides whether a number is a value.
        if self.subject is None:
            self.subject = key
            key.require(f"{place} IS NOT NULL" if self.key is not None else f"try_cast({key.sql} AS INTEGER) IS NULL")
        return self._at(key, place) | {"name": key}

    def _by_id(self, key: Traced, ids: Traced, bare: bool) -> Record:
        place = _place(ids, key)
        if "name" not in self.end:
            # Ids that are all numbers are no names.
            ids.trace.conditions.append(((), f"list_max({ids.gathered()}) > ':'"))
            if bare:
                key.require(f"{place} IS NOT NULL")
            return self._at(key, place) | {"id": key}
        if "id" not in self.end:
            names = self.end["name"].gathered()
            namesakes = f"list_filter({names}, lambda name, place: list_position({names}, name) < place)"
            ids.trace.conditions.append(((), f"len({namesakes}) = 0"))
        key.require(f"{place} IS NOT NULL")
        return self._at(key, place)

    def _at(self, key: Traced, place: str) -> Record:
        return {part: Traced(f"{each.gathered()}[{place}]", key.steps, key.trace) for part, each in self.end.items()}

    def text_of(self, key: Any) -> Any:
        """`of` requires that there are no chunks."""

    def _is_text_link(self, key: Any, kind: Any, relation: Any) -> bool:
        return False


def _place(among: Traced, key: Traced) -> str:
    return key.trace.column(key.steps, f"list_position({among.gathered()}, {key.sql})")


def _is_among(key: Traced, ids: Traced) -> bool:
    known = set(map(str, ids.examples))
    return key.mostly(lambda each: str(each) in known)
