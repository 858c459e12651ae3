"""efire's own schema: types with their parents, and relations with their signatures and uniqueness."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NoReturn

import yaml

from efire.constraints.schema import AND, Axiom, Schema
from efire.errors import InputError

UNIQUE = {"subject": "S", "object": "O", "both": "SO", "neither": ""}
SIDES: dict[str, Axiom] = {"subject": "S", "object": "O"}
DRAFT_HEADER = """\
# A draft. Edit it, then give it to --constraints.
# An entity cannot have two of these types unless one is under the other, so give each type its parent
# (City: Place), and widen a relation whose types are too narrow (subject: [Person, Company]).
# `unique: subject` lets a subject have only one object; `unique: object` lets an object have only one subject.
"""


def read_yaml(text: str, name: str) -> Schema:
    """Only the file's structure is read: every value stays text, and no tag is acted on."""
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(
            f"{name} is not YAML: {' '.join(str(error).replace('<unicode string>', name).split())}"
        ) from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a schema.") from None
    if root is None:
        raise InputError(f"{name} is empty. A schema has `relations`, and may have `types`.")
    reader = _Reader(name)
    parts = reader.fields(root, "types", "relations")
    if "relations" not in parts:
        reader.fail(root, "there is no `relations`. List each with its subject and object.")
    if "types" in parts:
        reader.types(parts["types"])
    reader.relations(parts["relations"], declared=set(reader.schema.of("type")))
    return reader.schema


@dataclass
class _Reader:
    file: str
    schema: Schema = field(default_factory=Schema)
    spellings: dict[str, str] = field(default_factory=dict)

    def types(self, node: yaml.Node) -> None:
        if not isinstance(node, yaml.MappingNode):
            for name in self.names(node):
                self.type(name)
            return
        listed = dict(self.entries(node))
        known = set(listed)
        for name, parents in listed.items():
            self.type(name)
            for parent in self.names(parents):
                if parent not in known and (alike := get_close_matches(parent, known - {name}, 1, cutoff=0.85)):
                    self.fail(
                        parents, f"{parent!r} is much like {alike[0]!r}. Correct one, or list both under `types`."
                    )
                known.add(parent)
                self.schema.add("subtype", name, self.type(parent))

    def type(self, name: str) -> str:
        self.schema.add("type", name)
        self.schema.add("exclusive", name)
        return name

    def relations(self, node: yaml.Node, declared: set[str]) -> None:
        for relation, value in self.entries(node):
            self.schema.add("relation", relation)
            for signature in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                fields = self.fields(signature, *SIDES, "unique", "phrase")
                for phrase in self.phrases(fields["phrase"]) if "phrase" in fields else []:
                    self.schema.add("phrase", relation, phrase)
                for key, side in SIDES.items():
                    names = self.names(fields[key]) if key in fields else []
                    for name in names:
                        self.check_spelling(fields[key], name, declared)
                        self.schema.add(side, relation, self.type(name))
                    if not names:
                        self.schema.add(side, relation)
                for word in self.names(fields["unique"]) if "unique" in fields else []:
                    if word.lower() not in UNIQUE:
                        self.fail(
                            fields["unique"],
                            f"unique is {word!r}. Write subject (a subject has only one object), object or both.",
                        )
                    for unique_side in UNIQUE[word.lower()]:
                        self.schema.add("unique", relation, unique_side)

    def phrases(self, node: yaml.Node) -> list[str]:
        """How a sentence would state a relation, for extractors."""
        found = self.names(node)
        if any(("{subject}" in each) != ("{object}" in each) for each in found):
            self.fail(node, 'a phrase has both {subject} and {object}, as in "{object} wrote {subject}", or neither.')
        return found

    def check_spelling(self, node: yaml.Node, name: str, declared: set[str]) -> None:
        """A misspelt type would be a new one, and clash with all the rest."""
        if declared and name not in declared:
            self.fail(node, f"the type {name!r} is not under `types`. Add it there, or correct it.")
        if not declared and (first := self.spellings.setdefault(name.casefold(), name)) != name:
            self.fail(node, f"the type {name!r} is also written {first!r}. Use one spelling.")

    def fields(self, node: yaml.Node, *known: str) -> dict[str, yaml.Node]:
        found = {key.lower(): value for key, value in self.entries(node)}
        for key in found.keys() - known:
            self.fail(found[key], f"unknown key {key!r}. The keys here are {', '.join(known)}.")
        return found

    def entries(self, node: yaml.Node) -> Iterator[tuple[str, yaml.Node]]:
        if isinstance(node, yaml.ScalarNode) and not self.names(node):
            return
        if not isinstance(node, yaml.MappingNode):
            self.fail(node, "expected `key: value` entries here.")
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or not (name := key.value.strip()):
                self.fail(key, "expected a name before the colon.")
            if name in seen:
                self.fail(key, f"{name!r} comes twice. Give it once, with a list if it has several.")
            seen.add(name)
            yield name, value

    def names(self, node: yaml.Node) -> list[str]:
        listed = node.value if isinstance(node, yaml.SequenceNode) else [node]
        if not all(isinstance(each, yaml.ScalarNode) for each in listed):
            self.fail(node, "expected a name, or a list such as [Person, Company].")
        return [each.value.strip() for each in listed if each.value.strip() not in ("", "~", "null")]

    def fail(self, node: yaml.Node, fault: str) -> NoReturn:
        raise InputError(f"{self.file}, line {node.start_mark.line + 1}: {fault}")


def draft(schema: Schema, keys: Mapping[str, str], type_names: Mapping[str, str]) -> str:
    """The YAML for the relations in `keys`."""

    def shown(name: str) -> str:
        return AND.join(type_names[part] for part in name.split(AND)) if name not in type_names else type_names[name]

    slots, unique = schema.slots(keys), schema.of("unique")
    sides = {(keys[name], side) for name in keys for side in unique.get(name, ())}
    relations: dict[str, dict[str, object]] = {}
    for relation in sorted(set(keys.values())):
        entry = relations[relation] = {
            key: _listed(set(map(shown, slots[relation, side])))
            for key, side in SIDES.items()
            if (relation, side) in slots
        }
        if found := "".join(side for side in "SO" if (relation, side) in sides):
            entry["unique"] = next(word for word in UNIQUE if UNIQUE[word] == found)
    parents: dict[str, set[str]] = {name: set() for name in type_names.values()}
    for name, above in schema.of("subtype").items():
        parents.setdefault(shown(name), set()).update(set(map(shown, above)) - {shown(name)})
    types = {name: _listed(parents[name]) for name in sorted(parents)}
    body = yaml.safe_dump({"types": types, "relations": relations}, sort_keys=False, allow_unicode=True)
    return DRAFT_HEADER + body.replace(": []\n", ":\n")


def _listed(names: set[str]) -> object:
    return next(iter(names)) if len(names) == 1 else sorted(names)
