"""Files as others published them. They may not be passed on, so these run only where a copy is at hand."""

import pytest

from efire import InputError
from tests.conftest import SHARED_DATA as DATA

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not DATA.is_dir(), reason=f"the real data sets are not in {DATA}")]


@pytest.mark.parametrize(
    ("name", "settings", "cause", "mentions"),
    [
        ("cnn-att-pr.txt", {"column": "score=3,subject=4,object=5,relation=6"}, "no header", 2000),
        ("nell.tsv", {"column": "subject=1,relation=2,object=3,score=4"}, "no header", 3000),
        ("reverb.txt", {"column": "subject=3,relation=4,object=5,score=12"}, "no header", 300),
        ("rebel-pipeline.csv", {"skip_bad_rows": True, "column": "sentence="}, "object of .* is empty", 4763),
    ],
)
def test_a_file_is_refused_for_its_cause_and_then_read(ingested, name, settings, cause, mentions):
    with pytest.raises(InputError, match=cause):
        ingested(DATA / "formats" / name)
    assert ingested(DATA / "formats" / name, **settings).info["mentions"] == mentions


def test_the_wide_table_holds_the_best_scores_of_the_long_one(ingested):
    digest = (
        "SELECT count(*), sum(hash(subject, object, relation)), round(sum(score), 1) FROM mentions WHERE score > 0.1"
    )
    wide, long = ingested(DATA / "formats/lstm-wide.tsv.gz"), ingested(DATA / "nyt-lstm/mentions.csv.gz")
    assert wide.query(digest) == long.query(digest)


def test_raw_docred_results_are_the_prepared_mentions(ingested):
    read = ingested(f"{DATA}/upstream/*/LogicST/*/results/*", documents=f"{DATA}/upstream/*/Re-DocRED/*/data/test*")
    assert read.info["mentions"] == 62_872
