"""The features of an instance, after Kambhatla (2004) and Zhou et al. (2005)."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from efire.extractors.instances import MENTION_LEVELS, Instance
from efire.extractors.lexicon import Lexicon

# A longer sequence is too rare to be learnt as a whole.
LONGEST_PATTERN = 8
SENSES = 3
Groups = dict[str, list[str]]


def feature_groups(instance: Instance, lexicon: Lexicon) -> Groups:
    """The features of each kind, which begin with its name."""
    # The same words mean the opposite when the object comes first.
    ordered = {"lexical": _lexical(instance), "context": _context(instance), "chunk": _chunk(instance)}
    groups = {kind: (instance.order + name for name in names) for kind, names in ordered.items()} | {
        "entity": _entity(instance),
        "types": _types(instance),
        "classes": _classes(instance, lexicon),
        "files": _files(instance, lexicon),
        "dependency": _dependency(instance),
        "wordnet": _wordnet(instance, lexicon),
        "verbs": _verbs(instance, lexicon),
    }
    return {kind: [f"{kind} {name}" for name in dict.fromkeys(names)] for kind, names in groups.items()}


def _lexical(instance: Instance) -> Iterator[str]:
    words = [instance.words[place] for place in instance.between]
    texts = [word.text.lower() for word in words]
    yield f"gap {_rough(len(words))}"
    yield f"first {' '.join(texts[:1])}"
    yield f"last {' '.join(texts[-1:])}"
    yield from (f"word {text}" for text in texts)
    yield from (f"stem {text[:5]}" for text in texts)
    yield from (f"words {one} {two}" for one, two in pairwise(texts))
    if len(words) <= LONGEST_PATTERN:
        yield f"all {' '.join(texts)}"
        yield f"tags {' '.join(word.tag[0] for word in words)}"
        yield f"frame {' '.join(word.lemma for word in words if word.pos in ('VERB', 'AUX', 'ADP', 'PART'))}"


def _context(instance: Instance) -> Iterator[str]:
    for side, places in (("before", instance.before(2)[::-1]), ("after", instance.after(2))):
        yield from (f"{side}{at} {instance.words[place].text.lower()}" for at, place in enumerate(places))
    for side, places in (("before", instance.before(6)), ("after", instance.after(6))):
        yield from (f"{side} {instance.words[place].lemma}" for place in places)


def _entity(instance: Instance) -> Iterator[str]:
    for side, entity in enumerate((instance.subject, instance.object)):
        root = instance.words[entity.root]
        yield from (f"{side} head {root.lemma}", f"{side} tag {root.tag}", f"{side} ending {root.lemma[-3:]}")
        yield from (f"{side} word {word.text.lower()}" for word in instance.words[entity.start : entity.end])
        yield f"either {root.lemma}"


def _types(instance: Instance) -> Iterator[str]:
    first, second = instance.subject, instance.object
    yield from (f"0 {first.type}", f"1 {second.type}", f"both {first.type} {second.type}")
    if first.type and first.type == second.type:
        yield "same"
    yield "levels " + " ".join(MENTION_LEVELS.get(instance.words[each.root].pos, "noun") for each in (first, second))
    names = [kind for kind, _ in groupby(instance.words[place].entity_type for place in instance.between) if kind]
    yield f"names between {_rough(len(names))}"
    if instance.first.end > instance.second.start:
        yield "nested"


def _classes(instance: Instance, lexicon: Lexicon) -> Iterator[str]:
    """Another domain has other types, but their classes are the same: a scientist, like a writer, is a person."""
    for side, entity in enumerate((instance.subject, instance.object)):
        yield from (f"{side} {name}" for name in lexicon.type_classes(entity.type))


def _files(instance: Instance, lexicon: Lexicon) -> Iterator[str]:
    """The broadest of those classes, which are few enough to be learnt in pairs."""
    one, other = (" ".join(lexicon.type_classes(each.type)[:1]) for each in (instance.subject, instance.object))
    if one or other:
        yield from (f"0 {one}", f"1 {other}", f"both {one} {other}")


def _chunk(instance: Instance) -> Iterator[str]:
    words = instance.words
    heads = [words[place] for place in instance.between if _heads_chunk(instance, place)]
    yield f"first {' '.join(word.lemma for word in heads[:1])}"
    yield f"last {' '.join(word.lemma for word in heads[-1:])}"
    yield from (f"head {word.lemma}" for word in heads)
    if len(heads) <= LONGEST_PATTERN:
        yield f"path {' '.join(word.phrase for word in heads)}"
        yield f"heads {' '.join(word.lemma for word in heads)}"
    for side, places in (("before", instance.before(8)[::-1]), ("after", instance.after(8))):
        near = [words[place].lemma for place in places if _heads_chunk(instance, place)]
        yield from (f"{side} {lemma}" for lemma in near[:1])


def _heads_chunk(instance: Instance, place: int) -> bool:
    word = instance.words[place]
    return word.phrase in ("NP", "VP", "PP") and not word.dependency.startswith(("compound", "amod", "aux", "num"))


def _dependency(instance: Instance) -> Iterator[str]:
    words, (places, arcs) = instance.words, instance.path
    inner = [words[place] for place in places[1:-1]]
    yield f"links {_rough(len(arcs))}"
    if len(arcs) <= LONGEST_PATTERN:
        yield f"arcs {' '.join(arcs)}"
        yield f"lemmas {' '.join(word.lemma for word in inner)}"
        yield f"phrases {' '.join(word.phrase for word in inner)} {''.join(arc[0] for arc in arcs)}"
    for word, (arrival, departure) in zip(inner, pairwise(arcs), strict=True):
        yield from (f"via {word.lemma}", f"in {arrival} {word.lemma}", f"out {word.lemma} {departure}")
    yield from (f"steps {one.lemma} {two.lemma}" for one, two in pairwise(inner))
    for side, entity in enumerate((instance.subject, instance.object)):
        root = words[entity.root]
        yield f"{side} {root.dependency} {words[root.parent].tag}"
        yield f"{side} {root.dependency} of {words[root.parent].lemma}"


def _wordnet(instance: Instance, lexicon: Lexicon) -> Iterator[str]:
    files = []
    for side, entity in enumerate((instance.subject, instance.object)):
        senses = lexicon.senses(instance.words[entity.root], "NOUN")  # Whatever the tagger says.
        yield from (f"{side} {name}" for sense in senses[:SENSES] for name in sense)
        yield from (f"{side} mostly {name}" for sense in senses[:1] for name in sense)
        files.append(senses[0][0] if senses else "")
    if any(files):
        yield f"files {files[0]} {files[1]}"


def _verbs(instance: Instance, lexicon: Lexicon) -> Iterator[str]:
    for place in instance.path[0][1:-1]:
        yield from (name for sense in lexicon.senses(instance.words[place])[:2] for name in sense)


def _rough(count: int) -> int:
    return min(count, 3 + count.bit_length())
