"""Names such as "he" and "the film", which mean another thing in each document."""

import re
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from efire.engine.database import Database
from efire.names.dictionary import is_ordinary
from efire.names.graph import Graph, Ids, Merge
from efire.names.likeness import is_personal
from efire.names.sorts import KINDS, PERSON, Sorts
from efire.names.values import year_of
from efire.names.words import spelling

PERSONAL = {"he", "she", "him", "her", "his", "himself", "herself"}
PRONOUNS = PERSONAL | {"it", "its", "itself", "they", "them", "their", "we", "this", "these", "those"}
_SUBJECTIVE = {"he", "she", "it", "they", "we", "this", "these", "those"}
_DESCRIPTION = re.compile(r"(the|this|these|those|his|her|its|their)[ _](\w+)", re.I)


def find_references(graph: Graph, types: Collection[str]) -> dict[int, str]:
    """Each such name, with its pronoun or its noun."""
    names, found = graph.entities, {}
    for name, text in enumerate(names.text):
        if len(text) > 40 or names.known[name]:
            continue
        if (word := text.lower()) in PRONOUNS:
            # A capital makes a name of it, as in IT and Her, unless it could have begun a sentence.
            opening = word in _SUBJECTIVE and text == text.capitalize() and name in graph.subject
            opening &= not (text == "He" and _is_among_symbols(graph, name))
            if text == word or opening or not graph.cased:
                found[name] = word
        elif (parts := _DESCRIPTION.fullmatch(text)) and (parts[2].islower() or not graph.cased):
            noun = parts[2].lower()
            # "The moon" is of no kind, and so is a name.
            if noun in KINDS or noun in types or (parts[1].lower() != "the" and graph.cased):
                found[name] = noun if parts[1].lower() in ("the", "this") else ""
    judged = {name for merge in names.same for name in (merge.name, merge.other)}
    return {name: word for name, word in found.items() if name not in judged}


def _is_among_symbols(graph: Graph, name: int) -> bool:
    """Whether most others of which the same is said have one or two letters, as Ne and Ar have."""
    others = np.setdiff1d(graph.subject[np.isin(graph.relation, graph.relation[graph.subject == name])], [name])
    return 2 * sum(
        len(text := graph.entities.text[each]) <= 2 and text.lower() not in PRONOUNS for each in others
    ) > len(others)


def resolve_references(db: Database, graph: Graph, references: dict[int, str], entity: Ids) -> list[Merge]:
    """In each document, the one entity that fits. `entity` says what each has become."""
    if not references or not graph.documents:
        return []
    db.load("referring", entity=np.array(list(references)))
    db.run("names/referents")
    types = defaultdict(set)
    for name, kind in db.rows("FROM referent_types"):
        types[entity[name]].add(kind)
    documents = defaultdict(list)
    for document, subject, object_, sentence in db.rows("FROM referring_documents"):
        documents[document].append((int(entity[subject]), int(entity[object_]), (sentence or "").lower()))
    apart = {frozenset(entity[list(pair)].tolist()) for pair in graph.entities.apart}
    merges, sorts = [], Sorts(graph)
    for document, rows in documents.items():
        for name in sorted({end for row in rows for end in row[:2]} & references.keys()):
            linked = {end for row in rows if name in row[:2] for end in row[:2]}
            others = {end for row in rows for end in row[:2]} - references.keys() - linked
            found = references[name] and _referent(sorts, references[name], others, rows, types)
            if found and frozenset((name, found[0])) not in apart:
                merges.append(Merge(name, *found, document=document))
    return merges


def _referent(
    sorts: Sorts, word: str, others: set[int], rows: list[tuple[int, int, str]], types: dict[int, set[str]]
) -> tuple[int, float, str] | None:
    graph, text = sorts.graph, sorts.graph.entities.text

    def is_person(name: int) -> bool:
        if types[name]:
            return any(map(PERSON.match, types[name]))
        spelt = spelling(text[name])
        if len(spelt.words) < 2 or spelt.article or spelt.legal_form or sorts.place[name] or sorts.firm[name]:
            return False
        return is_personal(text[name], graph.cased, sorts.person[name])

    def is_of_kind(name: int) -> bool:
        said = [
            text[name] * (text[name].lower() != word),
            *types[name],
            *(text[object_] for subject, object_, _ in rows if subject == name),
        ]
        return any(each.lower().split()[-1:] == [word] for each in said) or (
            word == "company" and bool(spelling(text[name]).legal_form)
        )

    subjects = {subject for subject, _, _ in rows if subject in others and not year_of(text[subject])}
    if word in PERSONAL:
        fitting = [name for name in others if (name in subjects or types[name]) and is_person(name)]
        # An object may be meant too, though not the Nobel Prize.
        rivals = [
            name
            for name in others - set(fitting)
            if is_person(name) and not is_ordinary(text[name].split()[-1].lower())
        ]
        return (
            (fitting[0], 0.85, "the only person that its document tells of")
            if len(fitting) == 1 and not rivals
            else None
        )
    if word not in PRONOUNS and (fitting := list(filter(is_of_kind, others))):
        return (fitting[0], 0.9, f"the only {word} in its document") if len(fitting) == 1 else None
    if len(subjects) != 1 or (word in PRONOUNS and word not in ("it", "its", "itself")):
        return None
    [subject] = subjects
    called_so = any(
        name == subject and re.search(rf"\ban? (\S+ ){{0,4}}{word}\b", sentence) for name, _, sentence in rows
    )
    return (subject, 0.8, "the only subject of its document") if called_so or not is_person(subject) else None
