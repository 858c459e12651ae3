"""Open extraction on the dependency parse: a statement for each clause, participle and apposition.

The clause as the unit follows ClausIE (Del Corro and Gemulla, 2013). The labels are those of spaCy's English models.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from efire.errors import InputError
from efire.extractors.statements import NOUNS, OpenExtractor, Statement, Words, fitted_weights, head_of

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
OBJECTS = ("dobj", "attr", "acomp", "oprd", "dative", "ccomp", "xcomp")
ADVERBIALS = ("prep", "agent", "npadvmod", "advmod", "advcl")
AUXILIARIES = ("aux", "auxpass", "neg", "prt")
RELATIVES = ("WDT", "WP")
CLOSING = ("%", ")", "''", "”")
MAX_CONJUNCTS = 8


class Clauses(OpenExtractor):
    @property
    def weights(self) -> dict[str, float]:  # type: ignore[override]
        return fitted_weights("clauses")

    def statements(self, sentence: "Span") -> Iterator[Statement]:
        if sentence.doc.lang_ != "en":
            raise InputError("clauses reads English only. For other languages, use --extractor reverb.")
        for token in sentence:
            if token.pos_ in ("VERB", "AUX") and token.dep_ not in (*AUXILIARIES, "amod", "prep", "compound"):
                yield from _clause(token)
            elif token.dep_ == "appos" and token.pos_ in NOUNS and token.head.pos_ in NOUNS:
                yield from _apposition(token)


def _clause(verb: "Token") -> Iterator[Statement]:
    subject, origin = _subject(verb)
    if subject is None or _is_chained(verb):
        return
    chain = [verb]
    while following := next(filter(_is_chained, chain[-1].rights), None):
        chain.append(following)
    predicate = sorted({token for each in chain for token in _verb_group(each)}, key=lambda token: token.i)
    heads = [each for each in _argument_heads(chain) if each != subject and each not in predicate]
    subjects = _conjuncts(subject, without=verb) if origin != "modified" else [_phrase(subject, verb, alone=True)]
    split = next((each for each in heads if len(_conjuncts(each, verb)) > 1), None)
    variants = _conjuncts(split, verb) if split else [[]]
    for number, (words, variant) in enumerate((one, other) for one in subjects for other in variants):
        arguments = [variant if each == split else _phrase(each, verb) for each in heads]
        arguments, ending = list(filter(None, arguments)), []
        if arguments and arguments[0][0].dep_ in ("prep", "agent") and arguments[0][0].i == predicate[-1].i + 1:
            ending, arguments[0] = arguments[0][:1], arguments[0][1:]
        if words and (arguments := list(filter(None, arguments))):
            named = [f"clause {verb.dep_}", f"verb {verb.tag_}", f"subject {origin}", f"subject is {subject.pos_}"]
            named += [f"first {heads[0].dep_}", *(f"has {each.dep_}" for each in heads[1:])]
            named += ["split subject"] * (len(subjects) > 1) + ["split argument"] * bool(split)
            named += ["later conjunct"] * bool(number) + ["chained"] * (len(chain) > 1) + ["be"] * (verb.lemma_ == "be")
            yield _statement(words, predicate + ending, arguments, named)


def _apposition(second: "Token") -> Iterator[Statement]:
    """The name is the subject, whichever comes first. "Oslo, Norway" says where, and not what."""
    first = second.head
    phrases = _phrase(first, second, alone=True), _phrase(second, first)
    is_turned = second.pos_ == "PROPN" and first.pos_ != "PROPN"
    if all(phrases) and not (first.ent_type_ and second.ent_type_):
        named = ["apposition", f"apposition {first.pos_} {second.pos_}"]
        named += ["apposition with article"] * (phrases[1][0].pos_ == "DET")
        yield _statement(phrases[is_turned], [], [phrases[not is_turned]], named)


def _statement(subject: Words, predicate: Words, arguments: list[Words], named: list[str]) -> Statement:
    rest = [token for each in arguments for token in each]
    head = head_of(subject)
    anchor, sentence = predicate[0] if predicate else rest[0], head.sent
    sizes = {
        "words in the subject": min(len(subject), 20) / 10,
        "words in the arguments": min(len(rest), 30) / 10,
        "one word in the arguments": len(rest) == 1,
        "words in the predicate": min(len(predicate), 8) / 4,
        "verbs in the arguments": min(sum(token.pos_ == "VERB" for token in rest), 4) / 2,
        "commas": min(sum(token.text == "," for token in (*subject, *rest)), 4) / 2,
        "gap after the subject": min(abs(anchor.i - subject[-1].i) - 1, 20) / 10,
        "subject follows": head.i > anchor.i,
        "depth": min(len(list(anchor.ancestors)), 6) / 3,
        "words in the sentence": min(len(sentence), 60) / 30,
        "unparsed parts": any(token.dep_ == "dep" for token in sentence),
    }
    return Statement(subject, predicate, arguments, dict.fromkeys(named, 1.0) | {k: float(v) for k, v in sizes.items()})


def _subject(verb: "Token") -> tuple["Token | None", str]:
    """The word that a verb is said of, and how it was found."""
    own = next((each for each in verb.children if each.dep_ in SUBJECTS), None)
    if any(each.dep_ == "expl" for each in verb.lefts):
        own = next((each for each in verb.rights if each.dep_ == "attr"), None)
    if verb.dep_ in ("relcl", "acl") and (own is None or own.tag_ in RELATIVES):
        return _named(verb.head), "modified"
    if own is not None and own.tag_ not in RELATIVES:
        return own, "own"
    if verb.dep_ == "conj" and verb.head.pos_ in ("VERB", "AUX"):
        subject, origin = _subject(verb.head)
        return subject, "modified" if origin == "modified" else "shared"
    above = next((each for each in verb.ancestors if each.pos_ in ("VERB", "AUX")), None)
    if above is not None and verb.dep_ in ("advcl", "pcomp", "xcomp") and own is None:
        controller = next((each for each in above.rights if each.dep_ == "dobj" and verb.dep_ == "xcomp"), None)
        return controller or _subject(above)[0], "controlled"
    return None, ""


def _named(noun: "Token") -> "Token":
    """In "Ada is a poet who wrote", it was Ada who wrote."""
    if noun.dep_ == "attr" and any(each.lower_ in ("a", "an") for each in noun.lefts):
        return next((each for each in noun.head.lefts if each.dep_ in SUBJECTS and each.tag_ not in RELATIVES), noun)
    return noun.head if noun.dep_ == "appos" and noun.pos_ == "NOUN" and noun.head.pos_ == "PROPN" else noun


def _is_chained(verb: "Token") -> bool:
    """As "sell" is in "agreed to sell", which is one predicate."""
    has_own = any(each.dep_ in OBJECTS for each in verb.children) or any(each.dep_ == "prep" for each in verb.rights)
    return verb.dep_ == "xcomp" and verb.pos_ in ("VERB", "AUX") and verb.left_edge.i == verb.head.i + 1 and has_own


def _verb_group(verb: "Token") -> Words:
    group = [verb, *(each for each in verb.children if each.dep_ in AUXILIARIES)]
    if len(group) == 1 and verb.dep_ == "conj" and verb.tag_ == verb.head.tag_ != "VBD":
        group += [each for each in verb.head.lefts if each.dep_ in ("aux", "auxpass")]
    first = min(each.i for each in group if each.head == verb or each == verb)
    return group + [each for each in verb.lefts if each.dep_ == "advmod" and each.i > first and not each.n_lefts]


def _argument_heads(chain: Words) -> Words:
    """Objects, then the adverbials that follow the verb, then those before it."""
    children = [each for verb in chain for each in verb.children if each not in chain]
    found = [each for each in children if each.dep_ in OBJECTS or _is_adverbial(each)]
    verb = chain[0]
    if any(each.dep_ in OBJECTS and each.i > verb.i for each in found):  # the parser hangs a run-on clause here too
        found = [each for each in found if each.dep_ != "ccomp" or each.i > verb.i]
    if not found and (partner := next((each for each in verb.rights if each.dep_ == "conj"), None)):
        found = [each for each in partner.rights if each.dep_ in (*OBJECTS, "prep", "agent") and partner.i < verb.i + 3]
    found = [verb.head if each.tag_ in RELATIVES and verb.dep_ == "relcl" else each for each in found]
    if verb.dep_ == "relcl" and not any(each.dep_ in OBJECTS for each in children) and _subject(verb)[1] == "own":
        found += [verb.head] * (verb.head not in found)
    return sorted(found, key=lambda each: (each.dep_ in ADVERBIALS and each.i < verb.i, each.i))


def _is_adverbial(token: "Token") -> bool:
    if token.dep_ == "advcl":  # One that a comma sets off is a statement of its own.
        return bool(token.i > token.head.i and token.left_edge.nbor(-1).text != ",")
    if token.dep_ == "advmod":
        return bool(token.i > token.head.i)
    return token.dep_ in ADVERBIALS and not any(each.tag_ in RELATIVES for each in token.rights)


def _conjuncts(head: "Token", without: "Token") -> list[Words]:
    """The phrase once for each of its coordinated nouns: "in Oslo and Rome" is "in Oslo" and "in Rome"."""
    noun = next((each for each in head.rights if each.dep_ == "pobj"), head) if head.dep_ in ("prep", "agent") else head
    partners = [each for each in noun.conjuncts if each.i > noun.i]
    whole = _phrase(head, without)
    if not 0 < len(partners) < MAX_CONJUNCTS or head.lower_ in ("between", "among") or noun.pos_ in ("VERB", "AUX"):
        return [whole]
    if any(each.ent_iob_ == "I" and each.dep_ == "cc" for each in noun.rights):  # Procter & Gamble
        return [whole]
    lead = [token for token in whole if token.i < noun.left_edge.i]
    return [lead + _phrase(each, without, alone=True) for each in (noun, *partners)]


def _phrase(head: "Token", without: "Token", alone: bool = False) -> Words:
    """A word with those under it, less the asides that make statements of their own and, if `alone`, its conjuncts."""

    def is_aside(child: "Token") -> bool:
        if child == without or (child.is_ancestor(without) and child.head == head and child.dep_ != "pobj"):
            return True
        if alone and child.head == head and child.dep_ in ("conj", "cc", "preconj"):
            return True
        before = child.doc[child.left_edge.i - 1].text if child.i > child.head.i else ""
        is_place = child.dep_ == "appos" and bool(child.ent_type_) and child.head.ent_type_ in ("GPE", "DATE")
        return child.dep_ in ("relcl", "appos", "acl") and before in (",", "(", "-LRB-", "--", ":") and not is_place

    words = [head]
    for token in words:
        words += [child for child in token.children if not is_aside(child)]
    words = sorted((token for token in words if not token.is_space), key=lambda token: token.i)
    while words and (words[-1].is_punct or words[-1].dep_ == "cc") and words[-1].text not in CLOSING:
        words.pop()
    while words and (words[0].is_punct or (words[0].dep_ == "mark" and words[0].lower_ == "that")):
        words.pop(0)
    return words
