"""The records that extraction tools write. A reader recognises a record, and gives its triples.

It need not name their fields, which are found as a table's columns are. To read another tool, add its reader to TOOLS.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar

from efire.errors import InputError
from efire.read.columns import Wanted
from efire.read.lists import LIST_KEYS, NOT_A_TRIPLE, list_key, listed_triples, unwrapped
from efire.read.nodes import Nodes
from efire.read.shapes import BAGS, Found, Record, flattened, has_ends, is_kb_id, layout_of, words
from efire.read.traced import least, unless

_SAMPLE = 1000
_NO_LINK = "--NME--"
# What a reader raises on a record that is not in its shape.
FAULTS = (ValueError, InputError, LookupError, TypeError, AttributeError)


@dataclass
class Tool:
    """Reads one file, all of whose `records` it may go through first."""

    name: ClassVar[str]
    keys: ClassVar[set[str]]
    # A record holds all that was found in one text, and a language model may have left gaps in it.
    whole_text: ClassVar[bool] = True
    # It looks at values only through `efire.read.traced`, so that DuckDB can do its work.
    traceable: ClassVar[bool] = False

    wanted: Wanted
    records: Callable[[], Iterable[Record]]
    # The entities of each DocRED document.
    documents: dict[str, list[Record]]
    nodes_kind: type[Nodes] = Nodes

    @classmethod
    def matches(cls, record: Record, wanted: Wanted) -> bool:
        return cls.keys <= record.keys()

    def triples(self, record: Record) -> Iterator[Found | str]:
        """Each triple, or why it is none. A record that cannot be read raises a LookupError or a ValueError."""
        raise NotImplementedError


def without(record: Record, *keys: str) -> Record:
    return {key: value for key, value in record.items() if key not in keys}


class Lists(Tool):
    """Most scripts around a language model, LangChain, LlamaIndex, neo4j-graphrag, Graphiti, REBEL, GLiNER."""

    name, traceable = "lists of triples", True

    @classmethod
    def matches(cls, record: Record, wanted: Wanted) -> bool:
        # One triple may have `links` of some other kind, and a text with triples may have a `from` and a `to`.
        key = list_key(unwrapped(record, wanted), wanted)
        return key is not None and (key in LIST_KEYS[:3] or not has_ends(record, wanted))

    def triples(self, record: Record) -> Iterator[Found | str]:
        return listed_triples(record, self.wanted, self.nodes_kind)


class Single(Tool):
    """One triple with nested parts, as OpenNRE's and GLiREL's have."""

    name, whole_text, traceable = "nested triples", False, True

    @classmethod
    def matches(cls, record: Record, wanted: Wanted) -> bool:
        flat = flattened(record, False)
        ends = [layout_of(wanted, tuple(flat), None).inner.get(end) for end in ("subject", "object")]
        nested = any(end not in record or (type(flat[end]) is list and end.endswith("text")) for end in ends if end)
        return all(ends) and (nested or any(type(record.get(bag)) is dict for bag in BAGS))

    def triples(self, record: Record) -> Iterator[Found | str]:
        yield Found(record)


@dataclass
class Graphiti(Tool):
    """Edges, each a record. The nodes that name their ends may be other records of the file."""

    name, keys, whole_text = "Graphiti", {"uuid", "name"}, False

    @classmethod
    def matches(cls, record: Record, wanted: Wanted) -> bool:
        return cls.keys <= record.keys() and ("source_node_uuid" in record or "labels" in record)

    def __post_init__(self) -> None:
        if not any("source_node_uuid" in each for each in self.records()):
            raise InputError("it holds Graphiti's nodes and no edge. Save both in one file.")

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes.of([each for each in self.records() if "source_node_uuid" not in each])

    def triples(self, record: Record) -> Iterator[Found | str]:
        # An edge with no name leads from an episode or a community.
        if "source_node_uuid" in record and "name" in record:
            ends = {end: self.nodes.resolve({"id": record[f"{end}_node_uuid"]}) for end in ("source", "target")}
            ends = {end: {"name": node.get("name", node.get("id"))} | without(node, "id") for end, node in ends.items()}
            yield Found(ends | without(record, "source_node_uuid", "target_node_uuid", "uuid"))


class OpenNREBag(Tool):
    name, keys, whole_text, traceable = "OpenNRE bags", {"entpair"}, False, True

    def triples(self, record: Record) -> Iterator[Found | str]:
        subject, object_ = record["entpair"]
        yield Found({"subject": subject, "object": object_} | without(record, "entpair"))


class GLiNER2(Tool):
    """Pairs by relation. A pair is as sure as its less sure end."""

    name, keys, traceable = "GLiNER2", {"relation_extraction"}, True

    def triples(self, record: Record) -> Iterator[Found | str]:
        text = without(record, "relation_extraction")
        for relation, pairs in (record.get("relation_extraction") or {}).items():
            for pair in pairs or ():
                match pair:
                    case [head, tail] | {"head": head, "tail": tail}:
                        sure = [end["confidence"] for end in (head, tail) if type(end) is dict and "confidence" in end]
                        head, tail = (without(end, "confidence") if type(end) is dict else end for end in (head, tail))
                        score = {"confidence": least(sure)} if sure else {}
                        yield Found({"head": head, "relation": relation, "tail": tail} | score, text)
                    case _:
                        yield NOT_A_TRIPLE


class ReLiK(Tool):
    """A span's label is the entity that it is linked to or, with some models, its type."""

    name, traceable = "ReLiK", True

    @classmethod
    def matches(cls, record: Record, wanted: Wanted) -> bool:
        match cls._triplets(record):
            case [[[int(), int(), _, _], *_] | {"subject": [int(), int(), _, _]}, *_]:
                return True
            case [{"subject": {"start": _, "label": _, "text": _}, "label": _, "object": _, "confidence": _}, *_]:
                return True
        return False

    @cached_property
    def linked(self) -> bool:
        """Most links share a word with their spans, and hardly any type does."""
        spans = [(label, text) for label, text in islice(self._all_spans(), _SAMPLE) if label != _NO_LINK]
        alike = sum(is_kb_id(label) or not words(label).isdisjoint(words(text)) for label, text in spans)
        return 2 * alike >= len(spans)

    def _all_spans(self) -> Iterator[tuple[Any, Any]]:
        """A broken record is reported when it is read."""
        for record in self.records():
            with suppress(*FAULTS):
                yield from ((label, text) for each in self._triplets(record) for label, text in self._spans(each))

    def triples(self, record: Record) -> Iterator[Found | str]:
        about = without(record, "triplets", "triples")
        for triplet in self._triplets(record):
            _, relation, _, score = _parts(triplet, "subject", "label", "object", "confidence")
            triple = {"relation": relation, "score": score}
            for end, (label, text) in zip(("subject", "object"), self._spans(triplet), strict=True):
                triple |= {f"{end}.name": text, f"{end}.{'id' if self.linked else 'type'}": unless(label, _NO_LINK)}
            yield Found(triple, about)

    @staticmethod
    def _triplets(record: Record) -> Any:
        """Its versions differ in the key."""
        return record.get("triplets", record.get("triples")) or ()

    @staticmethod
    def _spans(triplet: Any) -> list[list[Any]]:
        ends = _parts(triplet, "subject", "label", "object", "confidence")[::2]
        return [_parts(span, "start", "end", "label", "text")[2:] for span in ends]


def _parts(given: Any, *keys: str) -> list[Any]:
    """Of a named tuple, saved as an object or as an array."""
    return [given[key] for key in keys] if type(given) is dict else list(given)


class CoreNLP(Tool):
    name = "CoreNLP"

    @classmethod
    def matches(cls, record: Record, wanted: Wanted) -> bool:
        match record:
            case {"sentences": [{"kbp": _} | {"openie": _} | {"tokens": _}, *_]}:
                return True
        return False

    def triples(self, record: Record) -> Iterator[Found | str]:
        about = without(record, "sentences")
        for sentence in record["sentences"]:
            text = about | {"sentence": " ".join(token["word"] for token in sentence.get("tokens", ()))}
            for each in (*sentence.get("kbp", ()), *sentence.get("openie", ())):
                yield Found(each, text)


class DocRED(Tool):
    name, keys = "DocRED", {"vertexSet"}

    def triples(self, record: Record) -> Iterator[Found | str]:
        entities, text = docred_entities(record), without(record, "vertexSet", "labels", "sents")
        for label in record.get("labels", ()):
            yield Found({"relation": label["r"]} | _ends_at(entities, label["h"], label["t"]), text)


class DocREDResult(Tool):
    name, keys = "DocRED results", {"h_idx", "t_idx"}

    def triples(self, record: Record) -> Iterator[Found | str]:
        if (title := str(record["title"])) not in self.documents:
            raise ValueError(f"--documents has no document {title!r}. Name the file that the model read.")
        ends = _ends_at(self.documents[title], record["h_idx"], record["t_idx"])
        yield Found(ends | without(record, "h_idx", "t_idx"))


def docred_entities(record: Record) -> list[Record]:
    """Each goes by its longest name, which is the likeliest to mean the same in another document."""
    longest = (max(names, key=lambda each: len(str(each.get("name") or ""))) for names in record["vertexSet"])
    return [{"name": each.get("name"), "type": each.get("type")} for each in longest]


def _ends_at(entities: list[Record], subject: int, object: int) -> Record:
    for index in (subject, object):
        if not 0 <= int(index) < len(entities):
            raise ValueError(f"there is no entity {index} among the document's {len(entities)}. Correct it.")
    ends = {"subject": entities[int(subject)], "object": entities[int(object)]}
    return {end + part: each[key] for end, each in ends.items() for part, key in (("", "name"), ("_type", "type"))}


# The first that matches reads the file.
TOOLS: tuple[type[Tool], ...] = (DocREDResult, DocRED, OpenNREBag, GLiNER2, ReLiK, CoreNLP, Graphiti, Lists, Single)
