"""Whether a sentence asserts something, or denies, supposes, plans or asks it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

# The words are English. Other languages are judged by their grammatical features alone.
DENIALS = {"no", "not", "n't", "n’t", "never", "neither", "nor", "none", "nobody"}
MODALS = {"may", "might", "could", "would", "should", "must", "will", "shall", "can", "ca", "wo", "'ll", "'d"}
CONDITIONS = {"if", "unless", "whether", "lest", "suppose", "assuming"}
PROVISOS = {"provided", "providing"}
HEDGES = {"allegedly", "supposedly", "purportedly", "possibly", "perhaps", "maybe", "falsely", "wrongly", "mistakenly"}
NEAR_MISSES = {"almost", "nearly"}
# As in "is about to".
PROSPECTS = {"going", "about", "set", "due"}
# What follows these verbs need not have happened. What follows the others, such as "say" or "begin", is taken to have.
UNREAL = {
    *("plan", "want", "hope", "wish", "intend", "aim", "seek", "try", "attempt", "fail", "refuse", "decline", "deny"),
    *(
        "doubt",
        "expect",
        "propose",
        "promise",
        "threaten",
        "offer",
        "ask",
        "urge",
        "claim",
        "allege",
        "rumor",
        "rumour",
    ),
    *("speculate", "suggest", "pretend", "imagine", "suppose", "wonder", "predict", "schedule", "consider", "false"),
    *("untrue", "unlikely", "likely", "unable", "unclear", "possible", "dream", "avoid", "prevent", "need", "fear"),
    *("believe", "think", "suspect", "assume", "accuse", "prohibit", "forbid", "myth", "lie", "hoax", "misconception"),
}
COMPLEMENTS, PREDICATES = {"xcomp", "ccomp", "csubj"}, {"acomp", "attr"}
# These lead to a verb's content, as in "dreamt of buying". Others lead to a circumstance, as in "failed after buying".
CONTENT_PREPOSITIONS = {"of", "from", "about", "on", "at"}


def is_asserted(predicate: "Token") -> bool:
    """A relative clause or an apposition is taken for granted, whatever the sentence around it does."""
    if _is_withheld(predicate) or _is_inverted(predicate) or _is_conditional(predicate) or _is_replaced(predicate):
        return False
    if _words_before(predicate.left_edge, 1) in PROVISOS and predicate.left_edge.lower_ == "that":
        return False
    head, role = predicate.head, predicate.dep_
    if head == predicate:
        return not predicate.sent.text.rstrip(" \n\"”'’").endswith("?")
    if role == "conj":
        is_own_clause = any(each.dep_.startswith(("nsubj", "aux")) or each.lower_ == "but" for each in predicate.lefts)
        return is_own_clause or any(each.lower_ == "but" for each in head.rights) or is_asserted(head)
    if role in ("acl", "advcl") and any(each.tag_ == "TO" for each in predicate.lefts):  # a plan, or a purpose
        return head.lemma_ == "go" and is_asserted(head)
    if role == "pcomp":
        is_unreal = head.lower_ in CONTENT_PREPOSITIONS and head.head.lemma_.lower() in UNREAL
        return not is_unreal and head.lower_ != "without" and is_asserted(head)
    if role == "xcomp" and head.lower_ in PROSPECTS:
        return False
    is_content = any(each.dep_ == "mark" for each in predicate.children)  # as in "the rumour that"
    if role in COMPLEMENTS or (role == "acl" and is_content):
        governors = {each.lemma_.lower() for each in (head, *head.children) if each == head or each.dep_ in PREDICATES}
        is_opinion = head.lemma_ == "consider" and predicate.lemma_ == "be"
        return (is_opinion or not governors & UNREAL) and is_asserted(head)
    # The parser often takes that for a relative clause.
    return not (role == "relcl" and head.lemma_.lower() in UNREAL and predicate.left_edge.lower_ == "that")


def is_asserted_between(one: "Span", other: "Span") -> bool:
    """Whether all that joins two phrases in the parse is asserted."""
    path = path_between(one.root, other.root)
    verbs = [token for token in path if token.pos_ in ("VERB", "AUX")]
    # A verb through which a later one merely gets its subject may be denied: "never left, but died in Rome".
    verbs = [verb for verb in verbs if not any(each.dep_ == "conj" and each.head == verb for each in verbs)]
    return not is_excepted_between(one.root, other.root) and all(map(is_asserted, verbs))


def is_excepted_between(one: "Token", other: "Token") -> bool:
    """Whether a phrase on the way is ruled out, as by "neither", "not in" or "instead of"."""
    path = path_between(one, other)
    # The way to Rome in "not in Paris but in Rome" leads through what is denied.
    passed = [each.head for each in path if each.dep_ == "conj" and _words_before(each.left_edge, 1) == "but"]
    return any(_is_excepted(token) for token in path if token.pos_ not in ("VERB", "AUX") and token not in passed)


def path_between(one: "Token", other: "Token") -> list["Token"]:
    """From one to the other in the tree, with both ends. Empty if they are in different trees."""
    up, down = [one, *one.ancestors], [other, *other.ancestors]
    top = next((token for token in up if token in down), None)
    return [] if top is None else up[: up.index(top) + 1] + down[: down.index(top)][::-1]


def _is_withheld(predicate: "Token") -> bool:
    if {"Mood=Cnd", "Polarity=Neg"} & set(predicate.morph):
        return True
    for child in predicate.children:
        word = child.lower_
        if (
            (_denies(child) and not _is_afterthought(child))
            or word in HEDGES
            or (word in NEAR_MISSES and predicate.pos_ == "VERB" and child.i < predicate.i)
            or (child.dep_ == "mark" and word in CONDITIONS)
        ):
            return True
        if child.dep_.startswith("aux") and (word in MODALS or "Mood=Cnd" in child.morph) and not child.ent_type_:
            return True
        if child.dep_ in ("nsubj", "nsubjpass", "dobj", "obj", "attr") and any(map(_denies, child.lefts)):
            return True
        # "No longer" denies, and "not far from Rome" and "not long after" do not.
        if child.dep_ == "advmod" and any(map(_denies, child.lefts)) and word not in ("far", "long", "surprisingly"):
            return True
    return False


def _is_inverted(verb: "Token") -> bool:
    """An auxiliary before its subject asks, supposes or denies: "had she left", "nor did she", "at no time did she".

    After other words it only stresses, as in "only then did she".
    """
    aux = next((each for each in verb.lefts if each.dep_.startswith("aux")), None)
    if verb.lang_ != "en" or aux is None or not any(each.dep_[:5] == "nsubj" and each.i > aux.i for each in verb.lefts):
        return False
    opens = aux.is_sent_start or aux.nbor(-1).pos_ in ("PUNCT", "CCONJ")
    return bool(opens) or any(map(_denies, verb.doc[verb.left_edge.i : aux.i]))


def _is_conditional(verb: "Token") -> bool:
    """As "she stays" is in "if he leaves, she stays". In the past tense, and after "even if", it holds anyway."""
    marks = (each for clause in verb.children if clause.dep_ == "advcl" for each in clause.lefts if each.dep_ == "mark")
    is_past = any(each.tag_ == "VBD" for each in (verb, *verb.lefts) if each == verb or each.dep_.startswith("aux"))
    return not is_past and any(
        each.lower_ in ("if", "unless") and _words_before(each, 1) not in ("even", "as") for each in marks
    )


def _is_replaced(phrase: "Token") -> bool:
    return _words_before(phrase.left_edge, 2) in ("instead of", "rather than")


def _words_before(token: "Token", count: int) -> str:
    return str(token.doc[max(token.i - count, 0) : token.i].text.lower())


def _is_afterthought(denial: "Token") -> bool:
    """As in "born in Paris, not in Rome", which the parser may hang on the verb."""
    return denial.i > denial.head.i and denial.lower_ == "not" and denial.nbor(-1).lower_ in (",", "(", "and", "but")


def _is_excepted(phrase: "Token") -> bool:
    before = phrase.doc[max(phrase.left_edge.i - 1, 0)]
    is_denied = any(map(_denies, phrase.lefts)) or (_denies(before) and _is_afterthought(before))
    return is_denied or _is_replaced(phrase) or phrase.lower_ == "except"


def _denies(token: "Token") -> bool:
    """But for "not only" and "not until", and "No." before a number."""
    following = token.doc[token.i + 1 : token.i + 2].text.lower()
    is_denial = token.lower_ in DENIALS or token.dep_ in ("neg", "ng") or "Polarity=Neg" in token.morph
    return is_denial and following not in ("only", "just", "until", ".") and not token.ent_type_
