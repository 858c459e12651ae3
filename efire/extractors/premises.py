"""What an entailment model is shown: the part of a sentence that joins two entities, and a relation as a sentence."""

import re
from functools import cache
from typing import TYPE_CHECKING

from efire.extractors.relations import Relation
from efire.text.dates import life_of
from efire.text.kinds import PEOPLE, PLACES
from efire.text.modality import path_between
from efire.text.parsing import ENGLISH, Parsed, language

if TYPE_CHECKING:
    from spacy.tokens import Token

# What a word on the path needs beside it to be read aright.
QUALIFIERS = ("aux", "auxpass", "neg", "prt", "det", "case", "compound", "poss", "amod", "nmod", "nummod", "expl")
ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "attr", "acomp", "oprd")
PREPOSITIONS = ("in", "on", "by", "for", "at", "of", "to", "as", "from", "with")
INTRANSITIVE = ("died", "lived", "worked", "studied", "played", "served", "graduated", "appeared", "starred", "moved")
TERM = re.compile(r"\(\d{4} ?[-–] ?\d{2,4}\)")
# In tokens. A longer sentence is mostly a list, and each of its many pairs would pay for all of it.
LONGEST_WHOLE = 80


def templates(relation: Relation, spacy_model: str = ENGLISH) -> list[str]:
    """A phrase with no places for the entities stands between them."""
    given = [each if "{subject}" in each else _between(each) for each in relation.phrases]
    return given or [_template(" ".join(relation.words) or relation.name, spacy_model)]


def hypothesis(template: str, subject: str, object_: str) -> str:
    return object_.join(part.replace("{subject}", subject) for part in template.split("{object}")).rstrip(".") + "."


def premises(parsed: Parsed, subject: str, object_: str, subject_type: str | None) -> tuple[str, str]:
    """The part that joins the two, and the whole. On the whole alone, a pair is credited with others' relations."""
    if parsed.sentence.doc.lang_ != "en":
        return parsed.sentence.text, parsed.sentence.text
    if subject_type in PEOPLE and (event := life_event(parsed)):
        return (f"{subject} {event} in {object_}.",) * 2
    path, kept = joining(parsed), {*parsed.head, *parsed.tail}
    for token in path:
        beside = [each for each in token.children if each.dep_ in (*QUALIFIERS, *ARGUMENTS)]
        kept |= {token, *beside, *(each for child in beside for each in child.children if each.dep_ in QUALIFIERS)}
    whole = set(parsed.sentence) if len(parsed.sentence) <= LONGEST_WHOLE else kept
    return _retold(parsed, subject, object_, kept), _retold(parsed, subject, object_, whole)


def _retold(parsed: Parsed, subject: str, object_: str, kept: set["Token"]) -> str:
    names, words, path = {parsed.head[0]: subject, parsed.tail[0]: object_}, [], joining(parsed)
    for token in parsed.sentence:
        if token in names:
            words.append(names[token] + " 's" * (token.tag_ == "PRP$"))
        elif token in parsed.head or token in parsed.tail or token.is_space:
            continue
        elif token.text == "," and _is_address(token, path):
            words.append("in")
        elif token in kept or (words and token.text in (",", "(", "-") and words[-1] not in (",", "(", "-")):
            words.append(token.text)
    text = re.sub(r" (?=,|'s)", "", " ".join(words)).replace(" - ", "-")
    return (text if ")" in words else text.replace(" ( ", ", ")).rstrip(",(- .") + "."


def joining(parsed: Parsed) -> list["Token"]:
    """The path between two entities, less the words that it passes only to reach their conjuncts."""
    path = path_between(parsed.head.root, parsed.tail.root)
    passed = {token.head for token in path if token.dep_ == "conj"} - {parsed.head.root, parsed.tail.root}
    owners = {each.head for each in (*path[:1], *path[-1:]) if each.dep_ not in ("nsubj", "nsubjpass")}
    owners |= {each.head for each in path if each.dep_ in ("prep", "agent")}
    return [token for token in path if token not in passed or token in owners]


def is_listed(path: list["Token"]) -> bool:
    """Whether a path joins two items of one list. "Austin, Texas" is no list: it has no "and"."""
    is_level = all(
        token.dep_ in ("conj", "appos", "nmod") for token in path if token.head in path and token.head != token
    )
    items = {each for token in path for each in (token, *token.conjuncts)}
    return is_level and any(each.dep_ == "cc" and not each.ent_type_ for item in items for each in item.rights)


def _is_address(comma: "Token", path: list["Token"]) -> bool:
    """The convention "Austin, Texas", which says what lies in what."""
    before = comma.doc[comma.i - 1]
    after = next((each for each in path if each.left_edge.i == comma.i + 1 and each.head == before), None)
    if after is None or before not in path or is_listed([before, after]):
        return False
    return after.ent_type_ in PLACES and before.ent_type_ in PLACES


def life_event(parsed: Parsed) -> str:
    """What the convention "Ada (1815, London – 1852)" says of the tail, which small models do not know."""
    life, after = life_of(parsed.head), parsed.head.doc[parsed.head.end : parsed.head.end + 5]
    if not life and parsed.tail[0] in after and TERM.match(after.text):
        return "held office"
    halves = zip(("was born", "died"), life or (), strict=False)
    return next((event for event, half in halves if half.start <= parsed.tail.start < half.end), "")


def is_anothers_life(parsed: Parsed) -> bool:
    """Whether the tail stands in the brackets of a life that is not the head's."""
    sentence, tail = parsed.sentence, parsed.tail
    names = (sentence.doc[each.i - 1 : each.i] for each in sentence[1:] if each.text == "(" and each.i < tail.start)
    lives = filter(None, map(life_of, names))
    return any(first.start <= tail.start < last.end for first, last in lives) and not life_event(parsed)


def _between(words: str) -> str:
    return f"{{subject}} {words} {{object}}"


@cache
def _template(name: str, spacy_model: str) -> str:
    """born_in, works_for and part_of go between the entities. A noun such as spouse says what the object is."""
    nlp = language(spacy_model)
    words, verb = nlp(name), nlp(f"They {name} it.")[1]
    first, is_linked = words[0], words[-1].text in PREPOSITIONS
    if first.text in ("has", "have") and len(words) > 1 and not is_linked:
        return _as_noun(words[1:].text)
    if nlp.lang != "en" or first.lemma_ in ("be", "have") or first.text in INTRANSITIVE:
        return _between(name)
    participle = next((each for each in words if each.tag_ == "VBN" or each.text.endswith("ed")), None)
    if participle is not None and (is_linked or (participle == first and len(words) > 1)):
        return _between(f"was {words[participle.i :].text}")
    if is_linked and (verb.pos_ != "VERB" or (words[-1].text == "of" and not first.text.endswith("s"))):
        return _between(f"is {name}")
    is_verb = verb.pos_ == "VERB" and len(words) == 1 and (first.pos_ == "VERB" or first.text.endswith("s"))
    if is_linked or (is_verb and _may_be_verb(verb, spacy_model)):
        is_bare = first.text == verb.lemma_ and not first.text.endswith(("s", "ed"))
        return _between(name.replace(first.text, first.text + "s" * is_bare, 1))
    return _as_noun(name)


def _may_be_verb(word: "Token", spacy_model: str) -> bool:
    """The tagger would take even "genre" and "headquarters" for verbs. The lemmatiser has lists of words."""
    lookups = getattr(dict(language(spacy_model).pipeline).get("lemmatizer"), "lookups", None)
    if not lookups or "lemma_index" not in lookups:
        return True
    known = lookups.get_table("lemma_index")
    return word.lemma_ in known["verb"] and not (word.text.endswith("s") and word.text in known["noun"])


def _as_noun(noun: str) -> str:
    return f"{{object}} is the {noun} of {{subject}}"
