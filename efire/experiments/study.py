"""The order of the experiments. With a caching `Runner`, the steps that trials share are computed once."""

import logging
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from efire.experiments.measure import (
    compare_with_first,
    corpus_statistics,
    labelled_facts,
    paper_model,
    rank_pairs,
    score_ranking,
)
from efire.experiments.sets import DataSet, Experiments, find_sets
from efire.job import Given
from efire.labels import read_labels
from efire.pipeline import run_steps
from efire.read.naming import read_naming
from efire.read.sources import sources
from efire.read.triples import read_gold
from efire.steps import Info, Output, Runner
from efire.text.extractor import extractor_class
from efire.text.pipeline import MENTIONS, extract, source_in, train
from efire.text.settings import ModelName, StepSettings

log = logging.getLogger("efire")

PAPER_METHODS = ("chen", "efire", "efire-1s", "efire-2s")


class Trial(NamedTuple):
    measured: Info
    outputs: list[Output]
    scored: Output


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

    def trained(model: ModelName) -> Output:
        settings = StepSettings(model=model, epochs=request.epochs, seed=request.seed)
        return replace(run, settings=settings)(train, training, [] if model == "maxent" else vectors)

    run = replace(run, settings=data.settings)
    naming = run(read_naming, given["entity_aliases"], given["relation_aliases"])
    gold = run.each(read_gold, [(source, naming) for source in given["gold"]])
    labels = run.each(read_labels, [(source, naming) for source in given["labels"]])
    rankings = {}
    for model in baselines:
        ranked = run(rank_pairs, test, trained(model))
        rankings[model] = ranked.info | run(score_ranking, [naming, *gold, *labels, ranked]).info
    studies = []
    for model in models:
        given["mentions"] = [source_in(run(extract, test, trained(model)), MENTIONS)]
        studies.append(_study(run, f"{name}, {model}", data, given, request.epsilon) | {"baselines": rankings})
    return studies


def _study(run: Runner, name: str, data: DataSet, given: Given, epsilons: list[float]) -> Info:
    log.info("Measuring %s", name)

    def trial(method: str, epsilon: float = data.epsilon) -> Trial:
        settings = data.settings.model_copy(update={"method": method, "epsilon": epsilon})
        return _trial(replace(run, settings=settings, outputs=[]), given, solve_pairwise=epsilon == data.epsilon)

    methods = {method: trial(method) for method in (*PAPER_METHODS, "efire-plus")}
    differences = run(compare_with_first, [each.scored for each in methods.values()]).info["differences"]
    return {
        "name": name,
        "statistics": run(corpus_statistics, methods["chen"].outputs).info,
        "methods": {method: each.measured for method, each in methods.items()},
        "over_chen": dict(zip(list(methods)[1:], differences, strict=True)),
        "epsilons": [{"epsilon": epsilon, **trial("efire", epsilon).measured} for epsilon in sorted(epsilons)],
        "baselines": {},
    }


def _trial(run: Runner, given: Given, solve_pairwise: bool) -> Trial:
    """The time counts the method's own steps: from the redundancy statistics on, and not evaluation."""
    kept = run_steps(run, given)
    steps = [output.step for output in run.outputs]
    info = {output.step: output.info for output in run.outputs}
    solved = next(each for each in info.values() if "ilp" in each)
    measured = {
        "seconds": sum(output.seconds for output in run.outputs[steps.index("redundancy") : steps.index("evaluate")]),
        "easy_facts": info.get("easy_first", {}).get("easy_facts", 0),
        "objective": solved["ilp_objective"],
        "proved": solved["optimal"],
        "solved": solved["ilp"],
    }
    if run.settings.method in PAPER_METHODS:
        measured["paper"] = run(paper_model, kept, solve_pairwise).info
    scored = run(score_ranking, kept)
    return Trial(measured | scored.info, kept, scored)
