"""Records that list the triples of one text, or the edges of one graph."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from efire.read.columns import Wanted
from efire.read.json_files import parse_line
from efire.read.nodes import Nodes, node_key
from efire.read.shapes import Found, Record, has_ends, layout_of, lifted, with_text
from efire.read.traced import fits

# Where several hold triples, the first is read.
LIST_KEYS = ("triples", "triplets", "relationships", "relations", "edges", "links")
NO_TRIPLE = "the record holds no triple."
NOT_A_TRIPLE = "the triple is not a subject, a relation and an object."
_NO_NODES = Nodes()
_POSITION = re.compile(r"\d+")
_PROBABILITY = re.compile(r"[01]\.\d+")


def unwrapped(record: Record, wanted: Wanted) -> Record:
    """With the lists of a wrapper, as in {"id": 1, "output": {"triples": []}}, among its own keys."""
    chosen = _chosen(wanted)
    if chosen in record or record.keys().isdisjoint(LIST_KEYS):
        wrappers = [key for key, each in record.items() if type(each) is dict and not each.keys().isdisjoint(LIST_KEYS)]
        wrappers = [key for key in wrappers if key == chosen or chosen not in record]
        if key := _only([key for key in wrappers if _holds_triples(record[key], wanted)]) or next(iter(wrappers), None):
            inner = dict(record[key])
            if key == chosen:
                inner[key] = inner.pop(list_key(inner, replace(wanted, column=())) or key, None)
            return inner | {each: own for each, own in record.items() if each != key}
    # A table's cell, or a model's answer, holds its list as text.
    for key in (chosen,) if chosen else LIST_KEYS:
        if type(text := record.get(key)) is str and text.lstrip().startswith("["):
            return record | {key: parse_line(text)}
    return record


def list_key(record: Record, wanted: Wanted) -> str | None:
    """The key that holds the triples. Beside them, `relations` may list no more than their names."""
    if chosen := _chosen(wanted):
        return chosen if chosen in record else None
    usual = [key for key in LIST_KEYS if key in record]
    if len(usual) == 1 and type(record[usual[0]]) is list and _first(record[usual[0]], dict, list):
        return usual[0]
    # LlamaIndex has its triples twice, and only the objects have their properties.
    for kind in (dict, list):
        for key in usual:
            first = _first(record[key], kind)
            if first and (kind is list or has_ends(first, wanted)):
                return key
    others = [key for key, value in record.items() if type(value) is list and _is_whole(_first(value, dict), wanted)]
    return _only(others) or next((key for key in usual if type(record[key]) is list or record[key] is None), None)


def _chosen(wanted: Wanted) -> str:
    return next((pair.partition("=")[2] for pair in wanted.column if pair.startswith("triples=")), "")


def _only(keys: list[str]) -> str | None:
    if keys[1:]:
        raise LookupError(
            f"{' and '.join(map(repr, keys[:3]))}{' and more' * (len(keys) > 3)} each hold triples. "
            "Choose with --column triples=KEY, or write a record for each text."
        )
    return next(iter(keys), None)


def listed_triples(record: Record, wanted: Wanted, kind: type[Nodes]) -> Iterator[Found | str]:
    """Each triple, or why it is none."""
    record = unwrapped(record, wanted)
    key = list_key(record, wanted)
    if key is None or not isinstance(record[key], list | dict):
        yield from _unlisted(record, wanted)
        return
    of_nodes = node_key(record, key)
    nodes = kind.of(record[of_nodes], record.get("tokens", record.get("text"))) if of_nodes else _NO_NODES
    # The `entities` of a text are its mentions, whose types and properties are guesses.
    if nodes:
        nodes.separate(_edges(record[key], wanted), by_properties=of_nodes != "entities")
    text = _about_the_text({each: value for each, value in record.items() if each not in (key, of_nodes, "directed")})
    for given in _items(record[key]):
        try:
            triple = _as_object(given)
            yield Found(_with_nodes(triple, nodes, wanted) if nodes else triple, text)
        except ValueError as error:
            yield str(error)


def _unlisted(record: Record, wanted: Wanted) -> Iterator[Found | str]:
    """Asked for a list, a language model may give its one triple, or a text."""
    chosen = _chosen(wanted)
    keys = [key for key in ((chosen,) if chosen else LIST_KEYS) if key in record]
    for key in keys:
        if type(given := record[key]) is dict and has_ends(given, wanted):
            yield Found(given, _about_the_text({each: value for each, value in record.items() if each != key}))
        elif isinstance(given, ValueError | str | dict) and given:
            yield f"`{key}` is no list of triples: {given!s:.200}"
    if not keys and has_ends(record, wanted):
        yield Found(record)


def _items(listed: Any) -> Any:
    return listed.values() if type(listed) is dict else listed if type(listed) is list else ()


def _edges(listed: Any, wanted: Wanted) -> Iterator[tuple[Any, Any, Record]]:
    for given in _items(listed):
        with suppress(ValueError, KeyError):
            triple = lifted(_as_object(given))
            keys = layout_of(wanted, tuple(triple), None).inner
            yield triple[keys["subject"]], triple[keys["object"]], triple


def _first(listed: Any, *kinds: type) -> Any:
    return next((item for item in _items(listed) if type(item) in kinds), None)


def _holds_triples(wrapper: Record, wanted: Wanted) -> bool:
    lists = (wrapper[key] for key in LIST_KEYS if key in wrapper)
    return any(_first(each, list) or _is_whole(_first(each, dict), wanted) for each in lists)


def _is_whole(triple: Record | None, wanted: Wanted) -> bool:
    return triple is not None and has_ends(triple, wanted)


def _as_object(given: Any) -> Record:
    match given:
        case dict():
            return given
        case [head, tail, relation] if all(fits(_POSITION, each) for each in (tail, head)) and not fits(
            _POSITION, relation
        ):
            return {"subject": head, "relation": relation, "object": tail}
        # A fourth part that is no number is the rest of a name that was split at a comma.
        case [_, _, _, *rest] if not rest or (len(rest) == 1 and _is_score(rest[0])):
            return dict(zip(("subject", "relation", "object", "score"), given, strict=False))
    raise ValueError(f"{NOT_A_TRIPLE[:-1]}: {given!r:.200}")


def _is_score(part: Any) -> bool:
    return isinstance(part, int | float) or fits(_PROBABILITY, part)


def _with_nodes(triple: Record, nodes: Nodes, wanted: Wanted) -> Record:
    triple = dict(lifted(triple))
    keys = layout_of(wanted, tuple(triple), None).inner
    chunk, crowded = triple.get("triplet_source_id"), keys.get("subject") == "source" and "source_id" in triple
    subject, relation = (triple.get(keys.get(part, "")) for part in ("subject", "relation"))
    # Where the subject is a name, a number is a value, and no position or id.
    counted, named = nodes.is_position(subject), nodes.is_name(subject)
    for end in ("subject", "object"):
        if (key := keys.get(end)) is None:
            continue
        node = nodes.resolve(given := triple[key], counted, named and not key.endswith("_id"), relation)
        # neo4j-graphrag's ids begin with their chunk's.
        chunk = chunk or (type(given) is str and given.rpartition(":")[0])
        del triple[key]
        if end in wanted.chosen:
            triple[key] = node.get("name", node.get("id")) if type(node) is dict else node
        else:
            # LightRAG's `source_id` is its text's.
            own = f"{key}_node" if crowded else key.removesuffix("_id").removesuffix("_uuid")
            triple[own] = node if type(node) in (dict, list) else {"name": node}
    if chunk and (text := nodes.text_of(chunk)):
        triple.setdefault("sentence", text)
    return triple


def _about_the_text(record: Record) -> Record:
    """LangChain's `source` is the document that was read, and that one's `source` is its file."""
    if type(source := record.get("source")) is dict:
        page = {"document" if key == "source" else key: value for key, value in lifted(source).items() if key != "type"}
        record = page | {key: value for key, value in record.items() if key != "source"}
    return with_text(lifted(record))
