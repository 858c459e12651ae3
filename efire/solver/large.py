"""Solve a giant component against the clock.

HiGHS overruns its time limit on large models, so the search for a proof runs in a child process that can be killed.
It sends each improvement back. Meanwhile the parent improves a greedy answer, so that there always is one.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import count
from typing import IO

import numpy as np

from efire.solver.answer import Answer
from efire.solver.arrays import Weights
from efire.solver.core import grow_core, lp_first
from efire.solver.first_order import approach
from efire.solver.local_search import improvements, rounded
from efire.solver.model import formulate
from efire.solver.problem import Problem

# The prices are good enough to try for a proof once an epoch lowers their bound by less than this share.
SETTLED = 1e-5
DOUBT = 0.01
# A core that keeps this share of its gap, and has cost more time than its prices did, needs better ones.
STALLED = 0.8


def solve_large(problem: Problem, weight: Weights, deadline: float) -> Answer:
    answers: list[Answer] = []
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
    request = pickle.dumps((problem, weight, time.time() + deadline - time.monotonic()))
    listener = threading.Thread(target=_converse, args=(child, request, answers))
    listener.start()
    try:
        chosen = problem.greedy(np.argsort(-weight, kind="stable"))
        better = improvements(problem, weight, chosen)
        while listener.is_alive() and time.monotonic() < deadline and (moved := next(better, None)) is not None:
            chosen = moved
        listener.join(max(deadline - time.monotonic(), 0))
    finally:
        child.kill()
        listener.join()
        child.communicate()
    if child.returncode > 0:
        raise ChildProcessError("The solver's process failed. Its own message is above.")
    return reduce(lambda best, answer: best.combined(answer, weight), answers, Answer(chosen, weight.sum()))


def _converse(child: "subprocess.Popen[bytes]", request: bytes, answers: list[Answer]) -> None:
    assert child.stdin and child.stdout
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        child.stdin.write(request)
        child.stdin.flush()
        while not (answers and answers[-1].optimal):
            answers.append(pickle.load(child.stdout))


def search(problem: Problem, weight: Weights, deadline: float) -> Iterator[Answer]:
    """Answers from the LP and its rounding, then from ever larger cores, until one is proved."""
    model = formulate(problem, weight)
    relaxations = approach(model)
    best = Answer(np.zeros(len(problem), bool), np.inf, size=model.size)
    for tries in count(1):
        began, bound = time.monotonic(), np.inf
        for x, prices in relaxations:
            previous, bound = bound, model.bound(prices)
            yield (best := best.combined(Answer(best.chosen, bound), weight))
            if previous - bound < SETTLED / tries * bound or time.monotonic() > (began + deadline) / 2:
                yield (best := best.combined(Answer(rounded(problem, weight, x), bound), weight))
                break
        gap, patience = np.inf, 2 * time.monotonic() - began
        for attempt in grow_core(model, x, prices, DOUBT, lp_first, deadline, model.completed(best.chosen)):
            answer = Answer(rounded(problem, weight, attempt.columns), attempt.bound, attempt.proved)
            yield (best := best.combined(answer, weight))
            if best.optimal:
                return
            previous, gap = gap, attempt.bound - weight[best.chosen].sum()
            if gap > STALLED ** (1 / tries) * previous and time.monotonic() > patience:
                break


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    problem, weight, ends = pickle.load(requests)
    # The pipe closes when the parent dies, however it dies.
    threading.Thread(target=lambda: (os.read(requests.fileno(), 1), os._exit(0)), daemon=True).start()
    for answer in search(problem, weight, time.monotonic() + ends - time.time()):
        pickle.dump(answer, replies)
        replies.flush()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve(sys.stdin.buffer, sys.stdout.buffer)
