"""The order of the steps. The library and the flow both run this, each with a `Runner` of its own."""

from pathlib import Path

from efire.constraints.build import build_constraints
from efire.easy_first import easy_first, pins_only
from efire.errors import InputError
from efire.evaluate import evaluate
from efire.ilp import solve_ilp
from efire.ingest import ingest_all
from efire.labels import read_labels
from efire.likelihoods import likelihoods, shortlist, weigh, weigh_as_chen, weigh_plainly
from efire.plus import method as plus
from efire.prepared import Prepared
from efire.rank import rank
from efire.read.naming import read_naming
from efire.read.sources import Source
from efire.read.triples import read_gold
from efire.redundancy import redundancy, tally_triples, with_details
from efire.report import report
from efire.run_folder import assemble, summarise
from efire.settings import BASELINES, EASY_FIRST, Settings
from efire.steps import Output, Runner, log


def run_pipeline(run: Runner, given: dict[str, list[Source]], folder: Path) -> None:
    """Resolve the sources `given` for each role of `Inputs`, and fill the empty `folder` with the result."""
    with run.warm_engine():
        kept = run_steps(run, given)
        assemble(folder, kept, summarise(run, given))
        report(run, kept, folder)


def run_steps(run: Runner, given: dict[str, list[Source]]) -> list[Output]:
    """Return the steps whose files a run folder keeps."""
    method = run.settings.method
    if given["model"] and method != "efire-plus":
        raise InputError(f"--model needs --method efire-plus, not {method}.")
    if method not in EASY_FIRST and run.settings.epsilon != Settings.model_fields["epsilon"].default:
        log.warning("--epsilon changes no fact under %s, which has no easy stage. Try --method efire.", method)
    ungraded = {role: sources for role, sources in given.items() if role != "gold"}
    in_force = {**ungraded, "kb": [], "constraints": []} if method in BASELINES else ungraded

    naming = run(read_naming, given["entity_aliases"], given["relation_aliases"])
    labels = [run(read_labels, given["labels"], naming)] if given["labels"] else []
    gold = run.each(read_gold, [(source, naming) for source in given["gold"]])
    files, names = ingest_all(run, in_force, naming, labels)
    constraints, kb = build_constraints(run, in_force, naming, names)

    sums = run.each(redundancy, [(shard, names) for shard in run.shards(files)])
    tallied = run(tally_triples, names, constraints, sums, labels, with_details(files))
    decided = run(easy_first if method in EASY_FIRST else pins_only, names, constraints, tallied)
    lists = run.each(shortlist, [(*shard, names, decided) for shard in zip(run.shards(files), sums, strict=True)])

    prepared = Prepared(in_force, naming, files, labels, names, constraints, kb, sums, decided, lists)
    weighed, solved, others = (plus.choose if method == "efire-plus" else _choose)(run, prepared)
    ranked = run(rank, names, constraints, decided, weighed, solved)
    scored = [run(evaluate, naming, ranked, gold, labels)] if gold else []

    return [naming, *labels, *gold, *files, names, constraints, *kb, decided, weighed, solved, *others, ranked, *scored]


def _choose(run: Runner, prepared: Prepared) -> tuple[Output, Output, list[Output]]:
    """Stage 2 of the paper's methods and the baselines."""
    files, names, decided, lists = prepared.files, prepared.names, prepared.decided, prepared.lists
    if run.settings.method in BASELINES:
        weighed = run(weigh_plainly, files, names, decided, lists)
    elif run.settings.method in ("efire-1s", "chen"):
        weighed = run(weigh_as_chen, names, decided, lists)
    else:
        sums = run.each(likelihoods, [(shard, names, decided) for shard in run.shards(files)])
        weighed = run(weigh, names, decided, lists, sums)
    return weighed, run(solve_ilp, names, prepared.constraints, decided, weighed), []
