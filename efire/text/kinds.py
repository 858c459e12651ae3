"""The types that spaCy's models give, and the words that schemas and texts use for them."""

import re

# English models follow OntoNotes, and most others have PER, ORG, LOC and MISC.
PEOPLE = frozenset({"PERSON", "PER"})
ORGANISATIONS = frozenset({"ORG"})
PLACES = frozenset({"GPE", "LOC", "FAC"})
WORKS = frozenset({"WORK_OF_ART", "MISC"})
VALUES = frozenset({"DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "CARDINAL", "ORDINAL"})

_WORDS = {
    PEOPLE: "person people peop human individual man woman author writer actor actress politician scientist athlete "
    "player musician singer director employee founder composer poet painter artist footballer journalist engineer "
    "lawyer businessman physician mathematician physicist chemist historian philosopher architect racer coach",
    ORGANISATIONS: "organisation organization company firm business corporation university college school "
    "institution institute agency party team club band label publisher bank airline employer",
    PLACES: "place location",
    frozenset({"GPE", "LOC"}): "city town village country nation state province county region district municipality "
    "territory island continent",
    frozenset({"LOC"}): "river lake mountain sea",
    frozenset({"FAC", "LOC"}): "building facility airport station bridge stadium",
    WORKS: "work film movie book novel album song series painting",
    frozenset({"PRODUCT", "MISC"}): "product",
    frozenset({"EVENT", "MISC"}): "event war battle",
    frozenset({"NORP", "MISC"}): "nationality religion",
    frozenset({"DATE"}): "year",
    frozenset({"DATE", "TIME"}): "time",
    frozenset({"MONEY"}): "price",
    VALUES - {"DATE", "TIME"}: "number amount",
}
LABELS = {*PEOPLE, *ORGANISATIONS, *PLACES, *WORKS, *VALUES, "PRODUCT", "EVENT", "NORP", "LAW", "LANGUAGE"}
_KINDS = {label.lower(): frozenset({label}) for label in LABELS} | {"loc": PLACES, "per": PEOPLE}
_KINDS["misc"] = frozenset(LABELS - PEOPLE - ORGANISATIONS - PLACES - VALUES)
_KINDS |= {word: labels for labels, words in _WORDS.items() for word in words.split()}


def labels_for(type_name: str) -> frozenset[str]:
    """By the whole name or its last word, as in RecordLabel or http://schema.org/City. Empty if it is unknown."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", type_name) or [""]
    return _KINDS.get(type_name.lower()) or _KINDS.get(words[-1].lower(), frozenset())
