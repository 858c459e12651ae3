"""The packed networks against the papers' formulas, worked one sentence and one bag at a time."""

import numpy as np
import pytest

from efire.cli import main
from efire.extractors.base import load, train
from efire.extractors.settings import TrainSettings
from efire.runs.compare import compare
from efire.text.corpus import Argument, Mention

pytestmark = pytest.mark.neural

BAG = [
    Mention("", "envoys met in accra , ghana ' s capital".split(), Argument("G", 5, 6), Argument("A", 3, 4)),  # noqa: SIM905
    Mention("", ["ghana", "hosted", "a", "accra", "show", "."], Argument("G", 0, 1), Argument("A", 3, 5)),
]


@pytest.fixture(scope="module")
def pcnn_att(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "pcnn-att"
    train(corpus / "train.jsonl", path, TrainSettings(model="pcnn-att", epochs=3))
    return path


def encode(arrays, words, mention):
    def distance(position, span):
        return 30 + min(position - span.start, 0) + max(position - span.end + 1, 0)

    tokens = [
        np.r_[
            arrays["word.weight"][words.index(token)],
            arrays["from_head.weight"][distance(position, mention.head)],
            arrays["from_tail.weight"][distance(position, mention.tail)],
        ]
        for position, token in enumerate(mention.tokens)
    ]
    padded = np.pad(tokens, ((1, 1), (0, 0)))
    windows = np.array([padded[position : position + 3].ravel() for position in range(len(tokens))])
    features = windows @ arrays["convolution.weight"].T + arrays["convolution.bias"]
    pieces = np.split(features, sorted([mention.head.end, mention.tail.end]))
    return np.tanh(np.concatenate([piece.max(0) for piece in pieces]))


def softmax(values):
    return np.exp(values) / np.exp(values).sum()


def test_piecewise_pooling_and_selective_attention_follow_the_formulas(pcnn_att):
    model = load(pcnn_att)
    arrays, names = model.parameters()
    weights, bias = arrays["relation.weight"], arrays["relation.bias"]
    sentences = np.array([encode(arrays, names["words"], mention) for mention in BAG])
    by_sentence = [softmax(weights @ sentence + bias) for sentence in sentences]
    by_bag = [
        softmax(weights @ (softmax(sentences * arrays["attention"] @ query) @ sentences) + bias)[relation]
        for relation, query in enumerate(weights)
    ]
    np.testing.assert_allclose(model.distributions(BAG), by_sentence, atol=1e-5)
    pairs, scores = model.rank_pairs(BAG)
    assert pairs == [("G", "A")]
    np.testing.assert_allclose(scores, [by_bag], atol=1e-5)


def test_an_attention_model_ranks_facts_itself(pcnn_att, corpus, truth, tmp_path):
    ranked = tmp_path / "ranked.parquet"
    assert (
        main(["extract", str(corpus / "test.jsonl"), "--model", str(pcnn_att), "--rank-pairs", "--out", str(ranked)])
        == 0
    )
    assert compare([ranked], truth)[0]["ap"] > 0.8


def test_pretrained_vectors_start_the_embeddings_and_cover_unseen_words(corpus, write_lines, tmp_path):
    vectors = write_lines("v.txt", "capital 1 0 0", "metropolis 0.5 0.25 0")
    train(corpus / "train.jsonl", tmp_path / "model", TrainSettings(model="cnn", epochs=1, word_vectors=vectors))
    arrays, names = load(tmp_path / "model").parameters()
    assert arrays["word.weight"][names["words"].index("metropolis")].tolist() == [0.5, 0.25, 0]
