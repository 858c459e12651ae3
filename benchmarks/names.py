"""How well and how fast names are merged: `python -m benchmarks.names DATA [clusters] [facts] [speed]`.

DATA holds the benchmark sets, with the five sets of names in names/.
"""

import logging
import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.sets import TRIPLE, Set, score, show
from efire.engine.runner import Runner
from efire.names.words import core
from efire.pipeline import STAGES
from efire.read.sources import sources_by_role
from efire.settings import Settings

# The weights were set on all but the last.
NAME_SETS = ("reverb-ambiguous", "canonicnell", "combo", "redocred-coref", "reverb45k")
MODES = ("off", "safe", "eager")
# Each triple as its mentions stated it, at the rank of the fact that it became. So a right merge loses no spelling of
# the gold, and a wrong one still lifts a wrong triple.
AS_STATED = """
    SELECT coalesce(stated_subject, subject) AS subject, coalesce(stated_relation, relation) AS relation,
        coalesce(stated_object, object) AS object, min(rank) AS rank
    FROM scores JOIN (FROM facts UNION ALL BY NAME FROM doubtful) f USING (subject, relation, object) GROUP BY ALL"""


@contextmanager
def ingested(mentions: Any, merge: str) -> Iterator[tuple[Runner, Any]]:
    with tempfile.TemporaryDirectory(prefix="efire-") as scratch:
        run, given = Runner(Settings(merge=merge), Path(scratch)), sources_by_role({"mentions": mentions})
        with run.warm_engine():
            STAGES.ingest(run, given)
            yield run, given


def names_of(mentions: Path, merge: str) -> pd.DataFrame:
    with ingested(mentions, merge) as (run, given):
        STAGES.names(run, given)
        with run.database("names") as db:
            return db.connection.sql("FROM names WHERE subject IS NULL").df()


def judged_mentions(folder: Path) -> pd.DataFrame:
    options: Any = {"dtype": str, "keep_default_na": False}
    gold = pd.read_csv(folder / "mentions-gold.tsv.gz", sep="\t", **options)
    return pd.read_csv(folder / "mentions.csv.gz", **options).merge(gold)


def renamed(mentions: pd.DataFrame, column: str, names: pd.DataFrame) -> list[str]:
    names = names[names.kind == ("relation" if column == "relation" else "entity")]
    kept = dict(zip(zip(names.name, names.document.fillna(""), strict=True), names.merged_into, strict=True))
    documents = mentions.get("document", [""] * len(mentions))
    return [
        kept.get((name, document), kept.get((name, ""), name))
        for name, document in zip(mentions[column], documents, strict=True)
    ]


def mean_f1(found: Any, gold: Any) -> float:
    """CESI's mean of the macro, micro and pairwise F1."""
    cells = pd.DataFrame({"found": list(found), "gold": list(gold)}).value_counts()

    def precisions(side: str) -> Any:
        clusters = cells.groupby(side)
        pairs = (clusters.sum() * (clusters.sum() - 1)).sum()
        return np.array(
            [
                (clusters.size() == 1).mean(),
                clusters.max().sum() / cells.sum(),
                (cells * (cells - 1)).sum() / max(pairs, 1),
            ]
        )

    precision, recall = precisions("found"), precisions("gold")
    return float((2 * precision * recall / np.maximum(precision + recall, 1e-12)).mean())


def merged_pairs(names: Any, found: Any, gold: Any) -> dict[tuple[str, str], bool]:
    """Each pair of names that were put together, and whether they have a gold cluster in common."""
    together, clusters = defaultdict(set), defaultdict(set)
    for name, kept, cluster in zip(names, found, gold, strict=True):
        together[kept].add(name)
        clusters[name].add(cluster)
    pairs = {pair for group in together.values() for pair in combinations(sorted(group), 2)}
    return {(one, two): bool(clusters[one] & clusters[two]) for one, two in pairs}


def score_names(mentions: pd.DataFrame, names: pd.DataFrame, column: str = "subject") -> dict[str, float]:
    mentions = mentions[mentions[f"{column}_cluster"] != ""]
    found, gold = renamed(mentions, column, names), mentions[f"{column}_cluster"]
    if "document" in mentions:
        found = list(zip(found, mentions.document, strict=True))
    right = pd.Series(merged_pairs(mentions[column], found, gold), dtype=float)
    # Names that differ only in form are all but always one thing's, so this shows how far the gold can be trusted.
    of_forms = right[[core(one) == core(two) for one, two in right.index]]
    return {"f1": mean_f1(found, gold), "precision": right.mean(), "of forms": of_forms.mean(), "pairs": len(right)}


def clusters(data: Path) -> None:
    rows: dict[str, dict[str, float]] = defaultdict(dict)
    for name in NAME_SETS:
        mentions = judged_mentions(data / "names" / name)
        for mode in MODES:
            names = names_of(data / "names" / name / "mentions.csv.gz", mode)
            for column in ("subject", "relation") if name == "combo" else ("subject",):
                scores = score_names(mentions, names, column)
                rows[f"{name}, {column}s"] |= {f"{mode} {measure}": value for measure, value in scores.items()}
    show(rows, "Mean F1, and the precision of the pairs of names that were merged")


def facts(data: Path) -> None:
    rows = {}
    for each in map(Set, sorted(path.parent for path in data.glob("*/labels.tsv"))):
        rows[each.name] = merging_gain(each)
        if each.name in ("redocred-5", "dwie-3"):
            rows[f"{each.name}, no KB"] = merging_gain(each, kb=None, constraints=each.folder / "constraints.tsv")
    show(rows, "ap, with the gold matched by the names in the result, and the gold facts that merging wins and loses")


def merging_gain(each: Set, **options: Any) -> dict[str, float]:
    gold = set(each.table("gold")[TRIPLE].itertuples(index=False, name=None))
    results = {mode: each.run(merge=mode, **options) for mode in MODES[:2]}
    listed = "SELECT subject, relation, object FROM (FROM facts UNION ALL BY NAME FROM doubtful)"
    off, safe = (gold & set(result.query(listed).itertuples(index=False, name=None)) for result in results.values())
    merged = set(results["safe"].names.name)
    scores = {mode: result.evaluate(each.folder / "gold.tsv")["ap"] for mode, result in results.items()}
    for mode, result in results.items():
        scores[f"{mode}, as stated"] = score(result.query(AS_STATED), each.table("gold"))["ap"]
    return scores | {
        "change": scores["safe"] / scores["off"] - 1,
        "won": len(safe - off),
        "lost": len(off - safe),
        "lost with a name": sum(not merged.isdisjoint(fact) for fact in off - safe),
    }


def made_up(count: int, opaque: bool = False) -> pd.DataFrame:
    """As many triples as names. Half of the names hold "Acme", which is one too, and a tenth are variants of others."""
    rng = np.random.default_rng(0)
    syllables = np.array([a + b for a in "bcdfghklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "er")], object)

    def words(size: int, length: int) -> Any:
        return np.array(
            [word.title() for word in syllables[rng.integers(len(syllables), size=(size, length))].sum(1)], object
        )

    first, last = rng.choice(words(3000, 2), count), words(count, 4)
    first[::2], last[1::2] = "Acme", rng.choice(words(count // 6, 4), count // 2)
    names, objects = first + " " + last, rng.permutation(count)
    variants = np.arange(1, count - 2, 10)
    source = variants + 1 + variants // 40 % 2
    forms = [
        last[source],
        np.array([name.upper() for name in names[source]]),
        names[source] + " Inc.",
        names[source] + "h",
    ]
    names[variants], objects[variants], names[0] = np.choose(variants // 10 % 4, forms), objects[source], "Acme"
    relations = np.array(["founded", "works for", "owns", "lives in", "knows"])[objects % 5]
    if opaque:
        names, relations = np.char.add("Q", np.arange(count).astype(str)), np.char.add("P", (objects % 5).astype(str))
    return pd.DataFrame({"subject": names, "relation": relations, "object": names[objects]})


def stage_seconds(mentions: pd.DataFrame, merge: str, rest: bool = False) -> float:
    """CPU seconds for the names stage, or for it and all that follow."""
    with ingested(mentions, merge) as (run, given):
        started = time.process_time()
        for stage in STAGES[1:] if rest else [STAGES.names]:
            stage(run, given)
        return time.process_time() - started


def speed(_data: Path) -> None:
    from rapidfuzz import fuzz, process

    mentions = made_up(100_000)
    names, started = mentions.subject.tolist(), time.process_time()
    process.cdist(names[:2000], names, scorer=fuzz.ratio, dtype=np.uint8, score_cutoff=90)
    print(f"rapidfuzz, all pairs of 100,000 (timed on 2%): {(time.process_time() - started) * 50:.0f} CPU seconds")
    off, safe = (stage_seconds(mentions, merge) for merge in MODES[:2])
    print(f"100,000 names: {safe:.1f} CPU seconds for the stage, and {off:.1f} without merging")
    ids = made_up(100_000, opaque=True)
    off, safe, whole = stage_seconds(ids, "off"), stage_seconds(ids, "safe"), stage_seconds(ids, "off", rest=True)
    print(f"100,000 ids: merging adds {safe - off:.2f} CPU seconds to the {whole:.1f} that follow ingestion")
    seconds = stage_seconds(made_up(1_000_000), "safe")
    print(
        f"1,000,000 names: {seconds:.1f} CPU seconds, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB"
    )


if __name__ == "__main__":
    logging.getLogger("efire").setLevel(logging.ERROR)
    for part in (clusters, facts, speed):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(Path(sys.argv[1]))
