// The constraints in force, and what lifting or declaring one would do.
import { address, get, go, heading, link, searchField, shared, visit, withControls } from "./core.js";
import { badge, buttons, cellsOf } from "./verdicts.js";

const KINDS = ["S-unique", "O-unique", "S-S", "O-O", "S-O"];
const doubts = (rule) => (rule.doubts ?? []).map((doubt) => [" ", h("span.tag.doubtful", doubt)]);

function newRule() {
  const relations = (title) => h("select", { "aria-label": title }, shared.about.relations.map((name) => h("option", { value: name }, name)));
  const [first, second] = [relations("Relation A"), relations("Relation B")];
  const kind = h("select", { "aria-label": "Kind of constraint", onchange() { second.hidden = kind.value.endsWith("unique"); } },
    KINDS.map((value) => h("option", { value }, ruleWords(value, "A", "B"))));
  second.hidden = true;
  const preview = () => visit(address("/constraint", { kind: kind.value, relation: first.value, other: !second.hidden && second.value }));
  return [h("h2", "Declare another"), h("div.card", h("div.controls.filters", kind, first, second, h("button.button", { onclick: preview }, "Preview")))];
}

export async function constraintsPage(given) {
  const { rules, total, size } = await get("constraints", given);
  const line = (rule) => {
    const cells = cellsOf("constraints", rule);
    return h("div.item",
      h("div", link("/constraint", cells, rule.words), doubts(rule), " ", badge("constraints", cells), h("small", rule.source)),
      h("div.toll", rule.rejected ? [link("/", { rule: rule.rule }, `rejected ${shown(rule.rejected)}`), h("small", `lifting frees ${shown(rule.freed)}`)] : h("small", "rejected none")),
      buttons("constraints", cells, rule.origin === "learnt" ? { allow: "Lift", forbid: "Declare" } : { allow: "Lift" }));
  };
  return () => withControls(
    (results) => [
      heading("Constraints"),
      h("p.lead", shared.about.is_audit ? "An audit lists its constraints in constraints.tsv. Here you can declare more."
        : "A wrong constraint costs true facts. Lift it and it no longer counts. Declare a learnt one and it has no exceptions. Open one to see first what that would do."),
      h("div.card", { hidden: shared.about.is_audit }, h("div.controls", searchField("q", "Search their relations")), results), newRule()],
    [rules.map(line), pager(+(given.page ?? 0), size, total, go)]);
}

function lifting({ rule, freed, held }) {
  const column = (title, lead, count, rows, fate, caption) => h("div.part", h("h3", title), h("p.lead", lead),
    rows.map((row) => node(row, fate === "freed" ? "kept" : "rejected", caption(row))),
    count > rows.length && link("/", { rule: rule.rule, fate }, `See all ${shown(count)}`));
  const still = rule.rejected - rule.freed;
  return !rule.rejected ? h("p", "It rejected nothing in this run.") : h("div.halves",
    column(`${shown(rule.freed)} would be freed`,
      `They break no other constraint with what is kept, though they may with each other.${rule.freed_doubtful ? ` ${shown(rule.freed_doubtful)} of them have the evidence against them, and may be only doubtful.` : ""}`,
      rule.freed, freed, "freed", (row) => row.rival_subject && `lost to ${names(rivalOf(row)).join(" ")}`),
    column(`${shown(still)} would still lose`, still ? "They break another constraint too, and would have to outweigh their rivals there." : "",
      still, held, "held", (row) => ruleWords(...row.further)));
}

function declaring({ breaking: { facts, entities, rows } }) {
  return [
    h("p", facts ? `${counted(facts, "fact")} break it, at ${counted(entities, "entity", "entities")}. At each, the less supported would be rejected, unless they hold at different times.`
      : "No facts break it now, so none would lose to another.", " A candidate that contradicts your KB under it would be rejected too."),
    h("div.part", rows.map((row) => node(row, "doubtful", `rank ${shown(row.rank)}`))),
    facts > rows.length && h("p.lead", `The first ${rows.length} of ${shown(facts)}.`),
  ];
}

export async function constraintPage(given) {
  const found = await get("constraint", given), { rule, in_force } = found, cells = cellsOf("constraints", rule);
  const mayDeclare = rule.origin !== "declared";
  return () => [
    heading(sentence(ruleWords(rule.kind, rule.relation, rule.other))),
    h("p.lead", in_force ? `${sentence(rule.source)}.` : "It is not in force in this run.", doubts(rule)),
    h("p.actions", buttons("constraints", cells, { allow: "Lift it", ...(mayDeclare && { forbid: "Declare it" }) })),
    in_force && [h("h2", "If you lift it"), h("div.card.padded", lifting(found))],
    mayDeclare && [h("h2", "If you declare it"), h("div.card.padded", declaring(found))],
  ];
}
