"""The providers of evidence, and the terms whose sum is a candidate's log-odds."""

from collections.abc import Iterable

import numpy as np

from efire.engine.database import Arrays, Database, literal
from efire.engine.runner import Runner
from efire.engine.steps import Work, step
from efire.evidence.provider import Provider
from efire.evidence.providers import context, cues, hierarchies, knowledge, plausibility, rules, scores, text, votes

# What a triple's own mentions say of it.
OWN = (scores.PROVIDER, votes.PROVIDER, text.PROVIDER)
# What other facts say of it. These may read `beliefs`, which come from the first.
CONTEXT = tuple(each.PROVIDER for each in (context, knowledge, cues, hierarchies, rules, plausibility))

OWN_TERMS = {name: term for provider in OWN for name, term in provider.terms.items()}
TERMS = {name: term for provider in (*OWN, *CONTEXT) for name, term in provider.terms.items()}
INTERCEPT = -0.7
DOUBTS = {"base": "facts like it are seldom right"} | {name: term.doubt for name, term in TERMS.items() if term.doubt}

MEANINGS = {name: term.meaning for name, term in TERMS.items()} | {
    "base": "where every fact starts; after calibration, with what was learnt of its relation, sources and names",
    "leniency": "the input shows little noise, so what other facts say against it counts for less",
    "implied": "the odds of its premise, discounted by the rule and because no mention states it",
}


def gather_terms(run: Runner) -> None:
    def consult(providers: Iterable[Provider]) -> None:
        for provider in providers:
            if (provider.switch is None or getattr(run.settings, provider.switch)) and provider.applies(run):
                run(provider.step)

    consult(OWN)
    run(form_beliefs)
    consult(CONTEXT)


@step(reads="standings terms kb_facts", writes="beliefs")
def form_beliefs(work: Work) -> None:
    """Say how likely each candidate is on its own mentions alone.

    Labels stay out of this, or the model would learn from terms that already hold its answers.
    """
    values = term_values(work.db, OWN_TERMS)
    log_odds = sum((term.weight * values[name] for name, term in OWN_TERMS.items()), np.array(INTERCEPT))
    work.db.load("own_odds", id=np.arange(len(log_odds)), log_odds=log_odds)
    work.db.run("evidence/beliefs")
    work.save("beliefs")


def term_values(db: Database, names: Iterable[str] = TERMS) -> Arrays:
    """Each term's value for every triple, by id. It is 0 where no provider gave one, which takes no memory."""
    names = list(names)
    values = np.zeros((len(names), db.value("SELECT count(*) FROM standings")))
    place = f"enum_code(try_cast(term AS ENUM({', '.join(map(literal, names))})))"
    term, ids, value = db.arrays(f"SELECT {place} AS place, id, value FROM terms WHERE place >= 0").values()
    values[term, ids] = value
    return dict(zip(names, values, strict=True))
