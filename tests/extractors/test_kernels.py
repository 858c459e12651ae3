"""Each kernel against the survey's worked example, and against its definition by brute force."""

import random
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from efire.extractors.kernels.least_squares import PENALTY, solve_by_landmarks, solve_exactly
from efire.extractors.kernels.sequences import Segments, path_kernel, relation_kernel, subsequence_kernel
from efire.extractors.kernels.trees import Tree, forests, tree_kernel

DECAY = 0.7
# Words as sets of features.
WORDS = [{"a", "N"}, {"b", "N"}, {"c", "V"}, {"a", "V", "PER"}]


def common_features(words):
    return np.array([[len(one & other) for other in words] for one in words], np.float32)


def numbered(*sequences):
    """Sequences whose words list their features, as numbers and the features that those have in common."""
    words = [set(word.split()) for sequence in sequences for word in sequence]
    numbers = iter(range(len(words)))
    return *([[next(numbers) for _ in sequence]] for sequence in sequences), common_features(words)


def random_words(chance, most):
    return chance.choices(range(len(WORDS)), k=chance.randint(0, most))


def products(left, right):
    """Of explicit feature vectors."""
    return np.array([[sum(value * other[key] for key, value in one.items()) for other in right] for one in left])


def test_the_surveys_two_paths():
    leaders = ["leaders NNS Noun PER", "→", "were VBD Verb", "←", "in IN", "←", "Venice NNP Noun GPE"]
    john = ["John NNP Noun PER", "→", "went VBD Verb", "←", "to IN", "←", "London NNP Noun GPE"]
    one, other, common = numbered(leaders, john)
    # The survey gets 8 by counting 2 at the last place, but Venice and London share NNP, Noun and GPE.
    assert path_kernel(one, one + other, common).tolist() == [[96, 2 * 1 * 2 * 1 * 1 * 1 * 3]]
    one, other, common = numbered(leaders, [*john[:-1], "London NNP Noun"])
    assert path_kernel(one, other, common).item() == 8


def test_the_path_kernel_counts_shared_paths_of_features():
    chance = random.Random(0)
    paths = [[0, *random_words(chance, 3)] for _ in range(30)]
    vectors = [Counter(product(*(WORDS[word] for word in path))) for path in paths]
    assert (path_kernel(paths[:12], paths, common_features(WORDS)) == products(vectors[:12], vectors)).all()


def subsequences(words, length, to_end=False):
    found = Counter()
    for places in combinations(range(len(words)), length):
        span = (len(words) if to_end else places[-1] + 1) - places[0]
        for features in product(*(words[place] for place in places)):
            found[features] += DECAY**span
    return found


def test_the_surveys_two_sequences_share_the_subsequences_that_it_lists():
    italy = ["Italy NNP NOUN GPE", "'s POS pos O", "left-wing JJ ADJ O", "government NN NOUN ORG"]
    india = ["India NNP NOUN GPE", "'s POS pos O", "summer NN NOUN O", "capital NN NOUN GPE"]
    vectors = [subsequences([word.split() for word in sequence], 3) for sequence in (italy, india)]
    listed = {("NNP", "'s", "NN"), ("NOUN", "'s", "NN"), ("NNP", "POS", "NN"), ("NOUN", "'s", "NOUN")}
    assert listed <= vectors[0].keys() & vectors[1].keys()
    found = subsequence_kernel(*numbered(italy, india), 3, DECAY)[2]
    np.testing.assert_allclose(found, products(vectors[:1], vectors[1:]), rtol=1e-5)


@pytest.mark.parametrize("to_end", [False, True])
def test_the_subsequence_kernel_sums_over_shared_subsequences(to_end, monkeypatch):
    monkeypatch.setattr("efire.extractors.kernels.sequences.STACK_WORDS", 8)
    chance = random.Random(1)
    sequences = [random_words(chance, 6) for _ in range(16)]
    grams = subsequence_kernel(sequences[:7], sequences, common_features(WORDS), 3, DECAY, to_end=to_end)
    for length, gram in enumerate(grams, 1):
        vectors = [subsequences([WORDS[word] for word in each], length, to_end) for each in sequences]
        np.testing.assert_allclose(gram, products(vectors[:7], vectors), rtol=1e-5)


def patterns(sentence):
    """Each choice of up to four words that goes with both entities, by the segments that it is from."""
    fore, first, between, second, after = sentence
    words = [*fore, first, *between, second, *after]
    one, two = len(fore), len(fore) + len(between) + 1
    found = Counter()
    for count in range(5):
        for chosen in combinations(set(range(len(words))) - {one, two}, count):
            shape = tuple(
                sum(place in part for place in chosen) for part in (range(one), range(one, two), range(two, 99))
            )
            if (shape[1] and not (shape[0] and shape[2])) or not (chosen or between):
                places = sorted([*chosen, one, two])
                for features in product(*(WORDS[words[place]] for place in places)):
                    found[shape, features] += DECAY ** (places[-1] - places[0] + 1)
    return found


def test_the_relation_kernel_sums_fore_between_after_and_modifier_patterns():
    chance = random.Random(2)
    sentences = [
        Segments(random_words(chance, 4), number % 4, random_words(chance, number % 6), 3, random_words(chance, 3))
        for number in range(12)
    ]
    vectors = list(map(patterns, sentences))
    found = relation_kernel(sentences[:7], sentences, common_features(WORDS), DECAY)
    np.testing.assert_allclose(found, products(vectors[:7], vectors), rtol=1e-5)


def rooted_fragments(tree):
    """Each fragment, with its number of productions. A child is either cut off or continued."""
    if not tree.children:
        return [((tree.label, feature), 1) for feature in WORDS[tree.word]]
    choices = product(*([(child.label, 0), *rooted_fragments(child)] for child in tree.children))
    return [((tree.label, *(part for part, _ in parts)), 1 + sum(size for _, size in parts)) for parts in choices]


def fragments(tree):
    found = sum(map(fragments, tree.children), Counter())
    for fragment, size in rooted_fragments(tree):
        found[fragment] += DECAY ** (size / 2)
    return found


def random_tree(chance, depth):
    if not depth or chance.random() < 0.25:
        return Tree(chance.choice("nv"), word=chance.randrange(len(WORDS)))
    return Tree(chance.choice("NNV"), tuple(random_tree(chance, depth - 1) for _ in range(chance.randint(1, 2))))


def test_the_tree_kernel_sums_over_shared_fragments(monkeypatch):
    monkeypatch.setattr("efire.extractors.kernels.trees.FOREST_SIZE", 8)
    chance = random.Random(3)
    trees = [random_tree(chance, 3) for _ in range(30)]
    vectors = list(map(fragments, trees))
    found = tree_kernel(forests(trees[:12]), forests(trees), common_features(WORDS), DECAY)
    np.testing.assert_allclose(found, products(vectors[:12], vectors), rtol=1e-5)


def test_noun_phrases_that_differ_in_one_word_share_three_of_their_six_fragments():
    the_apple, the_pear = (Tree("NP", (Tree("D", word=0), Tree("N", word=noun))) for noun in (1, 2))
    assert tree_kernel(
        forests([the_apple]), forests([the_apple, the_pear]), np.eye(3, dtype=np.float32), 1
    ).tolist() == [[6, 3]]


@pytest.fixture
def problem():
    chance = np.random.default_rng(0)
    points = chance.normal(size=(40, 6)).astype(np.float32)
    points[1] = points[0]
    return points @ points.T, np.eye(3, dtype=np.float32)[chance.integers(3, size=40)]


def test_margins_when_left_out_are_those_of_training_without_the_example(problem):
    gram, targets = problem
    weights, left_out = solve_exactly(gram.copy(), targets)
    np.testing.assert_allclose((gram + PENALTY * np.eye(40)) @ weights, targets, atol=1e-3)
    without, _ = solve_exactly(gram[:-1, :-1].copy(), targets[:-1])
    np.testing.assert_allclose(left_out[-1], gram[-1, :-1] @ without, atol=1e-3)


def test_landmarks_that_span_the_examples_lose_nothing(problem):
    gram, targets = problem
    exact, left_out = solve_exactly(gram.copy(), targets)
    others = [(gram[rows, :12], targets[rows]) for rows in (slice(12, 30), slice(30, 40))]
    weights, approximate = solve_by_landmarks(gram[:12, :12], targets[:12], others)
    np.testing.assert_allclose(gram[:, :12] @ weights, gram @ exact, atol=1e-3)
    np.testing.assert_allclose(approximate, left_out[:12], atol=1e-3)
