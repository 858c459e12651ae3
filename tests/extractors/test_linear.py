import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from efire.extractors import linear
from efire.extractors.linear import Examples, Vocabulary


def test_a_feature_of_one_owner_gets_no_column():
    columns, matrix = Vocabulary.shared([["own", "both", "both"], ["own"], ["both"]], ["a", "a", "b"])
    assert list(columns) == ["bias", "both"]
    assert matrix.toarray().tolist() == [[1, 1], [1, 0], [1, 1]]
    assert columns.matrix([["new", "both"], []]).toarray().tolist() == [[1, 1], [1, 0]]


def test_it_reaches_the_optimum_that_scikit_learn_finds():
    random = np.random.default_rng(0)
    named, measured = np.c_[np.ones(400), random.random((400, 8)) < 0.2], random.normal(size=(400, 2))
    values = np.c_[named[:, 1:], measured]
    labels = (values @ random.normal(size=(10, 3)) + random.gumbel(size=(400, 3))).argmax(1)
    examples = Examples(csr_array(named), measured)
    weights = linear.fit(examples, 3, linear.cross_entropy(labels), seed=0, epochs=30, rate=0.5)
    wanted = LogisticRegression().fit(values, labels).predict_proba(values)
    assert linear.softmax(examples.logits(weights)) == pytest.approx(wanted, abs=0.03)


def test_an_owners_logits_come_from_the_other_owners():
    """Each owner has a feature of its own that gives its label away."""
    owner = np.repeat(np.arange(8), 5)
    examples = Examples(csr_array(np.c_[np.zeros(40), np.eye(8)[owner]]))
    weights, logits = linear.cross_fit(examples, 2, linear.cross_entropy(owner % 2), owner, 8, {"seed": 0})
    assert (examples.logits(weights).argmax(1) == owner % 2).all()
    assert not np.concatenate(logits).any()
