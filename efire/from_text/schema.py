"""A schema's relations and types, in the terms of the tags that spaCy gives entities."""

from collections.abc import Sequence

from efire.constraints.schema import Schema, reachable
from efire.extractors.relations import Relation, Slot
from efire.text.kinds import LABELS, labels_for


def read_relations(schema: Schema) -> list[Relation]:
    tags, lineage = _tags(schema), _lineage(schema)
    sides, phrases, labels = [schema.of("S"), schema.of("O")], schema.of("phrase"), schema.of("label")

    def slot(types: list[str]) -> Slot:
        if "" in types or not types:
            return Slot()
        # An entity that the user typed fits by that type, or by one above or below it.
        kin = {other for name in types for other in lineage if name in lineage[other] or other in lineage[name]}
        fitting = {each.lower() for each in (*kin, *(tag for name in types for tag in tags[name]))}
        return Slot(types, sorted(fitting) if all(tags[name] for name in types) else [])

    return [
        Relation(name, slot(sides[0][name]), slot(sides[1][name]), phrases[name], "".join(labels[name][:1]))
        for name in schema.of("relation")
    ]


def schema_types(schema: Schema, relations: Sequence[Relation]) -> dict[str, str]:
    """The most general of the schema's types that each of spaCy's tags may stand for."""
    tags, lineage = _tags(schema), _lineage(schema)
    # Where spaCy has no tag for a type, it gives that type's entities others, which must not count against them.
    is_blind = any(slot.types and not slot.tags for each in relations for slot in (each.subject, each.object))
    fitting = {tag: {name for name in tags if tag in tags[name] and not is_blind} for tag in sorted(LABELS)}
    general = {tag: [name for name in names if lineage[name] & names == {name}] for tag, names in fitting.items()}
    own = {name.upper() for name in tags}
    return {tag: ";".join(sorted(names)) for tag, names in general.items() if relations and (names or tag not in own)}


def _lineage(schema: Schema) -> dict[str, set[str]]:
    used = [name for side in (schema.of("S"), schema.of("O")) for names in side.values() for name in names if name]
    return reachable({name: [] for name in (*schema.of("type"), *used)} | schema.of("subtype"))


def _tags(schema: Schema) -> dict[str, frozenset[str]]:
    """By a type's own name or label, or else by those of the types above it, or else of those below it."""
    lineage, labels = _lineage(schema), schema.of("label")
    own = {name: labels_for(name) or labels_for("".join(labels[name][:1])) for name in lineage}

    def inherited(name: str) -> frozenset[str]:
        above = frozenset[str]().union(*(own[each] for each in lineage[name]))
        return above or frozenset[str]().union(*(own[each] for each in lineage if name in lineage[each]))

    return {name: own[name] or inherited(name) for name in lineage}
