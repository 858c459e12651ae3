"""The processes that speed.py times beside efire's commands: `python -m benchmarks.processes NAME ARGUMENT...`."""

import json
import sys
import time


def floor(mentions: str) -> None:
    """Merely read the input."""
    import duckdb

    query = "CREATE TABLE sums AS SELECT subject, relation, object, {} FROM query_table($1) GROUP BY ALL"
    scored = "score" in duckdb.sql("FROM query_table($1) LIMIT 0", params=[mentions]).columns
    duckdb.execute(query.format("sum(score)" if scored else "count(*)"), [mentions])


def frames(mentions: str, constraints: str) -> None:
    """`efire.resolve()` on DataFrames. Prints the seconds of the call alone, and the memory held before it."""
    import pandas as pd
    import psutil

    import efire

    table = pd.read_parquet(mentions) if mentions.endswith(".parquet") else pd.read_csv(mentions, keep_default_na=False)
    rules = pd.read_csv(constraints, sep="\t" if constraints.endswith(".tsv") else ",", keep_default_na=False)
    started, before = time.perf_counter(), psutil.Process().memory_info().rss // 10**6
    result = efire.resolve(table, constraints=rules, method="efire")
    facts = len(result.facts)
    print(json.dumps({"call": round(time.perf_counter() - started, 2), "MB before": before, "facts": facts}))


def peer(mentions: str, constraints: str, method: str, solver: str) -> None:
    """The tests' literal method, with a row for each conflicting pair."""
    import duckdb
    import pulp

    from tests import oracle

    rows = duckdb.execute("SELECT mention_id, subject, relation, object, score FROM query_table($1)", [mentions])
    rows = rows.fetchall()
    rules = duckdb.execute("SELECT kind, relation, other FROM read_csv($1, header = true)", [constraints]).fetchall()
    solvers = {
        "highs": oracle.with_pulp,
        "cbc": lambda gains, pairs: oracle.with_pulp(gains, pairs, pulp.PULP_CBC_CMD(msg=False, gapRel=0)),
        "cp-sat": _with_cp_sat,
    }
    easy, chosen, _ = oracle.resolve(rows, rules, method, solve=solvers[solver])
    print(json.dumps({"easy_facts": len(easy), "ilp_objective": round(sum(chosen.values()), 3)}))


def _with_cp_sat(gains: list[float], pairs: list[tuple[int, int]]) -> list[bool]:
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    x = [model.new_bool_var("") for _ in gains]
    for a, b in pairs:
        model.add_at_most_one(x[a], x[b])
    model.maximize(cp_model.LinearExpr.weighted_sum(x, [round(1000 * gain) for gain in gains]))
    if solver.solve(model) != cp_model.OPTIMAL:
        sys.exit("CP-SAT proved no optimum")
    return [solver.boolean_value(variable) for variable in x]


if __name__ == "__main__":
    {"floor": floor, "frames": frames, "peer": peer}[sys.argv[1]](*sys.argv[2:])
