"""The nodes that a record lists beside its triples, and the ends that point to them."""

from dataclasses import dataclass, field
from typing import Any

from efire.read.shapes import Record, entity, is_counter, is_kb_id, joined

NODE_KEYS = ("nodes", "entities", "vertices")
# Nodes that stand for the text itself.
_TEXT_TYPES = ("Chunk", "Document", "text_chunk")


@dataclass
class Nodes:
    by_key: dict[str, Record] = field(default_factory=dict)
    # Without ids, a number is a position in the list.
    by_position: list[Record] = field(default_factory=list)
    # The letters and the length of each id that is a counter.
    counters: set[tuple[str, int]] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.by_key or self.by_position)

    @classmethod
    def of(cls, listed: Any, tokens: Any = None) -> "Nodes":
        nodes = cls()
        for key, given in listed.items() if type(listed) is dict else ((None, each) for each in listed):
            nodes.add(given if type(given) is dict else {"name": given}, key, tokens)
        return nodes

    def add(self, given: Record, key: Any = None, tokens: Any = None) -> None:
        node = entity(given)
        key = node.get("id") if key is None else key
        name = node.get("name") or node.get("text")
        match name, tokens, node:
            case None, list(), {"start": int(start), "end": int(stop)}:
                name = tokens[start:stop]
        name = name and joined(name)
        # An id that a record declares may mean another entity in the next, unless it is a KB's.
        end = {"name": name} if name else {}
        if is_kb_id(key) or not (name or key is None or str(key).isdecimal()):
            end["id"] = key
        if node.get("type") is not None:
            end["type"] = node["type"]
        if key is None:
            self.by_position.append(end)
        else:
            self.by_key[str(key)] = end
            if is_counter(key):
                self.counters.add(_pattern(key))
        if name:
            self.by_key.setdefault(name, end)

    def resolve(self, given: Any, counted: bool) -> Any:
        """The node that an end points to, or else the end. `counted` says that a number is a position."""
        key = given.get("id", given.get("uuid")) if type(given) is dict else given
        if counted and type(key) is int and 0 <= key < len(self.by_position):
            node: Record | None = self.by_position[key]
        else:
            node = self.by_key.get(str(key)) if isinstance(key, str | int) else None
        if node is None:
            if type(given) is not dict and _pattern(key) in self.counters:
                raise ValueError(f"no node has the id {key!r}.")
            return given
        if node.get("type") in _TEXT_TYPES and node.get("name") != key:
            raise ValueError("it links to a chunk of the text, and is no fact.")
        if not (node.get("name") or node.get("id")):
            raise ValueError(f"the node {key!r:.60} has no name.")
        if type(given) is not dict:
            return node
        return {part: value for part, value in entity(given).items() if part not in ("id", "text")} | node

    def text_of(self, key: Any) -> Any:
        """The text of a chunk's node."""
        node = self.by_key.get(str(key), {})
        return node.get("name") if node.get("type") in _TEXT_TYPES else None


def _pattern(key: Any) -> tuple[str, int]:
    return str(key).rstrip("0123456789"), len(str(key))
