from efire.engine.runner import Runner
from efire.example import KB
from efire.example.make_text import TEXT
from efire.extractors.settings import TextJob
from efire.from_text import text_to_mentions
from efire.job import Job


def test_the_options_reach_the_resolver_and_held_out_facts_do_not(tmp_path):
    job = TextJob(text=[TEXT], kb=[KB], test_share=0.2, epsilon=0.9, out=tmp_path / "out")
    folder = tmp_path / "out" / "text"
    assert text_to_mentions(Runner(job, tmp_path), job) == Job(
        mentions=[folder / "extracted.parquet"],
        kb=[folder / "train-kb.tsv"],
        gold=folder / "test-gold.tsv",
        epsilon=0.9,
        out=job.out,
    )
