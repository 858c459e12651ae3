import pandas as pd
import pytest

import efire
from tests.cases import constraints_frame, triples_of

PEOPLE_MARRY = constraints_frame([(side, "married", kind) for side in ("S-type", "O-type") for kind in ("GPE", "ORG")])


def john_married_paris(score, types, confidences, **settings):
    row = {"subject": "John", "relation": "married", "object": "Paris", "score": score}
    row |= {"subject_type": "PER; ORG", "subject_type_score": "0.99; 0.01"}
    row |= {"object_type": types, "object_type_score": confidences}
    return efire.resolve(pd.DataFrame([row]), constraints=PEOPLE_MARRY, **settings)


@pytest.mark.parametrize("method", ["efire", "chen", "efire-plus"])
def test_a_sure_relation_makes_paris_a_person(method):
    facts = john_married_paris(0.9, "GPE; PER", "0.75; 0.25", method=method).facts
    assert triples_of(facts) == [("John", "married", "Paris")]
    assert (facts.subject_type[0], facts.object_type[0]) == ("PER", "PER")


@pytest.mark.parametrize(("method", "score"), [("efire", 0.97), ("chen", 0.6), ("efire-plus", 0.6)])
def test_a_surer_tagger_rejects_the_relation(method, score):
    result = john_married_paris(score, "gpe", 0.99, method=method)
    assert result.facts.empty
    assert triples_of(result.rejected, "rival_") == [("Paris", "type", "GPE")]
    assert list(result.rejected.loc[0, "constraint":"constraint_other"]) == ["O-type", "married", "GPE"]


def test_a_confidence_that_is_no_probability_is_refused():
    with pytest.raises(efire.InputError, match='row 1: the confidence "high"'):
        john_married_paris(0.9, "GPE", "high")
