"""Which extractors to run, from what the user has."""

from dataclasses import dataclass, field
from pathlib import Path

from efire.engine.database import Database
from efire.engine.runner import log
from efire.errors import InputError
from efire.extractors.base import load
from efire.extractors.pairs import PairClassifier
from efire.extractors.registry import entries, entry_named
from efire.extractors.relations import Relation
from efire.extractors.settings import TextJob
from efire.extractors.steps import MENTIONS
from efire.from_text.steps import marked_facts
from efire.read.sources import sources
from efire.text.packages import install_command, missing
from efire.text.parsing import language

BOOTSTRAPPERS = ("dipre", "snowball")
OPEN = {"clauses", "reverb", "textrunner"}
# The file that names a run's extractors.
CHOSEN = "extractors.txt"


@dataclass
class Plan:
    relations: list[Relation]
    extractors: list[str] = field(default_factory=list)
    # Those of them that are trained on text that the KB labels, that are files, and that need all documents at once.
    distant: set[str] = field(default_factory=set)
    models: set[str] = field(default_factory=set)
    whole_corpus: set[str] = field(default_factory=set)

    @property
    def reads_documents(self) -> bool:
        return bool(set(self.extractors) - self.distant)

    @property
    def parses(self) -> bool:
        """A model file parses for itself, with its own spaCy model if it needs one."""
        return bool(set(self.extractors) - self.distant - self.models - {"llm"})

    @property
    def nothing_found(self) -> str:
        hint = "that the schema's types and names fit it, and " * bool(self.relations)
        names = " and ".join(self.extractors)
        return f"{names} found nothing in the text. Check {hint}that --spacy-model is of its language."


def choose_extractors(job: TextJob, relations: list[Relation], has_facts: bool) -> Plan:
    """All that can be known to be missing is reported here, before any work is done."""
    plan = Plan(relations)
    if job.kb and not (has_facts or relations):
        raise InputError(f"{job.kb[0]} holds no facts to label the text with. Give --kb a file of triples.")
    if (job.test_share or job.model != TextJob.model_fields["model"].default) and not has_facts:
        raise InputError(
            "--model and --test-share are for training on the facts of a KB. Give --kb, or leave them out."
        )
    for name, reason in (
        dict.fromkeys(job.extractor, "you asked for it") or _fitting(job, relations, has_facts)
    ).items():
        _admit(plan, name, job, has_facts)
        log.warning("Extracting with %s, because %s.", name, reason)
    if job.test_share and plan.reads_documents:
        raise InputError("--test-share is for extractors that are trained on the KB. Leave it out, and give --gold.")
    if job.relation_groups and (relations or has_facts or job.seeds):
        raise InputError("--relation-groups would merge the relations that you named. It is for text alone.")
    if job.llm and "llm" not in plan.extractors:
        raise InputError("--llm would go unused. Add --extractor llm, or leave it out.")
    if plan.parses:
        language(job.spacy_model)
    if "zero-shot" in plan.extractors:
        _explain_zero_shot(relations, job.spacy_model)
    return plan


def _fitting(job: TextJob, relations: list[Relation], has_facts: bool) -> dict[str, str]:
    chosen = {"llm": "you gave a language model"} if job.llm else {}
    if has_facts:
        chosen[job.model] = "the KB can label the text to train it"
    if job.seeds:
        chosen["snowball"] = "you gave seed facts"
    elif has_facts and not (job.entities or job.test_share) and _can_add("snowball", "entities that the KB lacks"):
        chosen["snowball"] = "the text may name entities that the KB lacks"
    if relations and not (job.llm or has_facts) and (not chosen or _can_add("zero-shot", "the schema's relations")):
        chosen["zero-shot"] = f"the schema names {len(relations):,} relation{'s' * (len(relations) > 1)}"
    if chosen:
        return chosen
    if job.labels and not job.relation_groups and not _judges_open_run(job):
        return {"label-propagation": "you gave labelled facts"}
    reason = "the labels judge its facts" if job.labels else "there is only text: no schema, seeds, labels or KB"
    return {"clauses" if language(job.spacy_model).lang == "en" else "reverb": reason}


def _judges_open_run(job: TextJob) -> bool:
    """Labels on the phrases that the last run found are verdicts on those, and no reason to extract in another way."""
    chosen, mentions = (job.out / "text" / name for name in (CHOSEN, MENTIONS))
    if not (chosen.is_file() and mentions.is_file() and set(chosen.read_text("utf-8").splitlines()) <= OPEN):
        return False
    with Database() as db:
        phrases = set(db.values("SELECT DISTINCT relation FROM read_parquet(?)", str(mentions)))
        relations = [relation for _, relation, _ in marked_facts(db, sources(job.labels))]
    return 2 * sum(each in phrases for each in relations) >= len(relations)


def _can_add(name: str, purpose: str) -> bool:
    if absent := missing(*entry_named(name).needs, "en_core_web_sm"):
        log.info("%s could also look for %s. In efire's checkout, run: %s", name, purpose, install_command(absent))
    return not absent


def _admit(plan: Plan, name: str, job: TextJob, has_facts: bool) -> None:
    plan.extractors.append(name)
    if name not in entries() and Path(name).is_file():
        plan.models.add(name)
        plan.whole_corpus.update([name] * load(Path(name)).whole_corpus)
        return
    kind = entry_named(name).load()
    plan.whole_corpus.update([name] * bool(kind.whole_corpus))
    wants = {
        "zero-shot": (plan.relations, "a schema with relations. Give --constraints schema.yaml"),
        "llm": (job.llm and job.llm_model, "an endpoint and a model. Give --llm URL and --llm-model NAME"),
        "label-propagation": (job.labels or job.seeds, "facts marked right or wrong. Give --labels FILE"),
        **dict.fromkeys(BOOTSTRAPPERS, (job.seeds or has_facts, "a few facts. Give --seeds FILE")),
    }
    if name in wants:
        if not wants[name][0]:
            raise InputError(f"{name} needs {wants[name][1]}.")
    elif entry_named(name).settings:
        if not (has_facts and issubclass(kind, PairClassifier)):
            instead = "Give --kb, or train" if issubclass(kind, PairClassifier) else "Train"
            raise InputError(f"{name} must learn first. {instead} it with `efire train` and give --extractor its file.")
        plan.distant.add(name)


def _explain_zero_shot(relations: list[Relation], spacy_model: str) -> None:
    """A relation that is put badly finds nothing, and only the user can tell."""
    from efire.extractors.premises import templates

    asked = [
        f'"{each}"'.replace("{subject}", "X").replace("{object}", "Y")
        for r in relations
        for each in templates(r, spacy_model)
    ]
    log.info("It asks whether %.1000s. To ask otherwise, give a relation a `phrase` in the schema.", ", ".join(asked))
    slots = (slot for relation in relations for slot in (relation.subject, relation.object))
    if unknown := sorted({name for slot in slots if not slot.tags for name in slot.types}):
        log.warning(
            "spaCy tags no %.300s, so any name may be one. Give each a parent such as Person, Organisation, Place, "
            "Work or Product, or list its members in --entities.",
            ", ".join(unknown),
        )
