"""The method as its description reads: slow, with a row for each conflicting pair. It shares no code with efire."""

import hashlib
import math
from collections import defaultdict
from itertools import combinations

import pulp


class Rules:
    def __init__(self, constraints):
        self.rows = {(kind, relation, other or "") for kind, relation, other in constraints}

    def _one_way(self, a, b):
        (s, r, o), (s2, r2, o2), rows = a, b, self.rows
        return (
            (s == s2 and ("S-S", r, r2) in rows)
            or (o == o2 and ("O-O", r, r2) in rows)
            or (s == o2 and ("S-O", r, r2) in rows)
            or (r == r2 and s == s2 and o != o2 and ("S-unique", r, "") in rows)
            or (r == r2 and o == o2 and s != s2 and ("O-unique", r, "") in rows)
        )

    def conflict(self, a, b):
        return self._one_way(a, b) or self._one_way(b, a)


def mentions_of(rows, unscored=0.75):
    """From (mention_id, subject, relation, object, score) rows to (subject, object, {relation: score})."""
    mentions = {}
    for number, (mention, subject, relation, object_, score) in enumerate(rows):
        key = ("row", number) if score is None or mention is None else mention
        mentions.setdefault(key, (subject, object_, {}))[2][relation] = unscored if score is None else score
    for _, _, scores in mentions.values():
        scores["NA"] = round(scores.get("NA", 0) + max(0, 1 - sum(scores.values())), 12)
    return list(mentions.values())


def ranked(scores):
    return sorted(scores, key=lambda relation: (-scores[relation], relation))


def redundancy(mentions, alpha):
    totals = defaultdict(float)
    for subject, object_, scores in mentions:
        if (top := ranked(scores)[0]) != "NA":
            totals[subject, top, object_] += alpha ** -sum(c * math.log(c) for c in scores.values() if c > 0)
    return {triple: round(total, 9) for triple, total in totals.items()}


def easy_first(mentions, rules, alpha, epsilon):
    """The easy facts with their RC, and the mentions as they leave them."""
    easy, about = {}, defaultdict(list)

    def barred(triple):
        return any(rules.conflict(triple, fact) for fact in [triple, *about[triple[0]], *about[triple[2]]])

    for triple, rc in sorted(redundancy(mentions, alpha).items(), key=lambda item: (-item[1], item[0])):
        if rc > epsilon and not barred(triple):
            easy[triple] = rc
            about[triple[0]].append(triple)
            about[triple[2]].append(triple)
    verdicts = {(s, r, o) for s, o, scores in mentions for r in scores if r != "NA"}
    zeroed = set(filter(barred, verdicts))
    return easy, [(s, o, {r: 0 if (s, r, o) in zeroed else c for r, c in scores.items()}) for s, o, scores in mentions]


def candidates(mentions, top_k, floor):
    """Each candidate's scores in the mentions where it is one."""
    found = defaultdict(list)
    for subject, object_, scores in mentions:
        for relation in ranked(scores)[:top_k]:
            if relation != "NA" and scores[relation] >= floor and scores[relation] > 0:
                found[subject, relation, object_].append(scores[relation])
    return found


def equation_6(mentions, triples):
    total, related = defaultdict(float), defaultdict(float)
    for s, o, scores in mentions:
        related[s, o] = max(related[s, o], sum(c for r, c in scores.items() if r != "NA"))
        for r, c in scores.items():
            if r != "NA":
                for key in (("S", s, r), ("S", s), ("O", o, r), ("O", o), ("triple", s, r, o)):
                    total[key] += c
    return {
        (s, r, o): total["S", s, r] / total["S", s]
        + total["O", o, r] / total["O", o]
        + related[s, o]
        + total["triple", s, r, o]
        for s, r, o in triples
    }


def conflicting_pairs(triples, rules):
    about = defaultdict(set)
    for number, (subject, _, object_) in enumerate(triples):
        about[subject].add(number)
        about[object_].add(number)
    pairs = (pair for numbers in about.values() for pair in combinations(sorted(numbers), 2))
    return sorted({(a, b) for a, b in pairs if rules.conflict(triples[a], triples[b])})


def tie_break(triple):
    return int.from_bytes(hashlib.md5("\x1f".join(triple).encode()).digest()[8:], "little") / 2**64


def with_pulp(gains, pairs, solver=None):
    program = pulp.LpProblem("literal", pulp.LpMaximize)
    x = [program.add_variable(f"x{number}", 0, 1, "Integer") for number in range(len(gains))]
    program += pulp.lpSum(gain * variable for gain, variable in zip(gains, x, strict=True))
    for a, b in pairs:
        program += x[a] + x[b] <= 1
    program.solve(solver or pulp.HiGHS(msg=False, gapRel=0, mip_heuristic_run_feasibility_jump=False))
    return [variable.varValue > 0.5 for variable in x]


def resolve(rows, constraints, method, alpha=0.05, epsilon=0.5, top_k=3, candidate_floor=0.1, solve=with_pulp):
    """The easy facts with their RC, the ILP's with their weight, and the candidates that lost."""
    mentions, rules, easy = mentions_of(rows), Rules(constraints), {}
    considered = set(candidates(mentions, top_k, candidate_floor))
    if method in ("efire", "efire-1s"):
        considered |= {triple for triple, rc in redundancy(mentions, alpha).items() if rc > epsilon}
        easy, mentions = easy_first(mentions, rules, alpha, epsilon)
    found = candidates(mentions, top_k, candidate_floor)
    triples = sorted(triple for triple in found if triple not in easy and not rules.conflict(triple, triple))
    if method in ("efire", "efire-2s"):
        weight = equation_6(mentions, triples)
    else:
        weight = {triple: sum(found[triple]) + max(found[triple]) for triple in triples}
    gains = [1000 * (weight[triple] + 1e-5 * tie_break(triple)) for triple in triples]
    taken = solve(gains, conflicting_pairs(triples, rules)) if triples else []
    chosen = {triple: weight[triple] for triple, kept in zip(triples, taken, strict=True) if kept}
    return easy, chosen, (considered | set(found)) - set(easy) - set(chosen)
