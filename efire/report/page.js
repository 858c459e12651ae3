// The table of decisions and the picture of conflicts. Users' text enters the page only as text nodes.
"use strict";

const { words, ...tables } = JSON.parse(document.getElementById("data").textContent);
const rowsOf = (columns) => (columns?.n ?? []).map((_, row) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[row]])));
const decisions = rowsOf(tables.decisions).sort((a, b) => a.n - b.n), numbered = new Map();
for (const decision of decisions) {
  decision.verdict = decision.reason ? "rejected" : decision.doubtful ? "doubtful" : "kept";
  numbered.set(decision.n, Object.assign(decision, { term_values: [], rivals: [], best_mentions: [] }));
}
for (const part of ["term_values", "rivals", "best_mentions"]) {
  for (const { n, ...row } of rowsOf(tables[part])) numbered.get(n)[part].push(row);
}

const PAGE = 10, MOST_CONFLICTS = 7;
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const names = (triple) => [triple.subject, triple.relation, triple.object];
const keyOf = (triple) => JSON.stringify(names(triple));
const byKey = new Map(decisions.map((decision) => [keyOf(decision), decision]));
const label = (name) => words.labels[name] ?? name.replaceAll("_", " ");

// h("td.number", {title: "…"}, "text", child): an element with classes, properties and children.
function h(tag, ...parts) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const part of parts.flat(Infinity)) {
    if (part instanceof Node || typeof part === "string") element.append(part);
    else if (part) Object.assign(element, part);
  }
  return element;
}

function shown(value, name) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return String(value ?? "");
  return Number.isInteger(value) && !["score", "redundancy_score", "weight"].includes(name) ? value.toLocaleString("en") : value.toFixed(3);
}

// A phrase is a Python format string.
const say = (phrase, decision) => words.phrases[phrase].replace(/\{(\w+)(:\.3f)?[:,]*\}/g, (_, name, decimals) =>
  name === "rule" ? words.rules[decision.rule][0] : decimals ? decision[name].toFixed(3) : shown(decision[name]));

const figures = (row) => Object.entries(row)
  .filter(([name, value]) => value !== null && name in tables.decisions && !words.worded.includes(name))
  .map(([name, value]) => `${label(name)}: ${shown(value, name)}`);

// The reason, with relations such as /people/person/nationality cut to their last part.
const briefly = (decision) => [decision.relation, decision.rival_relation ?? ""].reduce(
  (text, name) => text.replaceAll(name, () => name.split("/").pop() || name), say(decision.phrase, decision));

// The path of such a name recedes.
function relation(name) {
  const cut = name.lastIndexOf("/") + 1;
  return h("span.relation", cut && [h("span.path", name.slice(0, cut)), h("wbr")], name.slice(cut));
}

function node(triple, verdict, caption, entity) {
  const end = (name) => h(name === entity ? "b" : "span", name), decision = byKey.get(keyOf(triple));
  return h(`button.node.${verdict}`, { disabled: !decision, onclick: () => reveal(decision) },
    end(triple.subject), " ", relation(triple.relation), " ", end(triple.object), h("small", caption));
}

// One decision, opened.

function mention(each) {
  const effect = each.prefers ? `prefers ${each.prefers}` : `adds ${each.redundancy.toFixed(3)} to RC`;
  const place = [each.source, each.document, `${each.file} row ${each.row}`].filter(Boolean).join(", ");
  return h("blockquote", each.sentence, h("small", `score ${each.score.toFixed(3)}, ${effect} · ${place}`));
}

function terms(decision) {
  const entries = decision.term_values.flatMap(Object.entries).filter(([, value]) => Math.abs(value) >= 0.0005);
  const largest = Math.max(...entries.map(([, value]) => Math.abs(value)));
  return entries.length ? [h("div.terms", entries.map(([name, value]) => [
    h("span.number", value.toFixed(3)),
    h("div", h(`span.bar.${value < 0 ? "rejected" : "kept"}`, { style: `width:${100 * Math.abs(value) / largest}%` })),
    h("span", label(name)),
  ]))] : [];
}

function command(decision) {
  const quoted = names(decision).map((name) => /^[\w./:-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`);
  return ["efire explain DIR", ...(names(decision).some((name) => name.startsWith("-")) ? ["--"] : []), ...quoted].join(" ");
}

const part = (title, body) => body.length ? h("div", h("h4", title), body) : [];

function remedy(name, lines) {
  const [instruction, header, lastCell] = words.remedies[name];
  return lines.length ? part(instruction, [h("pre", [header, ...lines.map((line) => `${line},${lastCell}`)].join("\n"))]) : [];
}

function explanation(decision) {
  const rules = decision.rules.map((rule) => words.rules[rule]);
  const contested = [decision.subject, decision.object].filter((entity) => conflicts.has(entity));
  return [
    h("p.verdict", say(decision.phrase, decision)),
    decision.notes.map((note) => h("p", say(note, decision))),
    h("div.tags", figures(decision).map((text) => h("span.tag", text)), [...new Set(contested)].map((entity) =>
      h("button.tag.link", { onclick() { draw(entity); $("#conflicts").scrollIntoView(); } }, `conflicts of ${entity} ↓`))),
    h("div.halves",
      h("div",
        part("Constraints", rules.map(([rule, source]) => h("p", rule, h("small", source)))),
        part(`Terms of its ${decision.log_odds === null ? "weight" : "log-odds"}`, terms(decision))),
      h("div",
        part("Rivals", decision.rivals.map((rival) => node(rival, "kept", figures(rival).join(" · ")))),
        part("Best mentions", decision.best_mentions.map(mention)))),
    h("div.halves.overrule",
      decision.remedy && remedy(decision.remedy, [decision.line]),
      remedy("allow", rules.map(([, , line]) => line)),
      decision.reason === "conflict" && decision.stage === "ilp" && !decision.implied &&
        part("To see what the optimum would lose by keeping it, run", [h("pre", command(decision))])),
  ];
}

// The table.

const has = (name) => name in tables.decisions;
const TRIPLE = [["subject", "Subject"], ["relation", "Relation"], ["object", "Object"]];
const GOLD = has("in_gold") ? [["in_gold", "In gold"]] : [];
const COLUMNS = {
  kept: [["rank", "Rank"], ...TRIPLE, has("probability") ? ["probability", "Probability"] : ["score", "Score"],
    ["stage", "Stage"], ["mentions", "Mentions"], ...GOLD],
  rejected: [...TRIPLE, ["reason", "Why"], ["mentions", "Mentions"], ...GOLD],
};
const isText = (column) => ["subject", "relation", "object", "reason"].includes(column);
const valueOf = (decision, column) => column === "reason" ? decision.why ??= briefly(decision) : decision[column];
const plain = (text) => text.toLowerCase().replaceAll("_", " ");
const collator = new Intl.Collator("en", { numeric: true });
const view = { verdict: "kept", rule: null, sort: null, descending: false, page: 0, open: null };

function matching(verdict) {
  const wanted = plain($("#search").value).split(/\s+/);
  const rows = decisions.filter((decision) => decision.verdict === verdict
    && (verdict === "kept" || !view.rule || String(decision.rule) === view.rule.dataset.rule)
    && wanted.every((word) => (decision.text ??= plain([names(decision), decision.subject_name, decision.object_name].join("\n"))).includes(word)));
  if (!view.sort || verdict !== view.verdict) return rows;
  return rows.sort((a, b) => {
    const [x, y] = (view.descending ? [b, a] : [a, b]).map((decision) => valueOf(decision, view.sort));
    return typeof x === "string" ? collator.compare(x, y) : x - y;
  });
}

function heading([column, title]) {
  const sorted = view.sort === column;
  const descending = sorted ? !view.descending : !isText(column) && column !== "rank";
  return h(`th.${isText(column) ? column : "number"}`, sorted && { ariaSort: view.descending ? "descending" : "ascending" },
    h("button", { onclick: () => update({ sort: column, descending, page: 0 }) }, title));
}

function cell(decision, [column, title]) {
  const value = valueOf(decision, column);
  const display = decision[`${column}_name`];
  if (isText(column)) return h(`td.words.${column}`, column === "relation" ? relation(value) : display ? [display, h("small", value)] : value);
  const element = h("td.number", value === true ? h("span.tag.kept", "yes") : shown(value, column));
  element.dataset.label = title.toLowerCase();
  return element;
}

function row(decision) {
  const columns = COLUMNS[view.verdict], open = decision === view.open;
  const toggle = () => {
    update({ open: open ? null : decision });
    all(".row").find((each) => each.decision === decision).focus({ preventScroll: true });
  };
  return [
    h("tr.row", { decision, tabIndex: 0, ariaExpanded: open, onclick: toggle, onkeydown: (event) => event.key === "Enter" && toggle() },
      columns.map((column) => cell(decision, column))),
    ...(open ? [h("tr.why", h("td", { colSpan: columns.length }, explanation(decision)))] : []),
  ];
}

function update(change) {
  Object.assign(view, change);
  const found = { kept: matching("kept"), rejected: matching("rejected") }, rows = found[view.verdict];
  const first = view.page * PAGE, last = Math.min(first + PAGE, rows.length);
  for (const tab of all("[data-verdict]")) {
    tab.ariaPressed = tab.dataset.verdict === view.verdict;
    tab.lastChild.textContent = shown(found[tab.dataset.verdict].length);
  }
  $("#rows thead").replaceChildren(h("tr", COLUMNS[view.verdict].map(heading)));
  $("#rows tbody").replaceChildren(...rows.slice(first, last).flatMap(row));
  $("#range").textContent = rows.length ? `${shown(first + 1)} to ${shown(last)} of ${shown(rows.length)}` : "Nothing on this page matches.";
  $("#previous").disabled = !first;
  $("#next").disabled = last === rows.length;
  Object.assign($("#rule"), { hidden: !view.rule || view.verdict === "kept", textContent: `${view.rule?.textContent} ✕` });
}

function restart(verdict, rule = null) {
  $("#search").value = "";
  update({ verdict, rule, sort: null, page: 0, open: null });
}

function reveal(decision) {
  restart(decision.verdict);
  update({ open: decision, page: Math.floor(matching(decision.verdict).indexOf(decision) / PAGE) });
  $(".row[aria-expanded=true]").scrollIntoView();
}

// The picture.

const conflicts = new Map();
for (const decision of decisions.filter((each) => each.reason === "conflict")) {
  for (const entity of new Set([decision.subject, decision.object])) {
    if (!conflicts.has(entity)) conflicts.set(entity, []);
    conflicts.get(entity).push(decision);
  }
}
let links = [];

function draw(entity) {
  const lost = conflicts.get(entity) ?? [], drawn = lost.slice(0, MOST_CONFLICTS).sort((a, b) => a.rivals[0].rank - b.rivals[0].rank);
  const winners = new Map();
  links = [];
  const losers = drawn.map((decision) => {
    const loser = node(decision, "rejected", words.rules[decision.rule][0], entity);
    for (const rival of decision.rivals.slice(0, 2)) {
      const key = keyOf(rival);
      if (!winners.has(key)) winners.set(key, node(rival, "kept", rival.rank ? `rank ${shown(rival.rank)}` : "from the tagger", entity));
      const oneValue = rival.relation === decision.relation && (rival.subject === decision.subject || rival.object === decision.object);
      links.push([winners.get(key), loser, oneValue]);
    }
    return loser;
  });
  const remark = !lost.length ? "No rejection on this page involves that entity."
    : lost.length > drawn.length && `The strongest ${drawn.length} of the ${lost.length} on this page.`;
  $("#entity").value = entity;
  $("#picture").replaceChildren(
    ...(lost.length ? [h("h4", "Kept"), h("h4", "Rejected"), h("div.side", [...winners.values()]), h("div.side", losers)] : []),
    ...(remark ? [h("p.aside", remark)] : []));
  connect();
}

function connect() {
  const svg = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);
  const canvas = svg("svg"), origin = $("#picture").getBoundingClientRect();
  for (const [winner, loser, oneValue] of links) {
    const [a, b] = [winner, loser].map((element) => element.getBoundingClientRect());
    const [x0, x1] = [a.right - origin.left, b.left - origin.left], middle = (x0 + x1) / 2;
    const [y0, y1] = [a, b].map((box) => box.top + box.height / 2 - origin.top);
    const path = canvas.appendChild(svg("path"));
    path.setAttribute("d", `M${x0},${y0} C${middle},${y0} ${middle},${y1} ${x1},${y1}`);
    path.classList.toggle("roles", !oneValue);
  }
  $("#picture > svg")?.remove();
  $("#picture").append(canvas);
}

// Start.

for (const tab of all("[data-verdict]")) tab.onclick = () => update({ verdict: tab.dataset.verdict, sort: null, page: 0 });
for (const link of all("[data-rule]")) link.onclick = () => { restart("rejected", link); $("#decisions").scrollIntoView(); };
$("#search").oninput = () => update({ page: 0 });
$("#rule").onclick = () => update({ rule: null, page: 0 });
$("#previous").onclick = () => update({ page: view.page - 1 });
$("#next").onclick = () => update({ page: view.page + 1 });
update();

if ($("#picture")) {
  const contested = [...conflicts.keys()].sort((a, b) => conflicts.get(b).length - conflicts.get(a).length);
  $("#entities").append(...contested.map((value) => h("option", { value })));
  $("#contested").append(...contested.slice(0, 6).map((entity) => h("button.tag", { onclick: () => draw(entity) }, entity)));
  $("#entity").onchange = (event) => draw(event.target.value);
  addEventListener("resize", connect);
  draw(contested[0] ?? "");
}
