// All triples, to search and filter, and one of them in full.
import { get, go, has, heading, link, query, searchField, shared, tripleOf, verdictTabs, withControls } from "./core.js";
import { rightOrWrong } from "./verdicts.js";

export const statement = (row) =>
  [site.entity(row.subject, row.subject_name ?? row.subject), " ", relation(row.relation), " ", site.entity(row.object, row.object_name ?? row.object)];

// Why a triple has its verdict, with a way to each constraint that it breaks.
export function reasons({ row, names: otherNames, decisions }, quoting = true) {
  if (!decisions) return h("p.verdict", say(row.phrase, row));
  const decision = { ...unpacked(JSON.parse(decisions)).get(row.n), otherNames, ...(!quoting && { best_mentions: [] }) };
  return explanation(row, decision, ({ kind, relation, other }) => link("/constraint", { kind, relation, other }, "What would lifting it do?"));
}

async function opened(row) {
  try {
    return [reasons(await get("decision", tripleOf(row))), h("p.actions", rightOrWrong(row), link("/fact", tripleOf(row), "Its own page"))];
  } catch (error) {
    return h("p.fault", error.message);
  }
}

function filters() {
  const { relations, sources, reasons, rules, documents } = shared.about;
  const select = (name, title, options, unset = "") => {
    const given = query()[name], lacking = given && !options.some(([value]) => value === given);
    return (options.length > 1 || given) && h("select", {
      name, "aria-label": title, "data-key": name, "data-unset": unset,
      onchange: ({ target }) => go({ [name]: target.value, page: 0, ...(["reason", "rule"].includes(name) && { verdict: "", fate: "" }) }),
    }, !unset && h("option", { value: "" }, `Any ${title.toLowerCase()}`), lacking && h("option", { value: given }, given),
    options.map(([value, text]) => h("option", { value }, text)));
  };
  const same = (values) => values.map((value) => [value, value]);
  return [
    h("div.controls", searchField("q", "Search names"),
      select("match", "How to match", [["words", "any part of a name"], ["name", "an entity, in any case"], ["exact", "an entity, exactly"]], "words")),
    h("div.controls.filters",
      select("relation", "Relation", same(relations)),
      select("reason", "Reason", reasons.map((reason) => [reason, words.outcomes[reason] ?? reason])),
      select("rule", "Constraint", rules.map(([rule, ...parts]) => [rule, ruleWords(...parts)])),
      select("source", "Source", same(sources)),
      documents && searchField("document", "Document")),
  ];
}

function overview() {
  const { counts: { 0: facts = 0, 1: doubtful = 0, 2: rejected = 0 }, is_audit, mentions, notes, name } = shared.about;
  return [
    heading(is_audit ? `An audit of ${counted(facts, "fact")}` : `${counted(facts, "fact")} from ${counted(mentions, "mention")}`),
    h("p.lead", `From the folder ${name}. `, is_audit ? "The most suspect come first. "
      : `${doubtful ? `${shown(doubtful)} more break no constraint but are doubtful, and ` : "Of the other candidates, "}${shown(rejected)} were rejected. `,
    "Open a row to see why, and to mark it right or wrong."),
    notes.length && h("details.notes", h("summary", `${counted(notes.length, "note")} from the run`), notes.map((note) => h("p.note", note))),
  ];
}

export async function factsPage(given) {
  const found = await get("facts", given), { verdict, size } = found;
  const filtered = Object.keys(given).some((name) => !["verdict", "sort", "descending", "page", "match"].includes(name));
  return () => withControls(
    (results) => [overview(), h("div.card", filters(), results), h("details.card", h("summary", "What the words mean"), glossary())],
    [
      h("div.controls", verdictTabs(found),
        given.fate && h("span.tag", given.fate === "freed" ? "that break no other constraint" : "that break another constraint too"),
        filtered && h("a", { href: "/" }, "Clear the filters")),
      table(columnsOf(verdict, has), found.rows, { sort: given.sort, descending: !!given.descending, go, open: opened }),
      pager(+(given.page ?? 0), size, found.counts[verdict], go),
    ]);
}

export async function factPage(given) {
  const answer = await get("decision", given), { row } = answer;
  return () => [
    heading(statement(row)),
    h("p.actions", !shared.about.is_audit && verdictTag(verdictOf(row)), exceptionTag(row), rightOrWrong(row)),
    h("div.card.padded", reasons(answer)),
  ];
}
