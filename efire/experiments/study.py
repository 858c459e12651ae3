"""The order of the experiments. With a caching `Runner`, the steps that trials share are computed once."""

import logging
from importlib import import_module
from typing import NamedTuple

from efire.decide.easy_first import easy_first
from efire.decide.ilp import solve_ilp
from efire.engine.runner import Runner
from efire.engine.steps import Info, Output
from efire.experiments.measure import (
    compare_with_first,
    corpus_statistics,
    labelled_facts,
    paper_model,
    rank_pairs,
    score_ranking,
)
from efire.experiments.sets import DataSet, Experiments, find_sets
from efire.extractors.base import extractor_class
from efire.extractors.settings import ModelName, StepSettings
from efire.extractors.steps import MENTIONS, MODEL, extract, source_in, train
from efire.pipeline import run_stages
from efire.read.keys import read_naming
from efire.read.labels import read_labels
from efire.read.sources import Given, sources
from efire.read.triples import read_gold

log = logging.getLogger("efire")

PAPER_METHODS = ("chen", "efire", "efire-1s", "efire-2s")


class Trial(NamedTuple):
    measured: Info
    run: Runner
    scored: Output[Info]


def run_study(run: Runner, request: Experiments) -> list[Info]:
    """The measurements on each set of mentions. A set of text gives one for each extractor."""
    import_module("efire.solver.highs")  # Or the first trial would be charged for it.
    studies = []
    for name, data in find_sets(request).items():
        if data.mentions:
            studies.append(_study(run, name, data, data.sources(), request.epsilon))
        else:
            studies += _study_text(run, name, data, request)
    return studies


def _study_text(run: Runner, name: str, data: DataSet, request: Experiments) -> list[Info]:
    models, baselines = request.extractors()
    for model in (*models, *baselines):
        extractor_class(model)  # A missing PyTorch is reported before any work is done.
    if not (baselines or request.baseline):
        log.warning("The neural models are left out. For PyTorch, run pip install '.[neural]' in efire's checkout.")
    [training], [test], given = sources(data.train), sources(data.test), data.sources()
    if not given["gold"]:
        given["gold"] = [source_in(run(labelled_facts, test), "facts.parquet")]
    if not (given["kb"] or given["constraints"]):
        given["kb"] = [source_in(run(labelled_facts, training), "facts.parquet")]
    vectors = sources(request.word_vectors)

    def trained(model: ModelName) -> Runner:
        trainer = run.branch(StepSettings(model=model, epochs=request.epochs, seed=request.seed))
        trainer(train, training, [] if model == "maxent" else vectors)
        return trainer.branch(data.settings, keeping=MODEL)

    rankings = {}
    for model in baselines:
        ranker = trained(model)
        ranker(read_naming, given["entity_aliases"], given["relation_aliases"])
        ranker.each(read_gold.on(source) for source in given["gold"])
        if given["labels"]:
            ranker(read_labels, given["labels"])
        rankings[model] = ranker(rank_pairs, test).report | ranker(score_ranking).report
    studies = []
    for model in models:
        given["mentions"] = [source_in(trained(model)(extract, test), MENTIONS)]
        studies.append(_study(run, f"{name}, {model}", data, given, request.epsilon) | {"baselines": rankings})
    return studies


def _study(run: Runner, name: str, data: DataSet, given: Given, epsilons: list[float]) -> Info:
    log.info("Measuring %s", name)

    def trial(method: str, epsilon: float = data.epsilon) -> Trial:
        settings = data.settings.model_copy(update={"method": method, "epsilon": epsilon})
        return _trial(run.branch(settings), given, solve_pairwise=epsilon == data.epsilon)

    methods = {method: trial(method) for method in (*PAPER_METHODS, "efire-plus")}
    differences = run(compare_with_first, [each.scored for each in methods.values()]).report["differences"]
    return {
        "name": name,
        "statistics": methods["chen"].run(corpus_statistics).report,
        "methods": {method: each.measured for method, each in methods.items()},
        "over_chen": dict(zip(list(methods)[1:], differences, strict=True)),
        "epsilons": [{"epsilon": epsilon, **trial("efire", epsilon).measured} for epsilon in sorted(epsilons)],
        "baselines": {},
    }


def _trial(run: Runner, given: Given, solve_pairwise: bool) -> Trial:
    """The time counts the method's own steps: from the redundancy statistics on, and not evaluation."""
    run_stages(run, given)
    steps = [output.step for output in run.outputs]
    [solved] = run.reports(solve_ilp)
    measured: Info = {
        "seconds": sum(output.seconds for output in run.outputs[steps.index("redundancy") : steps.index("evaluate")]),
        "easy_facts": sum(report["easy_facts"] for report in run.reports(easy_first)),
        "objective": solved["ilp_objective"],
        "proved": solved["optimal"],
        "solved": solved["ilp"],
    }
    if run.settings.method in PAPER_METHODS:
        measured["paper"] = run(paper_model, solve_pairwise).report
    scored = run(score_ranking)
    return Trial(measured | scored.report, run, scored)
