"""The nodes that a record lists beside its triples, and the ends that point to them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from efire.read.shapes import (
    NAME_KEYS,
    SPAN,
    Record,
    cell,
    entity,
    is_counter,
    is_given,
    is_kb_id,
    is_opaque,
    joined,
    lifted,
    words,
)

NODE_KEYS = ("nodes", "entities", "vertices")
# The types of the nodes that tools add for the text itself, and the links that only those have.
TEXT_TYPES = ("Chunk", "Document", "text_chunk")
_TEXT_LINKS = ("FROM_CHUNK", "FROM_DOCUMENT", "FIRST_CHUNK", "NEXT_CHUNK", "HAS_CHUNK", "HAS_ENTITY")
_LONGEST_TYPE = 3
# An id that is just as likely to be a value.
_VALUE = re.compile(r"\d+|[a-zA-Z]")
_SAME = re.compile(r"same.?as|coref|alias|duplicate", re.IGNORECASE)
# What two records of one entity differ in: their wording, origin and drawing.
_BOOKKEEPING = re.compile(
    r"(.*_)?(u?u?ids?|text|description|summary|source|document|chunk|path|index|at|embedding|score|confidence)"
    r"|weight|degree|frequency|community|[xyzrgb]|size|color"
)


@dataclass
class Nodes:
    by_key: dict[str, Record] = field(default_factory=dict)
    by_name: dict[str, Record] = field(default_factory=dict)
    # Without ids, a number is a position in the list.
    by_position: list[Record] = field(default_factory=list)
    # The letters and the length of each id that is a counter.
    counters: set[tuple[str, int]] = field(default_factory=set)
    # The ids of the nodes that hold a text and have no name.
    passages: set[str] = field(default_factory=set)
    # For each name, the nodes that only a local id tells apart, with all that is said of them.
    namesakes: dict[str, dict[str, Record]] = field(default_factory=lambda: defaultdict(dict))

    def __bool__(self) -> bool:
        return bool(self.by_key or self.by_position)

    @classmethod
    def of(cls, listed: Any, text: Any = None) -> "Nodes":
        """A node with no name may be a span of the `text`, which is a string or a list of tokens."""
        nodes = cls()
        listed = _unkeyed(listed) if type(listed) is dict else listed
        typed = any(type(each) is dict and "label" in each and _is_named(each) for each in listed)
        for given in listed:
            nodes.add(entity(given, typed) if type(given) is dict else {"name": given}, text)
        # Among ids that are names, 1999 is one too. Among counters, it is a node that lacks its name.
        nameless = [key for key, end in nodes.by_key.items() if "name" not in end]
        numbered = all(map(str.isdecimal, nameless))
        counters = {_pattern(key)[0] for key in nodes.by_key.keys() - nameless if is_counter(key)} if nameless else ()
        for key in nameless:
            if numbered or (is_counter(key) and _pattern(key)[0] in counters):
                del nodes.by_key[key]["id"]
        return nodes

    def add(self, node: Record, text: Any) -> None:
        key, name = _key(node), node["name"] if is_given(node.get("name")) else node.get("text")
        match name, node:
            case None, {"start": int(start), "end": int(stop)} | {"start_offset": int(start), "end_offset": int(stop)}:
                name = text[start:stop] if type(text) in (list, str) else None
            case [int(), *_], _:
                name = None
        name = joined(name) if is_given(name) and name == name else None
        end = as_end(key, name, node.get("type"))
        if key is None:
            self.by_position.append(end)
        else:
            self.by_key.setdefault(str(key), end)
            if is_counter(key):
                letters, length = _pattern(key)
                # n10 may follow n9, but 10 is as likely a value.
                self.counters |= {(letters, length), (letters, length + bool(letters and length > len(letters)))}
            if end.get("type") in TEXT_TYPES and node.get("text") and not node.get("name"):
                self.passages.add(str(key))
            elif name and "id" not in end:
                self.namesakes[name][str(key)] = node
        if name:
            self.by_name.setdefault(name, end)

    def separate(self, edges: Iterable[tuple[Any, Any, Record]], by_properties: bool = True) -> None:
        """Add their ids to the names of namesakes that an edge links, or whose properties disagree."""
        groups = {name: own for name, own in self.namesakes.items() if len(own) > 1 and not _are_spans(own)}
        name_of = {key: name for name, own in groups.items() for key in own}
        apart = {name for name, own in groups.items() if by_properties and _disagree(own)}
        same: set[str] = set()
        for source, target, edge in edges if groups else ():
            one, other = str(_key(source)), str(_key(target))
            if one != other and one in name_of and name_of[one] == name_of.get(other):
                says_same = any(type(each) is str and _SAME.match(each) for each in lifted(edge).values())
                (same if says_same else apart).add(name_of[one])
        for name in apart - same:
            # Names that differ in a numeral are not merged again.
            numbered = all(is_counter(key) and key[-1].isdigit() for key in groups[name])
            numbered &= len({_pattern(key)[0] for key in groups[name]}) == 1
            for place, key in enumerate(groups[name], 1):
                self.by_key[key] = self.by_key[key] | {"name": f"{name} ({key if numbered else place})"}

    def is_position(self, given: Any) -> bool:
        given = given if type(given) is dict else _key(given)
        written = type(given) is int or (type(given) is str and given not in self.by_name)
        return written and str(given).isdecimal() and int(given) < len(self.by_position)

    def is_name(self, given: Any) -> bool:
        """Whether an end is written as a name, and not as an id or a position."""
        if type(given) is dict:
            return _key(given) is None
        if type(given) is not str or given in self.by_key:
            return False
        return given in self.by_name or _pattern(given) not in self.counters

    def resolve(self, given: Any, counted: bool = False, named: bool = False, relation: Any = None) -> Any:
        """The node that an end points to, or else the end. A number is a position if `counted`, a value if `named`."""
        key = _key(given)
        if key is None or (node := self.find(key, type(given) is not dict, counted, named)) is None:
            return given
        if self._is_text_link(key, node.get("type"), relation):
            raise ValueError("it links to a chunk of the text, and is no fact.")
        if "name" not in node and "id" not in node:
            raise ValueError(f"the node {key!r:.60} has no name.")
        if type(given) is not dict:
            return node
        own = {part: value for part, value in entity(given).items() if part not in ("id", "text")}
        return own | node | ({"type": own["type"]} if is_given(own.get("type")) else {})

    def find(self, key: Any, bare: bool, counted: bool, named: bool) -> Record | None:
        """An end that is `bare` is the key alone, and may be a value."""
        if counted and self.is_position(key):
            return self.by_position[int(key)]
        if named and bare and _VALUE.fullmatch(str(key)):
            return self.by_name.get(str(key))
        node = self.by_key.get(str(key), self.by_name.get(str(key))) if isinstance(key, str | int) else None
        if node is None and bare and not named and _pattern(key) in self.counters:
            raise ValueError(f"no node has the id {key!r}.")
        return node

    def text_of(self, key: Any) -> Any:
        """The text of a chunk's node."""
        return self.by_key[str(key)].get("name") if str(key) in self.passages else None

    def _is_text_link(self, key: Any, kind: Any, relation: Any) -> bool:
        """A report that someone wrote is a Document too."""
        if str(key) in self.passages and (kind != "Document" or relation == "MENTIONS"):
            return True
        return kind in TEXT_TYPES and relation in _TEXT_LINKS


def node_key(record: Record, triples: str) -> str | None:
    """The key that holds the record's nodes, or else any other list of things with an id and a name."""
    usual = (key for key in NODE_KEYS if type(record.get(key)) in (list, dict))
    lists = ((key, each[0]) for key, each in record.items() if type(each) is list and each and key != triples)
    others = (key for key, first in lists if type(first) is dict and first.keys() >= {"id", "name"})
    return next(usual, None) or next(others, None)


def _unkeyed(keyed: Record) -> list[Any]:
    """The keys may be ids, as in {"e1": "Ana"}, types, as in {"person": ["Ana"]}, or names, as in {"Ana": "person"}."""
    are_ids = 2 * sum(is_opaque(key) or bool(words(key) & words(each)) for key, each in keyed.items()) > len(keyed)
    nodes: list[Any] = []
    for key, each in keyed.items():
        if type(each) is dict:
            nodes.append(each | {"id": key})
        elif type(each) is list and not is_opaque(key):
            nodes += [{"type": key} | (one if type(one) is dict else {"name": one}) for one in each]
        elif are_ids:
            nodes.append({"id": key, "name": each})
        else:
            # More words are a description.
            nodes.append({"name": key, "type": each if len(words(each)) <= _LONGEST_TYPE else None})
    return nodes


def _is_named(node: Record) -> bool:
    return not lifted(node).keys().isdisjoint(NAME_KEYS)


def as_end(key: Any, name: Any, kind: Any) -> Record:
    """An id that a record declares may mean another entity in the next, unless it is a KB's."""
    end = {"name": name} if name else {}
    if key is not None and (not end or is_kb_id(key)):
        end["id"] = key
    return end if kind is None else end | {"type": cell("type", kind) if type(kind) is list else kind}


def _key(end: Any) -> Any:
    """pandas writes 1 as 1.0 in a column that has a gap."""
    key = end.get("id", end.get("uuid")) if type(end) is dict else end
    return int(key) if type(key) is float and key.is_integer() else key


def _are_spans(nodes: dict[str, Record]) -> bool:
    """A text may well name one entity twice."""
    return all(any(SPAN.fullmatch(str(key)) for key in node) for node in nodes.values())


def _disagree(nodes: dict[str, Record]) -> bool:
    # neo4j-graphrag lists an entity again for each chunk, under an id that begins with the chunk's.
    if len({key.rpartition(":")[0] for key in nodes}) > 1:
        return False
    values = defaultdict(set)
    for node in nodes.values():
        for key, value in node.items():
            if value not in (None, "") and not _BOOKKEEPING.fullmatch(str(key).lower()):
                values[key].add(str(value).casefold())
    return any(len(each) > 1 for each in values.values())


def _pattern(key: Any) -> tuple[str, int]:
    return str(key).rstrip("0123456789"), len(str(key))
