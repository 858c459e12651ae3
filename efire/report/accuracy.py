"""What the report says when there is gold."""

from efire.decide.methods import BASELINES
from efire.engine.database import Database
from efire.engine.steps import Info, Work
from efire.explain.decisions import records
from efire.report.curves import curve_points, draw_curves
from efire.runs.evaluate import overlap_sentence, protocol, scorecard

RELATIONS_SHOWN = 5000


def accuracy(work: Work, method: str, top_k: int, floor: float) -> Info:
    """The run beside the plain baselines. Writes curves.svg."""
    db = work.db
    cards, curves = {method: scorecard(db)}, {method: curve_points(db)}
    how = protocol(db)
    db.run("report/by_relation")
    found = {
        "protocol": how["protocol"],
        "overlap": overlap_sentence(cards[method] | how),
        "lost": db.value("SELECT count(*) FROM true_losses"),
        "lost_to_constraints": db.value("SELECT count(rule) FROM true_losses"),
        "relations": records(db, f"(FROM by_relation LIMIT {RELATIONS_SHOWN})"),
        "relation_count": db.value("SELECT count(*) FROM by_relation"),
        "top_precision": db.values("FROM top_precision"),
    }
    _weigh_baselines(db, top_k, floor)
    for baseline in BASELINES:
        if baseline != method:
            db.run("decide/baseline_weights", pooling=baseline)
            db.run("report/baseline_facts")
            cards[baseline], curves[baseline] = scorecard(db, "baseline_facts"), curve_points(db)
    for card in cards.values():
        card["precision_at"] = list(card["precision_at"].items())
    (work.folder / "curves.svg").write_text(draw_curves(curves), "utf-8")
    best = max(cards, key=lambda name: round(cards[name]["ap"], 3))
    return found | {"cards": list(cards.items()), "ahead": None if best == method else [best, cards[best]["ap"]]}


def _weigh_baselines(db: Database, top_k: int, floor: float) -> None:
    """By the baselines' own queries, on the scores as they were before stage 1."""
    db.execute("CREATE TEMP TABLE triples AS SELECT id, subject, relation, object, false AS zeroed FROM candidates")
    db.run("evidence/readings", floor=floor)
    db.run("evidence/shortlisted", top_k=top_k)
    db.run("decide/baselines")
    for view in ("shortlisted", "baselines"):  # once for all three
        db.execute(f"CREATE TEMP TABLE {view} AS FROM {view}")
