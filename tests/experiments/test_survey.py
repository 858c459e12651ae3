import pytest

from efire.errors import InputError
from efire.experiments.survey.crossre import mentions_in, micro_f1
from efire.experiments.survey.families.semeval import macro_f1
from efire.experiments.survey.request import Survey
from efire.experiments.survey.table import choose_rows, measured
from efire.experiments.survey.trial import Trial
from tests.experiments.benchmarks import write_semeval, write_splits


@pytest.fixture
def data(tmp_path):
    return write_semeval(tmp_path)


def test_semevals_metric_wants_the_direction_and_leaves_out_other():
    gold = ["A(e1,e2)", "A(e2,e1)", "B(e1,e2)", "Other", "Other"]
    predicted = ["A(e1,e2)", "A(e1,e2)", "B(e1,e2)", "B(e2,e1)", "Other"]
    assert macro_f1(gold, predicted) == pytest.approx(100 * (1 / 2 + 2 / 3) / 2)


def test_crossres_metric_counts_each_label_of_a_pair():
    relations = [[0, 0, 1, 2, "usage"], [0, 0, 1, 2, "part-of"], [1, 2, 0, 0, "role"]]
    record = {"domain": "ai", "sentence": list("abc"), "ner": [[0, 0, "x"], [1, 2, "y"]], "relations": relations}
    precision, recall = 1 / 2, 1 / 3
    found = micro_f1(mentions_in([record]), ["usage", "usage", "named"])
    assert found == pytest.approx(200 * precision * recall / (precision + recall))


@pytest.mark.parametrize(("row", "message"), [("nothing", "The rows are"), ("domains-*", "folder named crossre")])
def test_a_row_that_cannot_run_is_refused(data, row, message):
    with pytest.raises(InputError, match=message):
        choose_rows(Survey(data=data, row=[row]))


def test_without_a_choice_it_runs_the_rows_that_have_data(data):
    assert {row.data for row in choose_rows(Survey(data=data))[0]} == {("semeval2010",)}


@pytest.mark.text
def test_the_rows_on_other_domains_and_languages_run(tmp_path):
    records = [
        {
            "domain": domain,
            "sentence": [f"Anna{number}", verb, f"Oslo{number}"],
            "ner": [[0, 0, kind], [2, 2, "location"]],
            "relations": [[0, 0, 2, 2, verb]],
        }
        for domain, kind in (("music", "musicalartist"), ("science", "scientist"))
        for number, verb in enumerate(["left", "visited"] * 3)
    ]
    folder = write_splits(tmp_path / "crossre", records)
    names = ["crossre", *(f"multi-crossre/{language}" for language in ("de", "es", "fr", "tr"))]
    trial = Trial(dict.fromkeys(names, folder), tmp_path)
    assert measured("domains-features", trial)["figures"]["adapted"] == 100
    assert measured("languages-projection", trial)["figures"]["% of English"] == 100
