"""The steps from text to mentions, and their order."""

from efire.constraints.build import read_kb
from efire.job import Job
from efire.read.sources import Source, sources
from efire.steps import Output, Runner, Work
from efire.text import extract as extraction
from efire.text import extractor
from efire.text.align import align
from efire.text.settings import AlignJob, ModelName, TextJob, TrainSettings
from efire.writing import copy_into

MODEL, MENTIONS = "model.safetensors", "extracted.parquet"


def align_text(run: Runner, job: AlignJob) -> Output:
    kb = run.each(read_kb, [(source,) for source in sources(tuple(job.kb))])
    return run(align, sources(tuple(job.text)), kb, sources(tuple(job.entities)))


def text_to_mentions(run: Runner, job: TextJob) -> Job:
    """Put the corpus, the model and the mentions in OUT/text, and return the request that resolves them."""
    extractor.extractor_class(job.model)  # A missing PyTorch is reported before any work is done.
    corpus = align_text(run, job)
    trained = run(train, corpus, sources(job.word_vectors))
    extracted = run(extract, corpus, trained, "test.jsonl" if job.test_share else "all.jsonl")
    folder = job.out / "text"
    copy_into(folder, [path for output in (corpus, trained, extracted) for path in output.folder.iterdir()])

    shared = {name: getattr(job, name) for name in Job.model_fields.keys() & TextJob.model_fields.keys() - {"model"}}
    held_out = {"kb": [folder / "train-kb.tsv"], "gold": job.gold or folder / "test-gold.tsv"} if job.test_share else {}
    return Job(mentions=[folder / MENTIONS], **shared | held_out)


def train(work: Work, corpus: Output, word_vectors: list[Source], *, model: ModelName, epochs: int, seed: int) -> None:
    """Train an extractor on the aligned corpus."""
    settings = TrainSettings(model=model, epochs=epochs, seed=seed)
    vectors = word_vectors[0].path if word_vectors else None
    extractor.train(corpus.folder / "train.jsonl", work.folder / MODEL, settings, vectors, work.progress)


def extract(work: Work, corpus: Output, trained: Output, split: str) -> None:
    """Score every relation for each pair of entities in each sentence."""
    extraction.extract(corpus.folder / split, trained.folder / MODEL, work.folder / MENTIONS)
