"""From a nested triple to a row of fields.

A triple is flattened, so that {"head": {"text": "Ada"}} has the column head.text, and its columns are then found as a
table's are. What its record says of the text as a whole fills the fields that the triple leaves open.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import to_json

from efire.read.columns import Wanted, is_edge
from efire.read.traced import fits
from efire.settings.fields import MENTION_FIELDS, PERIOD_COLUMNS, TRIPLE

Record = dict[str, Any]

# The keys in these count as their holder's own.
BAGS = ("properties", "attributes", "metadata", "data")
OF_THE_TEXT = ("source", "document", "sentence", *PERIOD_COLUMNS)
NAME_KEYS = ("name", "text", "word", "title", "entity", "entity_name", "surface")
_ID_KEYS = ("id", "uuid", "entity_id", "node_id")
SPAN = re.compile(r"(char_|token_)?(start|span|offsets?|pos)(_char|_pos|_idx|_index|_offset)?")
# The labels that a tool gives every node.
_OF_ALL = ("Entity", "__Entity__", "__KGBuilder__", "__Node__")
_PLAIN_PARTS = {"id", "name", "type"}
_TOKENS = re.compile(r"(.*[._])?(text|tokens?|sent|sentence|name|word)")
# An id that numbers the nodes of one answer, such as 3, e3 or n_3, and so means another entity in the next.
_COUNTER = re.compile(r"([a-zA-OR-Z]|[a-zA-Z]{2,8}|([a-zA-Z]{1,8}|[a-z]{9,20})[-_])?\d{1,4}|[a-zA-Z]")
_UUID = re.compile(r".*[0-9a-f]{8}-[0-9a-f]{4}-.*")
_KB_ID = re.compile(r"[QP]\d+|C\d{7}|(https?://|urn:|/?[mg][./]0)\S+|[A-Za-z]{2,12}:[A-Z]*\d{4,}")
# An id that is itself the name, as LangChain's are.
_NAME = re.compile(r"[A-Z][^\d_]*[a-z ][^\d_]*")
_OPAQUE = re.compile("|".join(each.pattern for each in (_COUNTER, _UUID, _KB_ID)))


class Found(NamedTuple):
    """A triple, and the rest of its record if that is something else."""

    triple: Record
    text: Record | None = None


class Tokens(list[Any]):
    """A list that is one text."""


def is_given(value: Any) -> bool:
    """0 is a name too."""
    return type(value) in (int, float, bool) or bool(value)


def words(text: Any) -> set[str]:
    return set(re.findall(r"[^\W_]+", str(text).lower()))


def is_kb_id(value: Any) -> bool:
    return fits(_KB_ID, value)


def is_counter(value: Any) -> bool:
    return fits(_COUNTER, value)


def is_opaque(value: Any) -> bool:
    return fits(_OPAQUE, value)


def lifted(given: Record) -> Record:
    """With the keys of its bags, such as `properties`, among its own."""
    if given.keys().isdisjoint(BAGS):
        return given
    bags = {key: bag for key in BAGS if key in given and (bag := _as_bag(given[key])) is not None}
    own = {key: value for key, value in given.items() if key not in bags}
    for name, bag in bags.items():
        for key, value in bag.items():
            own[f"{name}.{key}" if key in own else key] = value
    return own


def _as_bag(given: Any) -> Record | None:
    """A language model that is held to a schema gives a list of keys and values."""
    if type(given) is list and given and all(type(each) is dict and each.keys() == {"key", "value"} for each in given):
        return {str(each["key"]): each["value"] for each in given}
    return given if type(given) is dict else None


def entity(given: Record, labels_are_types: bool = False) -> Record:
    """An end or a node, with its `id`, `name` and `type` under those keys if it has them."""
    if given.keys() <= _PLAIN_PARTS:
        return dict(given)
    own = dict(lifted(given))
    if key := next((key for key in _ID_KEYS if key in own), None):
        own["id"] = own.pop(key)
    names = [key for key in NAME_KEYS if key in own]
    # Ben's `title` may be CEO, and Marie Curie's `name` among her properties Marie.
    if names and "id" in own and ("title" in names or names[0] not in given) and fits(_NAME, own["id"]):
        own |= {f"own_{key}": own.pop(key) for key in names if key == "title" or key not in given}
        names = [key for key in names if key in own]
    # A database gives ids of its own, and keeps the tool's among the properties.
    if not names and "properties.id" in own:
        names = ["properties.id"]
    if not names and "label" in own and not labels_are_types and _label_is_name(own):
        names = ["label"]
    if names and names[0] not in ("name", "text"):
        own["name"] = own.pop(names[0])
    elif "name" in own and "text" in own:
        own["own_text"] = own.pop("text")
    if "type" not in own and (key := next((key for key in ("entity_type", "label", "labels") if key in own), None)):
        own["type"] = own.pop(key)
    return own


def _label_is_name(node: Record) -> bool:
    """A label is a type, but for a node that nothing else names, or that has its type beside it."""
    if any(SPAN.fullmatch(key) for key in node if key != "pos"):
        return False
    return "id" not in node or is_opaque(node["id"]) or ("type" in node and not fits(_NAME, node["id"]))


def flattened(triple: Record, local_ids: bool) -> Record:
    """`local_ids` says that the triple is one of a text's, whose counters are no identities."""
    flat = {}
    for key, value in lifted(triple).items():
        if type(value) is not dict:
            flat[key] = value
            continue
        parts = entity(value)
        if local_ids and "id" in parts and is_given(parts.get("name", parts.get("text"))) and is_counter(parts["id"]):
            del parts["id"]
        for part, each in parts.items():
            flat[f"{key}.{part}"] = each
    return flat


@dataclass(frozen=True)
class Layout:
    """Which key holds which field, for triples and records that have certain keys."""

    inner: dict[str, str]
    outer: dict[str, str]
    # The triple's own further keys, which are kept, and all that are no field.
    extra: tuple[str, ...]
    unused: tuple[str, ...]
    is_edge: bool


@lru_cache(4096)
def layout_of(wanted: Wanted, inner: tuple[str, ...], outer: tuple[str, ...] | None) -> Layout:
    def located(wanted: Wanted, keys: Sequence[str]) -> dict[str, str]:
        return {field: keys[index] for field, index in wanted.locate(keys, "").items()}

    own = located(wanted, inner)
    rest = [key for key in inner if key not in own.values()]
    around = rest if outer is None else outer
    shared = located(Wanted((), (*OF_THE_TEXT, *wanted.chosen), wanted.column), around)
    unused = [key for key in around if key not in shared.values()]
    extra = tuple(key for key in (unused if outer is None else rest) if "." not in key)
    edge = "object" in own and is_edge(inner, own["object"])
    return Layout(own, shared, extra, (*(() if outer is None else rest), *unused), edge)


def for_records(wanted: Wanted) -> Wanted:
    """Even a KB's ends may have an id, a name and a type, which must be told apart."""
    more = [name for name in MENTION_FIELDS if name not in wanted.fields]
    return replace(wanted, required=tuple(wanted.required), optional=(*wanted.optional, *more))


def has_ends(triple: Record, wanted: Wanted) -> bool:
    return {"subject", "object"} <= layout_of(wanted, tuple(flattened(triple, False)), None).inner.keys()


@dataclass
class Rows:
    """Turns triples into the values of `fields`, and remembers which keys it met."""

    wanted: Wanted
    local_ids: bool
    layouts: dict[Any, Layout] = field(default_factory=dict)

    def values(self, found: Found) -> tuple[Record, Record]:
        """The fields, and the keys to keep beside them."""
        flat, text = flattened(found.triple, self.local_ids), found.text
        if text is None:
            flat = with_text(flat)
        keys = tuple(flat), None if text is None else tuple(text)
        layout = self.layouts.get(keys) or self.layouts.setdefault(keys, layout_of(self.wanted, *keys))
        around = flat if text is None else text
        values = {name: around[key] for name, key in layout.outer.items()}
        for name, key in layout.inner.items():
            if (value := flat[key]) is not None:
                values[name] = Tokens(value) if type(value) is list and _TOKENS.fullmatch(key) else value
        return values, {key: flat[key] for key in layout.extra if type(flat[key]) is not list}

    def keys(self) -> dict[str, str]:
        """For each field that was found, the first key that held it."""
        layouts = list(reversed(self.layouts.values()))
        return {name: key for each in layouts for name, key in (each.outer | each.inner).items()}

    def unused(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for layout in self.layouts.values() for key in layout.unused))


def with_text(record: Record) -> Record:
    """A list of `tokens` is the text, where a number of them is not."""
    for key in ("token", "tokens", "page_content"):
        if key in record and "text" not in record and (key == "page_content" or type(record[key]) is list):
            return {"text" if each == key else each: value for each, value in record.items()}
    return record


def cell(name: str, value: Any) -> Any:
    """The text of a field's value that is no plain one. What cannot be one name stays JSON, and is refused as such."""
    if isinstance(value, Tokens) or (name == "sentence" and isinstance(value, list)):
        return joined(value)
    if isinstance(value, list) and name not in TRIPLE and name != "score":
        return "; ".join(str(each) for each in value if each not in _OF_ALL or len(value) == 1)
    return to_json([*map(str, value)] if isinstance(value, list) else value, fallback=str).decode()


def joined(text: Any) -> str:
    """Text that may come as tokens, or as sentences of tokens."""
    if isinstance(text, list | tuple):
        return " ".join(joined(each) for each in text if each is not None)
    return str(text).lower() if type(text) is bool else str(text)
