"""From a sample of records to the query that unnests all those like them.

The tool's own reader says how: it is given one record in the sample's outline, whose values stand for SQL.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from efire.engine.database import constant, identifier, literal
from efire.read.json_files import as_record
from efire.read.lists import NO_TRIPLE
from efire.read.outlines import (
    EACH,
    PLAIN,
    Irregular,
    Outline,
    Steps,
    merged,
    outline_of,
    parts_of,
    pattern_of,
    type_of,
    values_at,
    without_part,
)
from efire.read.shapes import Found, Record, Rows, Tokens
from efire.read.tools import FAULTS, Tool
from efire.read.traced import Trace, Traced, loop_of
from efire.read.traced_nodes import TracedNodes
from efire.settings.fields import TRIPLE

MOST_PARTS = 2000


@dataclass
class Reading:
    """What a reader makes of an outline: for each list of triples, its fields and the keys to keep beside them."""

    outline: Outline
    trace: Trace
    rows: Rows
    lists: dict[Steps, tuple[Record, Record]]

    def covers(self, other: "Reading") -> bool:
        """Whether it finds all that the other does, in the same places."""
        return self._found() >= other._found()

    def _found(self) -> set[tuple[Steps, str, str]]:
        return {
            (loop, name, self.trace.spelt_out(_sql(value)))
            for loop, (fields, extra) in self.lists.items()
            for name, value in (fields | extra).items()
        }


class Plan:
    """Raises `Irregular` if the sample has no outline that DuckDB can read."""

    def __init__(self, tool: Tool, sample: list[Any]) -> None:
        self.tool = replace(tool, nodes_kind=TracedNodes)
        self.values = cache(lambda steps: values_at(steps, sample))
        self.reading = reading = self._widest(sample)
        self.kinds: dict[Steps, str] = {}
        for fields, extra in reading.lists.values():
            self.kinds |= {each.steps: "JSON" for each in extra.values() if type(each) is Traced}
            if type(score := fields.get("score")) is Traced and type(score.steps[-1]) is str:
                reading.trace.numbers |= {score.steps} if score.mostly(lambda each: type(each) is float) else set()
        self.kinds |= dict.fromkeys(reading.trace.numbers, "DOUBLE")
        self._used = " ".join(_sql(each) for fields, _ in reading.lists.values() for each in fields.values())
        self.parts = [each for each in parts_of(reading.outline) if self._matters(each[0])]

    def queries(self, lines: str) -> list[str]:
        """Each gives `row`, `odd`, `fault` and the fields. The first is faster, but fails unless all keys are alike."""
        outline, paths = self.reading.outline, self.reading.trace.paths
        kind, needs = type_of(outline, self.kinds), self.reading.trace.conditions + self._needs()
        fitting = f"regexp_full_match(line, {literal(rf'[ ]*{pattern_of(outline, self.kinds)}[ ]*')})"
        picked = f"CASE WHEN {fitting} THEN try(from_json(line, to_json({literal(kind)}))) END"
        # The cast takes an object, a list or NaN for text.
        texts = [steps for steps, part in self.parts if part == PLAIN and self.kinds.get(steps) != "DOUBLE"]
        plain = [(steps, f"ascii({paths[steps]}) NOT IN (91, 123) AND {paths[steps]} <> 'NaN'") for steps in texts]
        # No name is such a text either.
        used = (fields.get(name) for fields, _ in self.reading.lists.values() for name in TRIPLE)
        named = self.reading.trace.spelt_out(" ".join(map(_sql, used)))
        names = [each for each in plain if self.reading.trace.spelt_out(paths[each[0]]) in named]
        queries = [self._query(lines, f"line::JSON::{kind}", needs + plain), self._query(lines, picked, needs + names)]
        return queries[any(str(each).startswith(("[", "{")) for steps in texts for each in self.values(steps)) :]

    def _read(self, outline: Outline) -> Reading:
        trace, rows = Trace(self.values), Rows(self.tool.wanted, self.tool.whole_text)
        lists = {}
        try:
            for found in self.tool.triples(as_record(trace.record(outline))):
                if not isinstance(found, Found):
                    raise Irregular
                fields, extra = rows.values(found)
                subject = fields["subject"]
                loop = loop_of(subject[0].steps[:-1] if isinstance(subject, list) else subject.steps)
                if loop in lists or loop.count(EACH) > 1:
                    raise Irregular
                lists[loop] = (
                    {name: _field(name, each, loop) for name, each in fields.items() if each is not None},
                    extra,
                )
        except FAULTS:
            raise Irregular from None
        return Reading(outline, trace, rows, lists)

    def _widest(self, sample: list[Any]) -> Reading:
        """The commonest outline, joined by each other one whose fields stay where they are."""
        outlines = []
        for record in sample:
            with suppress(Irregular):
                outlines.append(outline_of(record))
        by_text = {repr(each): each for each in outlines}
        widest = None
        for text, _ in Counter(map(repr, outlines)).most_common():
            with suppress(Irregular):
                outline = merged(widest and widest.outline, by_text[text])
                if (widest and outline == widest.outline) or sum(1 for _ in parts_of(outline)) > MOST_PARTS:
                    continue
                wider = self._read(outline)
                if not widest or (wider.covers(widest) and wider.covers(self._read(by_text[text]))):
                    widest = wider
        if not (widest and widest.lists):
            raise Irregular
        return widest

    def _matters(self, steps: Steps) -> bool:
        """Tokens and spans are in lists of their own, and say nothing of where the triples are."""
        loop = loop_of(steps)
        if steps and type(steps[-1]) is int and steps[-1] != EACH and self.reading.trace.paths[steps] not in self._used:
            return False
        return not loop or loop in self.reading.lists or loop in self.reading.trace.searched

    def _needs(self) -> list[tuple[Steps, str]]:
        """What a record must have beyond its outline, to be read as the reading has it."""
        needs = []
        for steps, part in self.parts:
            sql, values = self.reading.trace.paths[steps], self.values(steps)
            needed = []
            if part is None:
                needs.append((steps, f"{sql} IS NULL"))
            elif None not in values or not self._can_lack(steps):
                needed.append(f"{sql} IS NOT NULL")
            if type(part) is tuple or part in ([], {}):
                needs.append((steps, f"{'cardinality' if part == {} else 'len'}({sql}) = {len(part)}"))
            elif type(part) is list and [] in values and not self._can_lack((*steps, EACH)):
                needed.append(f"len({sql}) > 0")
            # Most keys matter only where there are triples.
            leads = loop_of(steps) or any(loop[: len(steps)] == steps for loop in self.reading.lists)
            needs += [(steps, each if leads else f"{each} OR {self._empty}") for each in needed]
        return needs

    def _can_lack(self, steps: Steps) -> bool:
        try:
            return self.reading.covers(self._read(without_part(self.reading.outline, steps)))
        except Irregular:
            return False

    @property
    def _empty(self) -> str:
        paths = self.reading.trace.paths
        return " AND ".join(
            f"coalesce(len({paths[loop[:-1]]}), 0) = 0" if loop else "false" for loop in self.reading.lists
        )

    def _query(self, lines: str, record: str, needs: list[tuple[Steps, str]]) -> str:
        trace, lists = self.reading.trace, self.reading.lists
        by_loop: dict[Steps, list[str]] = {loop: ["true"] for loop in ((), *lists)}
        for steps, condition in dict.fromkeys(needs):
            by_loop.setdefault(loop_of(steps), []).append(f"({condition})")
        of_records = by_loop[()] + [
            f"NOT list_contains(list_transform({trace.paths[loop[:-1]]}, lambda item0: {' AND '.join(each)}), false)"
            for loop, each in by_loop.items()
            if loop.count(EACH) == 1 and loop not in lists
        ]
        branches: list[str] = []
        for loop, (fields, extra) in lists.items():
            columns = {name: _sql(each) for name, each in fields.items()}
            if extra:
                pairs = ", ".join(f"{literal(key)}, {_sql(each)}" for key, each in extra.items())
                columns["extra"] = f"json_object({pairs})::VARCHAR"
            rows, sound = "judged", "true"
            if loop:
                # A record with no triple is one row of the first list's.
                listed = trace.paths[loop[:-1]]
                listed = listed if branches else f"if(empty OR NOT sound, [NULL], {listed})"
                rows = f"(SELECT * {trace.named(loop)} FROM (SELECT *, unnest({listed}) AS item0 FROM judged))"
                sound = " AND ".join(by_loop[loop])
            cells = ", ".join(f"if(empty, NULL, {sql}) AS {identifier(name)}" for name, sql in columns.items())
            branches.append(
                f"SELECT row, empty, sound AND (empty OR ({sound}) IS NOT FALSE) AS sound, {cells} FROM {rows}"
            )
        names = {name for fields, _ in lists.values() for name in fields}
        ends = [", ".join(names & {end, f"{end}_name"}) or "NULL" for end in ("subject", "object")]
        sound = " AND ".join(of_records)
        return f"""WITH records AS (SELECT * {trace.named(())} FROM (SELECT row, {record} AS record FROM {lines})),
            judged AS (SELECT *, {self._empty} AS empty, ({sound}) IS NOT FALSE AS sound FROM records)
            SELECT * EXCLUDE (empty, sound), if(empty, {literal(NO_TRIPLE)}, NULL) AS fault,
                NOT sound OR NOT empty AND (coalesce({ends[0]}) IS NULL OR coalesce({ends[1]}) IS NULL) AS odd
            FROM ({" UNION ALL BY NAME ".join(branches)})"""


def _field(name: str, value: Any, loop: Steps) -> Any:
    """Tokens become one text."""
    if isinstance(value, Tokens) or (name == "sentence" and type(value) is list):
        [token] = value
        if token.steps[-1] != EACH:
            raise Irregular
        steps, trace = token.steps[:-1], token.trace
        value = Traced(trace.column(steps, f"array_to_string({trace.paths[steps]}, ' ')"), steps, trace)
        # The cast takes a list of tokens for one token.
        value.require(f"""NOT contains({value.sql}, '["')""")
    if type(value) is not str and loop_of(value.steps) not in (loop, ()):
        raise Irregular
    return value


def _sql(value: Any) -> str:
    return value.sql if type(value) is Traced else constant(value)
