"""The steps from text to mentions, and their order."""

from efire.constraints.files import read_kbs
from efire.engine.own_files import is_registered
from efire.engine.runner import Runner
from efire.engine.steps import Output
from efire.engine.writing import copy_into
from efire.errors import InputError
from efire.extractors.alignment import align
from efire.extractors.base import extractor_class
from efire.extractors.settings import AlignJob, TextJob
from efire.extractors.steps import MENTIONS, extract, source_in, train
from efire.job import Job
from efire.read.sources import sources


def align_text(run: Runner, job: AlignJob) -> Output[dict[str, int]]:
    read_kbs(run, sources(job.kb))
    if not run.paths("statements"):
        raise InputError(f"{job.kb[0]} holds no facts to label the text with. Give --kb a file of triples.")
    entities = sources(job.entities)
    # A folder of text may also hold the KB, the list of entities and an earlier corpus.
    others = {path.absolute() for path in (*job.kb, *job.entities)}
    texts = [each for each in sources(job.text) if each.file not in others and not is_registered(each.file)]
    if not texts:
        raise InputError(f"{job.text[0]} holds no text, the KB and efire's own files aside. Check the path.")
    return run(align, texts, entities)


def text_to_mentions(run: Runner, job: TextJob) -> Job:
    """Put the corpus, the model and the mentions in OUT/text, and return the request that resolves them."""
    extractor_class(job.model)  # A missing PyTorch is reported before any work is done.
    corpus = align_text(run, job)
    trained = run(train, source_in(corpus, "train.jsonl"), sources(job.word_vectors))
    extracted = run(extract, source_in(corpus, "test.jsonl" if job.test_share else "all.jsonl"))
    folder = job.out / "text"
    copy_into(folder, [path for output in (corpus, trained, extracted) for path in output.folder.iterdir()])

    shared = {name: getattr(job, name) for name in Job.model_fields.keys() & TextJob.model_fields.keys() - {"model"}}
    held_out = {"kb": [folder / "train-kb.tsv"], "gold": job.gold or folder / "test-gold.tsv"} if job.test_share else {}
    return Job(mentions=[folder / MENTIONS], **shared | held_out)
