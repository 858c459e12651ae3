"""The Python interface: `resolve` and what it returns."""

import os
import shutil
import tempfile
import weakref
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from efire.decide.methods import METHODS
from efire.engine.notes import collecting_notes
from efire.engine.runner import Runner
from efire.engine.steps import Info
from efire.explain.question import explain
from efire.explain.text import Explanation
from efire.pipeline import run_pipeline
from efire.read.sources import Inputs, Tables, sources_by_role
from efire.runs.compare import compare
from efire.runs.folder import open_run, read_summary
from efire.runs.graph import graph_of, open_graph
from efire.runs.publish import publishing
from efire.settings import Settings, validated

if TYPE_CHECKING:
    from networkx import MultiGraph
    from pandas import DataFrame


class Result:
    """A finished run. `Result("out")` opens one from disk."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        # The run itself, so that a later one in the same folder changes nothing here.
        self.folder = (Path(folder) / "summary.json").resolve().parent
        self.summary = read_summary(self.folder)

    @cached_property
    def facts(self) -> "DataFrame":
        return self.query("FROM facts")

    @cached_property
    def doubtful(self) -> "DataFrame":
        return self.query("FROM doubtful")

    @cached_property
    def rejected(self) -> "DataFrame":
        return self.query("FROM rejected")

    @cached_property
    def names(self) -> "DataFrame":
        """Each name that became another."""
        return self.query("FROM names")

    def to_networkx(self, evidence: bool = True) -> "MultiGraph[str]":
        """The facts as a graph, in which an edge's key is its relation. It is directed unless the input was not."""
        with open_graph(self.folder, evidence) as db:
            return graph_of(db)

    def query(self, sql: str) -> "DataFrame":
        """Run SQL over the run's tables."""
        with open_run(self.folder) as db:
            frame: DataFrame = db.connection.sql(sql).df()
        return frame

    def explain(
        self, subject: str, relation: str | None = None, object: str | None = None, limit: int = 10
    ) -> Explanation:
        """Why the triples of an entity, of an entity and a relation, or one triple, were kept or not."""
        return explain(self.folder, subject, relation, object, limit)

    def evaluate(self, gold: Tables, labels: Tables = None) -> Info:
        """`p25`, `ap`, `max_f1` and the counts behind them. Pairs labelled here or for the run are left out."""
        return compare([self.folder], gold, labels)[0]

    def save(self, out: str | os.PathLike[str]) -> None:
        with publishing(Path(out)) as folder:
            shutil.copytree(self.folder, folder, dirs_exist_ok=True)

    def __repr__(self) -> str:
        summary = self.summary
        proof = ", proved optimal" if summary["optimal"] else f", within {summary['gap']:.3%} of the optimum"
        easy = f" ({summary['easy_facts']:,} easy)" if summary["easy_facts"] else ""
        doubtful = f", {summary['doubtful']:,} doubtful" if summary.get("doubtful") else ""
        lines = [
            f"{summary['method']}: {summary['mentions']:,} mentions gave {summary['facts']:,} facts{easy}{doubtful} "
            f"and {summary['rejected']:,} rejected candidates{proof * summary['ilp'].get('contested', True)}."
        ]
        if merged := summary.get("merged_entities", 0) + summary.get("merged_relations", 0):
            lines.append(f"Names merged into others: {merged:,}. names.csv says why.")
        if caveat := METHODS[summary["method"]].caveat:
            lines.append(caveat)
        if metrics := summary.get("metrics"):
            lines.append("Against the gold: " + ", ".join(f"{name} {value:.4f}" for name, value in metrics.items()))
        return "\n".join(lines)


@collecting_notes()
def resolve(
    mentions: Tables, kb: Tables = None, constraints: Tables = None, *, settings: Settings | None = None, **options: Any
) -> Result:
    """Resolve mentions into facts. Each table is a path, a DataFrame or a list of them.

    `options` are the command line's: further tables such as `gold` and `labels`, and single fields of `settings`.
    """
    tables = {"mentions": mentions, "kb": kb, "constraints": constraints}
    given = sources_by_role(tables | {role: options.pop(role) for role in Inputs.model_fields if role in options})
    settings = validated(Settings, (settings.model_dump() if settings else {}) | options)
    folder = Path(tempfile.mkdtemp(prefix="efire-"))
    try:
        with tempfile.TemporaryDirectory(prefix="efire-") as scratch:
            run_pipeline(Runner(settings, Path(scratch)), given, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    result = Result(folder)
    weakref.finalize(result, shutil.rmtree, folder, ignore_errors=True)
    return result
