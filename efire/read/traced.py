"""Values that stand for SQL, so that a reader which is written for one record can say how to read them all.

A reader may move such a value about. Where it asks something of it, it gets the answer that holds for most of a sample,
and that answer becomes a condition on each record. Those that fail it are left to Python.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from efire.engine.database import constant, literal
from efire.read.outlines import EACH, PLAIN, Irregular, Outline, Steps, children

# A look-up goes through the whole list.
MOST_GATHERED = 2000


@dataclass
class Trace:
    """What a reader has assumed of one outline."""

    sample: Callable[[Steps], list[Any]]
    # Each is about the value at some steps, and holds unless it is false.
    conditions: list[tuple[Steps, str]] = field(default_factory=list)
    # Expressions to work out once, with their names and the list whose items they are about.
    columns: dict[str, tuple[str, Steps]] = field(default_factory=dict)
    # The lists that are looked up in.
    searched: set[Steps] = field(default_factory=set)
    # The values that are read as numbers.
    numbers: set[Steps] = field(default_factory=set)
    # The SQL of each part of the outline.
    paths: dict[Steps, str] = field(default_factory=dict)

    def record(self, outline: Outline, steps: Steps = (), sql: str = "record") -> Any:
        """A record in this outline, with one item in each list."""
        self.paths[steps] = sql
        parts = {}
        for step, part in children(outline):
            inner = f"item{steps.count(EACH)}" if step == EACH else f"{sql}[{constant(step)}]"
            if type(outline) is tuple and part not in (PLAIN, None):
                # A tuple is a list of texts, so one inside it is parsed again.
                if any(type(part) is dict or each not in (PLAIN, None) for _, each in children(part)):
                    raise Irregular
                inner = self.column(steps, f"""try(from_json({inner}, '["VARCHAR"]'))""")
            parts[step] = self.record(part, (*steps, step), inner)
        if outline == PLAIN:
            return Traced(sql, steps, self)
        return None if outline is None else parts if type(outline) is dict else list(parts.values())

    def column(self, steps: Steps, sql: str) -> str:
        return self.columns.setdefault(sql, (f"known{len(self.columns)}_", loop_of(steps)))[0]

    def named(self, loop: Steps) -> str:
        """The columns about a list's items, or about the record, to add to a SELECT."""
        return "".join(f", {sql} AS {name}" for sql, (name, own) in self.columns.items() if own == loop)

    def spelt_out(self, sql: str) -> str:
        """Without the names of columns, which differ from trace to trace."""
        for own, (name, _) in self.columns.items():
            sql = sql.replace(name, own)
        return sql


def loop_of(steps: Steps) -> Steps:
    """The way to the items of the innermost list on these steps."""
    while steps and steps[-1] != EACH:
        steps = steps[:-1]
    return steps


@dataclass(frozen=True)
class Traced:
    sql: str
    # Where it comes from.
    steps: Steps
    trace: Trace = field(compare=False, repr=False)

    @property
    def examples(self) -> list[Any]:
        return [each for each in self.trace.sample(self.steps) if each is not None]

    def mostly(self, test: Callable[[Any], object]) -> bool:
        examples = self.examples
        return 2 * sum(bool(test(each)) for each in examples) > len(examples)

    def require(self, condition: str) -> None:
        self.trace.conditions.append((self.steps, condition))

    def ask(self, test: Callable[[Any], object], sql: str) -> bool:
        answer = self.mostly(test)
        self.require(sql if answer else f"NOT ({sql})")
        return answer

    def __bool__(self) -> bool:
        return self.ask(bool, f"coalesce({self.sql}, '') <> ''")

    def __str__(self) -> str:
        raise Irregular

    def to(self, sql: str) -> "Traced":
        return replace(self, sql=sql)

    def gathered(self) -> str:
        """Its values in all the items of its list."""
        listed = self.trace.paths[loop_of(self.steps)[:-1]]
        self.trace.searched.add(loop_of(self.steps))
        self.trace.conditions.append(((), f"len({listed}) <= {MOST_GATHERED}"))
        return self.trace.column((), f"list_transform({listed}[:{MOST_GATHERED}], lambda item0: {self.sql})")


def fits(pattern: re.Pattern[str], value: Any) -> bool:
    """The pattern must mean the same to DuckDB."""
    if type(value) is Traced:
        return value.ask(
            lambda each: fits(pattern, each), f"regexp_full_match({value.sql}, {literal(pattern.pattern)})"
        )
    return bool(pattern.fullmatch(str(value)))


def unless(value: Any, blank: str) -> Any:
    if type(value) is Traced:
        return value.to(f"nullif({value.sql}, {literal(blank)})")
    return None if value == blank else value


def least(numbers: list[Any]) -> Any:
    if type(first := numbers[0]) is Traced:
        first.trace.numbers.update(each.steps for each in numbers)
        return first.to(f"least({', '.join(each.sql for each in numbers)})")
    return min(numbers)
