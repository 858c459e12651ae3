// An entity: its names, its neighbours, its facts with their sentences, and what lost to what.
import { address, get, go, heading, link, shared, tripleOf, verdictTabs } from "./core.js";
import { statement } from "./facts.js";
import { buttons, pairOf, rightOrWrong } from "./verdicts.js";

const STEP = 44;

// A fan on each side: what points at the entity on the left, and what it points at on the right.
function neighbours({ name, label, neighbours: { rows, total } }) {
  const sides = [rows.filter((row) => row.object === name), rows.filter((row) => row.subject === name)];
  const svg = (tag, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
    return element;
  };
  const fan = (count, inward) => {
    const height = Math.max(count, 1) * STEP, [outer, inner] = inward ? [0, 100] : [100, 0];
    const canvas = svg("svg", { viewBox: `0 0 100 ${height}`, height, preserveAspectRatio: "none", "aria-hidden": true });
    for (let place = 0; place < count; place++) {
      const y = (place + 0.5) * STEP;
      canvas.append(svg("path", { d: `M${outer},${y} C50,${y} 50,${height / 2} ${inner},${height / 2}` }));
    }
    return canvas;
  };
  const spoke = (end) => (row) => h("a.spoke", { href: address("/entity", { name: row[end] }), title: names(row).join(" ") },
    h("span", row[`${end}_name`] ?? row[end]), h("small", `${end === "object" ? "→ " : ""}${row.relation.split("/").pop()}${end === "subject" ? " →" : ""}`));
  return rows.length && [
    h("h2", "Neighbours"),
    h("div.card", h("div.fan", h("div.inward", sides[0].map(spoke("subject"))), fan(sides[0].length, true),
      h("div.hub", label ?? name), fan(sides[1].length, false), h("div", sides[1].map(spoke("object")))),
    total > rows.length && h("p.aside", `The best ranked ${rows.length} of ${shown(total)}. All are among its facts below.`)),
  ];
}

function otherNames({ name, pairs, pair_count, alike }) {
  const line = (pair) => {
    const other = pair.name === name ? pair.other : pair.name;
    // A yes would spread a merge that holds only in places.
    const choices = pair.local ? { no: "Different" } : { yes: "Same", no: "Different" };
    return h("div.item",
      h("div", pair.merged ? other : link("/entity", { name: other }, other),
        h("small", `${pair.merged ? "Merged into it" : "Kept apart"}${pair.local ? " in places" : ""}, at ${shown(pair.confidence, "confidence")}: ${pair.reason}`)),
      buttons("merges", pairOf(pair), choices));
  };
  return [
    alike.length && h("p.lead", "Spelt nearly the same, and another entity: ", alike.map((each, place) => [place ? ", " : "", link("/entity", { name: each }, each)]), "."),
    pairs.length && [h("h2", "Other names"), h("div.card", pairs.map(line),
      pair_count > pairs.length && h("p.aside", `The surest ${pairs.length} of ${shown(pair_count)}. All are in names.csv and near_merges.csv.`))],
  ];
}

export async function entityPage(given) {
  const entity = await get("entity", given), { name, facts, conflicts: lost } = entity;
  const fact = (row) => h("div.item",
    h("div", h("p.statement", statement(row), " ", exceptionTag(row)),
      row.phrase !== "ilp" && h("p.lead", briefly(row)),
      row.best_mentions.map((each) => mention(each, row, entity.names))),
    h("div.actions", link("/fact", tripleOf(row), { "aria-label": `Why: ${names(row).join(" ")}` }, "Why"), rightOrWrong(row)));
  return () => [
    heading(entity.label ?? name),
    h("p.lead", entity.label && `${name}. `, link("/", { q: name, match: "exact" }, "Filter and sort its triples")),
    otherNames(entity),
    neighbours(entity),
    h("h2", shared.about.is_audit ? "Its facts" : "What is said of it"),
    h("div.card", h("div.controls", verdictTabs(facts)), facts.rows.map(fact),
      pager(+(given.page ?? 0), facts.size, facts.counts[facts.verdict], go)),
    lost.total && [h("h2", "What lost to what"), h("div.card.padded-top", conflicts(lost.rows, name),
      pager(+(given.conflicts ?? 0), lost.size, lost.total, ({ page }) => go({ conflicts: page }), "conflicts"))],
  ];
}
