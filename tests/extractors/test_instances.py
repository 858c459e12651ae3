"""Paths, trees, features and kernels on the survey's example sentence, with its parse given."""

import numpy as np
import pytest

from efire.errors import InputError
from efire.extractors.feature_space import FeatureSpace
from efire.extractors.instances import Entity, Instance, Word
from efire.extractors.kernels.blocks import KERNELS, Block
from efire.extractors.kernels.phrases import path_enclosed_tree
from efire.extractors.lexicon import Lexicon
from efire.extractors.pair_features import feature_groups
from efire.extractors.wordnet import open_wordnet

PARSE = """Top JJ ADJ amod 1; leaders NNS NOUN nsubj 7; of IN ADP prep 1; Italy NNP PROPN poss 6; 's POS PART case 3;
left-wing JJ ADJ amod 6; government NN NOUN pobj 2; were VBD AUX ROOT 7; in IN ADP prep 7; Venice NNP PROPN pobj 8"""
WORDS = [
    Word(text, text.lower(), tag, pos, arc, int(parent), "")
    for text, tag, pos, arc, parent in map(str.split, PARSE.split(";"))
]
LEADERS, ITALY = Entity(0, 2, 1, "PERSON"), Entity(3, 4, 3, "GPE")
GOVERNMENT, VENICE = Entity(5, 7, 6, "ORG"), Entity(9, 10, 9, "GPE")
PLAIN, WORDNET = Lexicon("blank:en", False, False), Lexicon("blank:en", True, False)


def bracketed(tree):
    inside = " ".join(map(bracketed, tree.children))
    return f"({tree.label} {inside})" if inside else WORDS[tree.word].text


def test_the_shortest_path_is_the_surveys():
    places, arcs = Instance(WORDS, LEADERS, VENICE).path
    assert [WORDS[place].text for place in places] == ["leaders", "were", "in", "Venice"]
    assert arcs == [">nsubj", "<prep", "<pobj"]


@pytest.mark.parametrize(
    ("subject", "object_", "tree"),
    [
        (LEADERS, GOVERNMENT, "(NP (E1 leaders) (PP of (NP (NP Italy 's) (E2 government))))"),
        (VENICE, GOVERNMENT, "(VP (NP (PP (NP (E2 government)))) were (PP in (NP (E1 Venice))))"),
        (ITALY, ITALY, "(NP (E1 Italy))"),
    ],
)
def test_the_tree_holds_only_what_the_path_encloses(subject, object_, tree):
    assert bracketed(path_enclosed_tree(Instance(WORDS, subject, object_), lambda place: place)) == tree


def test_the_features_are_those_of_kambhatlas_table():
    found = {name for names in feature_groups(Instance(WORDS, LEADERS, VENICE), PLAIN).values() for name in names}
    assert found >= {
        "entity 0 word leaders",
        "entity 1 word venice",
        "lexical >first of",
        "lexical >word left-wing",
        "lexical >last in",
        "types both PERSON GPE",
        "types levels noun name",
        "dependency 0 nsubj of were",
        "dependency 1 pobj IN",
        "dependency links 3",
        "chunk >path PP NP NP VP PP",
    }


def test_words_between_tell_which_entity_comes_first():
    one, other = (feature_groups(Instance(WORDS, *pair), PLAIN) for pair in ((LEADERS, VENICE), (VENICE, LEADERS)))
    assert not set(one["lexical"]) & set(other["lexical"])


@pytest.mark.text
@pytest.mark.parametrize("kernel", KERNELS)
def test_each_kernel_is_normalised_and_positive_semidefinite_even_on_odd_sentences(kernel):
    weights = {"path": 0, kernel: 1}
    entities = (LEADERS, ITALY, GOVERNMENT, VENICE)
    unparsed = [word._replace(parent=place, pos="", dependency="") for place, word in enumerate(WORDS)]
    chain = [WORDS[1]._replace(parent=max(place - 1, 0)) for place in range(3000)]
    instances = [Instance(words, one, other) for words in (WORDS, unparsed) for one in entities for other in entities]
    space = FeatureSpace.of(instances, PLAIN)
    block = Block([*instances, Instance(chain, ITALY, Entity(2999, 3000, 2999, ""))], space, weights)
    gram = block.similarity(block)
    np.testing.assert_allclose(gram.diagonal(), 1, rtol=1e-5)
    np.testing.assert_allclose(gram, gram.T, atol=1e-5)
    assert np.linalg.eigvalsh(gram).min() > -1e-4
    alone = Block(instances[3:4], space, weights)
    np.testing.assert_allclose(alone.similarity(block), gram[3:4], atol=1e-5)


@pytest.mark.text
def test_wordnet_gives_classes_that_other_domains_share():
    assert {"file18", "person.n7846"} <= set(WORDNET.type_classes("MusicalArtist")) & set(
        WORDNET.type_classes("/people/scientist")
    )
    assert not WORDNET.type_classes("GPE") and not WORDNET.type_classes("")
    assert open_wordnet().senses("inhibit", "VERB") and not open_wordnet().senses("of", "ADP")


def test_a_model_that_used_wordnet_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    with pytest.raises(InputError, match="wordnet-base"):
        WORDNET.senses(WORDS[1])
