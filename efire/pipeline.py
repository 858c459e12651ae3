"""The stages of a run, and their order. The library runs them as they are, and the flow as Prefect tasks."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from efire.constraints.build import derive_constraints, read_knowledge
from efire.constraints.known import list_known
from efire.decide.ilp import solve_ilp
from efire.decide.methods import method_of
from efire.decide.rank import rank
from efire.engine.runner import Runner
from efire.evidence import redundancy as statistics
from efire.ingest.mentions import ingest_files
from efire.names.numbering import count_files, count_mentions, number_names
from efire.names.stage import is_merging, merge_names
from efire.read.keys import read_naming
from efire.read.labels import read_labels
from efire.read.sources import Given
from efire.read.triples import read_gold
from efire.report import report
from efire.runs.evaluate import evaluate as score_facts
from efire.runs.folder import assemble, summarise
from efire.runs.spelling import compare_spellings

Stage = Callable[[Runner, Given], None]


class Stages(NamedTuple):
    """In the order in which they run."""

    ingest: Stage
    names: Stage
    constraints: Stage
    redundancy: Stage
    easy_first: Stage
    evidence: Stage
    ilp: Stage
    evaluate: Stage


def ingest(run: Runner, given: Given) -> None:
    """Read the aliases, the labels, the gold and each file of mentions."""
    run(read_naming, given["entity_aliases"], given["relation_aliases"])
    if given["labels"]:
        run(read_labels, given["labels"])
    # Now, so that a bad file stops the run early. No step but evaluation declares that it reads the gold.
    run.each(read_gold.on(source) for source in given["gold"])
    ingest_files(run, given)


def names(run: Runner, given: Given) -> None:
    """Merge the names that stand for one thing, and give each entity and relation an id."""
    method = method_of(run.settings)
    run(number_names)
    # Now, since names are merged into theirs.
    if method.constrained:
        read_knowledge(run, given)
    if merging := is_merging(run, given, method.merges):
        merge_names(run, given, list_known)
    count_files(run, given, merging)


def constraints(run: Runner, given: Given) -> None:
    """Learn constraints from the KB, and add those that the user declared."""
    derive_constraints(run, typed=run.reports(count_mentions)[-1]["typed"])


def redundancy(run: Runner, given: Given) -> None:
    """Count how often, and how surely, each triple is stated."""
    method = method_of(run.settings)
    floor = method.reach(run.settings).floor
    run.sharded(statistics.redundancy.on(floor, method.reads_citations))
    run(statistics.tally_triples, floor)


def easy_first(run: Runner, given: Given) -> None:
    """Accept the pinned facts and, if the method has an easy stage, those that many mentions agree on."""
    method_of(run.settings).decide_first(run)


def evidence(run: Runner, given: Given) -> None:
    """List the candidates that are left, and weigh each."""
    run.sharded(statistics.shortlist.on(method_of(run.settings).reach(run.settings).top_k))
    method_of(run.settings).weigh(run, given)


def ilp(run: Runner, given: Given) -> None:
    """Choose the conflict-free set of greatest weight, and rank it."""
    method = method_of(run.settings)
    run(solve_ilp)
    method.finish(run)
    run(rank, method.first_stage, method.last_stage)


def evaluate(run: Runner, given: Given) -> None:
    """Score the facts against the gold, if there is any."""
    compare_spellings(run)
    if given["gold"]:
        run(score_facts)


STAGES = Stages(ingest, names, constraints, redundancy, easy_first, evidence, ilp, evaluate)


def run_stages(run: Runner, given: Given, stages: Stages = STAGES) -> None:
    method_of(run.settings).admit(run.settings, has_model=bool(given["model"]))
    for stage in stages:
        stage(run, given)


def run_pipeline(run: Runner, given: Given, folder: Path, stages: Stages = STAGES) -> None:
    """Resolve the sources that were `given`, and fill the empty `folder` with the result."""
    with run.warm_engine():
        run_stages(run, given, stages)
        assemble(folder, run, summarise(run, given))
        report(run, folder)
