"""The steps from text to mentions, and their order."""

from efire.constraints.build import list_relations
from efire.constraints.files import read_kb
from efire.constraints.learn import no_mentions
from efire.constraints.openke import grouped
from efire.errors import InputError
from efire.job import Job
from efire.read.sources import Source, file_digest, sources
from efire.steps import Output, Runner, Work
from efire.text import extract as extraction
from efire.text import extractor
from efire.text.align import align
from efire.text.settings import AlignJob, ModelName, TextJob, TrainSettings
from efire.writing import copy_into, is_registered

MODEL, MENTIONS = "model.safetensors", "extracted.parquet"


def align_text(run: Runner, job: AlignJob) -> Output:
    every_relation = run(list_relations, run(no_mentions))
    kb = run.each(read_kb, [(files, [every_relation]) for files in grouped(sources(job.kb))])
    if not any(each.info["facts"] for each in kb):
        raise InputError(f"{job.kb[0]} holds no facts to label the text with. Give --kb a file of triples.")
    entities = sources(job.entities)
    # A folder of text may also hold the KB, the list of entities and an earlier corpus.
    others = {path.absolute() for path in (*job.kb, *job.entities)}
    texts = [each for each in sources(job.text) if each.file not in others and not is_registered(each.file)]
    if not texts:
        raise InputError(f"{job.text[0]} holds no text, the KB and efire's own files aside. Check the path.")
    return run(align, texts, kb, entities)


def text_to_mentions(run: Runner, job: TextJob) -> Job:
    """Put the corpus, the model and the mentions in OUT/text, and return the request that resolves them."""
    extractor.extractor_class(job.model)  # A missing PyTorch is reported before any work is done.
    corpus = align_text(run, job)
    trained = run(train, source_in(corpus, "train.jsonl"), sources(job.word_vectors))
    extracted = run(extract, source_in(corpus, "test.jsonl" if job.test_share else "all.jsonl"), trained)
    folder = job.out / "text"
    copy_into(folder, [path for output in (corpus, trained, extracted) for path in output.folder.iterdir()])

    shared = {name: getattr(job, name) for name in Job.model_fields.keys() & TextJob.model_fields.keys() - {"model"}}
    held_out = {"kb": [folder / "train-kb.tsv"], "gold": job.gold or folder / "test-gold.tsv"} if job.test_share else {}
    return Job(mentions=[folder / MENTIONS], **shared | held_out)


def source_in(output: Output, name: str) -> Source:
    """A step's file as the input of another, whose cache key then depends on that file alone."""
    return Source(name, file_digest(output.folder / name), output.folder / name)


def train(work: Work, corpus: Source, word_vectors: list[Source], *, model: ModelName, epochs: int, seed: int) -> None:
    """Train an extractor on a labelled corpus."""
    vectors = word_vectors[0].path if word_vectors else None
    settings = TrainSettings(model=model, epochs=epochs, seed=seed, word_vectors=vectors)
    extractor.train(corpus.file, work.folder / MODEL, settings, work.progress)


def extract(work: Work, corpus: Source, trained: Output) -> None:
    """Score every relation for each pair of entities in each sentence."""
    extraction.extract(corpus.file, trained.folder / MODEL, work.folder / MENTIONS)
