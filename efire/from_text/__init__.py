"""The steps from documents to mentions, and their order."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from efire.constraints.files import read_constraints, read_kbs
from efire.constraints.schema import Schema
from efire.engine.runner import Runner, log
from efire.engine.source import Source
from efire.engine.steps import Output
from efire.engine.writing import copy_into
from efire.errors import InputError
from efire.extractors.alignment import align
from efire.extractors.settings import AlignJob, TextJob
from efire.extractors.steps import MENTIONS, extract, source_in, train_by_name
from efire.from_text import steps
from efire.from_text.choice import CHOSEN, Plan, choose_extractors
from efire.from_text.documents import parse_files
from efire.from_text.schema import read_relations, schema_types
from efire.job import Job
from efire.read.sources import sources
from efire.text.files import text_files


def align_text(run: Runner, job: AlignJob) -> Output[dict[str, int]]:
    read_kbs(run, sources(job.kb))
    return _aligned(run, job, text_files(job.text, [*job.kb, *job.entities]))


def text_to_mentions(run: Runner, job: TextJob) -> Job:
    """Put the mentions, and any corpus, model and questions, in OUT/text. Return the request that resolves them."""
    texts, folder = text_files(job.text, job.other_inputs), job.out / "text"
    with run.warm_engine():
        read_kbs(run, sources(job.kb))
        run.each(read_constraints.on(source) for source in sources(job.constraints))
        schema = Schema.load(run.paths("schema.json"))
        plan = choose_extractors(job, read_relations(schema), has_facts=bool(run.paths("statements")))
        parsed = parse_files(run, job, texts, plan.parses) if plan.reads_documents else []
        found = {name: list(_extracted(run, job, plan, name, texts, parsed)) for name in plan.extractors}
        gathered = run(steps.gather_mentions, found, schema_types(schema, plan.relations))
        if not gathered.report:
            raise InputError(plan.nothing_found)
        grouped = [run(steps.group_relations, gathered, job.relation_groups)] if job.relation_groups else []

    trained = [output for output in run.outputs if output.step in (align.name, train_by_name.name)]
    kept = {path.name: path for output in (*trained, gathered, *grouped) for path in output.folder.iterdir()}
    (run.scratch / CHOSEN).write_text("".join(f"{name}\n" for name in plan.extractors), "utf-8")
    copy_into(folder, [*kept.values(), run.scratch / CHOSEN])
    _leave_questions(run, folder)

    shared = {name: getattr(job, name) for name in Job.model_fields.keys() & TextJob.model_fields.keys() - {"model"}}
    held_out = {"kb": [folder / "train-kb.tsv"], "gold": job.gold or folder / "test-gold.tsv"} if job.test_share else {}
    aliases = {"relation_aliases": folder / steps.GROUPS} if grouped else {}
    return Job(mentions=[folder / MENTIONS], **shared | held_out | aliases)


def _aligned(run: Runner, job: AlignJob, texts: list[Source]) -> Output[dict[str, int]]:
    if not run.paths("statements"):
        raise InputError(f"{job.kb[0]} holds no facts to label the text with. Give --kb a file of triples.")
    return run(align, texts, sources(job.entities))


def _extracted(
    run: Runner, job: TextJob, plan: Plan, name: str, texts: list[Source], parsed: list[Output[Any]]
) -> Iterator[Output[Any]]:
    """The outputs that hold one extractor's mentions."""
    entities, relations = sources(job.entities), plan.relations
    if name in plan.distant:
        corpus = _aligned(run, job, texts)
        options = job.model_dump(include={"seed", "epochs", "spacy_model"}, exclude_defaults=True)
        run(train_by_name, source_in(corpus, "train.jsonl"), name, options, sources(job.word_vectors))
        yield run(extract, source_in(corpus, "test.jsonl" if job.test_share else "all.jsonl"))
    elif name == "llm":
        yield run(steps.ask_language_model, parsed, relations, str(job.cache_folder))
    elif name == "zero-shot":
        yield from run.each(steps.entail.on(each, entities, relations) for each in parsed)
    elif name in ("dipre", "snowball"):
        yield run(steps.bootstrap, parsed, entities, relations, name, sources(job.seeds), sources(job.constraints))
    elif name == "label-propagation":
        yield run(steps.propagate_labels, parsed, entities, sources([*job.seeds, *job.labels]))
    else:
        model = sources(Path(name)) if name in plan.models else []
        groups = [parsed] if name in plan.whole_corpus else [[each] for each in parsed]
        yield from run.each(steps.find_mentions.on(group, entities, name, model) for group in groups)


def _leave_questions(run: Runner, folder: Path) -> None:
    """A sheet is named for the number of labels before it, so that it never takes the place of a filled one."""
    for output in (each for each in run.outputs if each.step == steps.propagate_labels.name):
        sheet = folder / f"questions-{output.report}.csv"
        if not sheet.exists():
            sheet.write_bytes(output.path(steps.QUESTIONS).read_bytes())
        log.warning("To teach it more, fill in the column `correct` of %s, and add that file to --labels.", sheet)
