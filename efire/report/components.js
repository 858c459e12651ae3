// What the report and the workbench both show. Users' text enters a page only as text nodes.
"use strict";

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const words = embedded("words");
const VERDICTS = ["kept", "doubtful", "rejected"];  // by a row's `n` modulo 3
const $ = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// What each page does in its own way.
const site = {
  entity: (name, text) => h("span", text),  // an entity's name, where a click may lead somewhere
  opener: () => ({}),                       // the tag and properties of something that leads to a triple
  badge: () => null,                        // a mark beside a triple
};

// h("td.number", {title: "…"}, "text", child): an element with classes, properties and children.
function h(tag, ...parts) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const part of parts.flat(Infinity)) {
    if (part instanceof Node || typeof part === "string") element.append(part);
    else for (const [key, value] of Object.entries(part || {})) {
      if (key.includes("-")) element.setAttribute(key, value);
      else element[key] = value;
    }
  }
  return element;
}

// Replace an element's children. If the focus was on one with a `data-key`, it goes to the one that takes its place.
function fill(element, ...parts) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...h("div", parts).childNodes);
  if (key) all("[data-key]", element).find((each) => each.dataset.key === key)?.focus({ preventScroll: true });
}

// Words.

const names = (triple) => [triple.subject, triple.relation, triple.object];
const keyOf = (triple) => JSON.stringify(names(triple));
const verdictOf = (row) => VERDICTS[row.n % 3];
const rivalOf = (row) => ({ subject: row.rival_subject, relation: row.rival_relation, object: row.rival_object, inKb: row.phrase === "contradicts-kb" });
const label = (name) => words.labels[name] ?? name.replaceAll("_", " ");
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("_", " ");
const counted = (count, one, many = `${one}s`) => `${shown(count)} ${count === 1 ? one : many}`;
const sentence = (text) => text[0].toUpperCase() + text.slice(1);
const quoted = (name) => /^[\w./:-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
const ruleWords = (kind, ...relations) => words.rules[kind].replace(/\{(\d)\}/g, (_, place) => relations[place]);
const ruleOf = (row) => ruleWords(row.constraint, row.constraint_relation, row.constraint_other);

function shown(value, name) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return String(value ?? "");
  const fraction = ["score", "redundancy_score", "weight", "probability", "suspicion", "confidence"].includes(name);
  return Number.isInteger(value) && !fraction ? value.toLocaleString("en") : value.toFixed(3);
}

// A phrase is a Python format string.
const say = (phrase, row) => words.phrases[phrase].replace(/\{(\w+)(:\.3f)?[:,]*\}/g, (_, name, decimals) =>
  name === "rule" ? ruleOf(row) : decimals ? row[name].toFixed(3) : shown(row[name]));

// The reason in a table, with relations such as /people/person/nationality cut to their last part.
const briefly = (row) => row.phrase === "doubtful" ? sentence(`${row.note}.`) : [row.relation, row.rival_relation ?? ""].reduce(
  (text, name) => text.replaceAll(name, () => name.split("/").pop() || name), say(row.phrase, row));

// The path of such a name recedes.
function relation(name) {
  const cut = name.lastIndexOf("/") + 1;
  return h("span.relation", cut && [h("span.path", name.slice(0, cut)), h("wbr")], name.slice(cut));
}

const verdictTag = (verdict) => h(`span.tag.${verdict}`, { kept: "fact" }[verdict] ?? verdict);
const exceptionTag = (row) => row.overrules && h("span.tag.doubtful", { title: words.phrases.overruling }, "exception");
const part = (title, body) => body.length ? h("div.part", h("p.caption", title), body) : [];
const glossary = () => h("dl", Object.entries(words.glossary).map(([term, meaning]) => [h("dt", term), h("dd", meaning)]));

function node(triple, tone, caption, entity) {
  const end = (role) => h(triple[role] === entity ? "b" : "span", triple[`${role}_name`] ?? triple[role]);
  const { tag = "div", ...properties } = site.opener(triple);
  return h(`${tag}.node.${tone}`, properties, end("subject"), " ", relation(triple.relation), " ", end("object"), h("small", caption));
}

// A sentence with these names marked in it, whatever their case and accents.
function marked(text, wanted) {
  const letters = [...text], starts = [];
  let plain = "";
  letters.forEach((letter, place) => {
    for (const unit of folded(letter).split("")) { plain += unit; starts.push(place); }
  });
  const inside = new Set(), isWord = (unit) => /[\p{Ll}\p{N}]/u.test(unit ?? "");
  for (const name of wanted.filter(Boolean).map((each) => folded(each).replace(/^"(.+)"$| \([^()]*\)?$/, "$1")).filter(Boolean)) {
    for (let at = plain.indexOf(name); at >= 0; at = plain.indexOf(name, at + 1)) {
      const end = at + name.length;
      if (isWord(plain[at - 1]) && isWord(name[0]) || isWord(plain[end]) && isWord(name.at(-1))) continue;
      for (let place = starts[at]; place < (starts[end] ?? letters.length); place++) inside.add(place);
    }
  }
  const pieces = [];
  letters.forEach((letter, place) => {
    if (pieces.at(-1)?.inside !== inside.has(place)) pieces.push({ inside: inside.has(place), text: "" });
    pieces.at(-1).text += letter;
  });
  return pieces.map((piece) => piece.inside ? h("mark", piece.text) : piece.text);
}

function mention(each, row, otherNames = []) {
  const place = [each.source, each.document, `${each.file} row ${each.row}`].filter(Boolean).join(", ");
  const reading = [!each.unscored && `the extractor's score: ${each.score.toFixed(3)}`, each.prefers && `it prefers ${each.prefers}`,
    each.stated && `stated as ${each.stated}`, place];
  const wanted = [row.subject, row.object, row.subject_name, row.object_name, ...otherNames];
  return h("blockquote", each.sentence && marked(each.sentence, wanted), h("small", reading.filter(Boolean).join(" · ")));
}

// One decision, opened.

const rowsOf = (columns) => (columns?.n ?? []).map((_, row) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[row]])));

// From what explain/decisions.py packs, to each decision by its `n`.
function unpacked({ cited, worded, ...tables }) {
  const figures = (row) => Object.entries(row)
    .filter(([name, value]) => value !== null && name in tables.decisions && !worded.includes(name))
    .map(([name, value]) => `${label(name)}: ${shown(value, name)}`);
  const found = new Map(rowsOf(tables.decisions).map((each) => [each.n, {
    ...each, figures: figures(each), broken: each.rules.map((rule) => cited[rule]), term_values: [], rivals: [], best_mentions: [],
  }]));
  for (const table of ["term_values", "rivals", "best_mentions"]) {
    for (const { n, ...row } of rowsOf(tables[table])) found.get(n)[table].push(row);
  }
  return found;
}

const termsOf = (decision) => decision.term_values.flatMap(Object.entries).filter(([, value]) => Math.abs(value) >= 0.0005);

const isDetail = (note) => note === "note" || note.startsWith("score of");

// The two largest terms on each side, in a sentence.
function balance(decision) {
  const telling = termsOf(decision).filter(([name]) => !["base", "leniency"].includes(name)).sort((a, b) => b[1] - a[1]);
  const plain = (name) => label(name).split(/[;,]/)[0];
  const pros = telling.filter(([, value]) => value > 0).slice(0, 2).map(([name]) => plain(name));
  const cons = telling.filter(([, value]) => value <= -0.1).reverse().slice(0, 2).map(([name]) => words.doubts[name] ?? plain(name));
  return [pros.length && `For it, above all: ${pros.join("; ")}.`, cons.length && `Against it: ${[...new Set(cons)].join("; ")}.`]
    .filter(Boolean).join(" ");
}

function arithmetic(decision, row) {
  const terms = termsOf(decision), largest = Math.max(...terms.map(([, value]) => Math.abs(value)));
  const total = decision.log_odds === null ? `its weight, ${shown(decision.weight, "weight")}`
    : `its log-odds, ${shown(decision.log_odds, "weight")}. Above 0, it is likelier right than wrong`;
  return h("details.arithmetic", h("summary", "The arithmetic"),
    h("div.tags", decision.figures.map((text) => h("span.tag", text))),
    terms.length && [h("p", `Each kind of evidence adds points or takes them away. They add up to ${total}.`),
      h("div.terms", terms.map(([name, value]) => [
        h("span.number", `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(3)}`),
        h("div", h(`span.bar.${value < 0 ? "rejected" : "kept"}`, { style: `width:${100 * Math.abs(value) / largest}%` })),
        h("span", `${name === "base" ? "" : "points for "}${label(name)}`),
      ]))],
    decision.notes.filter(isDetail).map((note) => h("p", say(note, row))));
}

// `besides` gives what to show beside each constraint that it breaks.
function explanation(short, decision, besides = () => null) {
  const row = { ...short, ...decision };
  return [
    h("p.verdict", say(row.phrase, row)),
    decision.notes.filter((note) => !isDetail(note)).map((note) => h("p", say(note, row))),
    h("p", balance(decision)),
    h("div.halves",
      h("div", part("Best mentions", decision.best_mentions.map((each) => mention(each, row, decision.otherNames)))),
      h("div",
        part("Conflicts with", decision.rivals.map((rival) => node({ ...rival, inKb: !rival.rank }, "kept", rival.rank && `rank ${shown(rival.rank)}`))),
        part("Breaks", decision.broken.map((rule) => h("div.rule", rule.words, h("small", rule.source), besides(rule)))))),
    arithmetic(decision, row),
  ];
}

// Tables. A column is {key, title, kind, cell, value}, of which only the first two are needed.

const nameColumn = (key) => ({
  key, title: sentence(key), kind: "name",
  cell: (row) => [site.entity(row[key], row[`${key}_name`] ?? row[key]), row[`${key}_name`] && h("small", row[key])],
});
const numberColumn = (key, title) => ({ key, title, kind: "number", cell: (row) => shown(row[key], key) });
const TRIPLE = [nameColumn("subject"), { key: "relation", title: "Relation", cell: (row) => relation(row.relation) }, nameColumn("object")];

// `has` tells whether the run's rows have a column.
function columnsOf(verdict, has) {
  const marks = (column) => ({ ...column, cell: (row) => [column.cell(row), " ", exceptionTag(row), " ", site.badge(row)] });
  const triple = [...TRIPLE.slice(0, 2), marks(TRIPLE[2])];
  const why = { key: "phrase", title: "Why", kind: "reason", cell: briefly, value: (row) => row.why ??= briefly(row) };
  if (has("suspicion")) return [numberColumn("rank", "Rank"), ...triple, numberColumn("suspicion", "Suspicion"), why];
  const score = has("probability") ? numberColumn("probability", "Probability") : numberColumn("score", "Score");
  return [
    ...{ kept: [numberColumn("rank", "Rank"), ...triple, score], doubtful: [...triple, why, score], rejected: [...triple, why] }[verdict],
    numberColumn("mentions", "Mentions"), ...(has("in_gold") ? [numberColumn("in_gold", "In gold")] : []),
  ];
}

// `open` gives what a row opens into, perhaps later. `go` is told how the user wants the table sorted.
function table(columns, rows, { sort, descending, go, open }) {
  const heading = ({ key, title, kind = "text" }) => {
    const next = sort === key ? !descending : kind === "number" && key !== "rank";
    return h(`th.${kind}`, { scope: "col" }, sort === key && { "aria-sort": descending ? "descending" : "ascending" },
      h("button", { "data-key": `sort ${key}`, onclick: () => go({ sort: key, descending: next, page: 0 }) }, title));
  };
  const line = (row) => {
    const cells = columns.map(({ key, title, kind = "text", cell }) =>
      h(`td.${kind}.${key}`, kind === "number" && { "data-label": title.toLowerCase() }, cell ? cell(row) : shown(row[key])));
    if (!open) return h("tr.line", cells);
    const button = h("button.toggle", { "aria-expanded": false, "aria-label": `Explain ${names(row).join(" ")}`, "data-key": keyOf(row) });
    const why = h("tr.why", h("td", { colSpan: columns.length + 1 }));
    async function toggle(event) {
      if (event?.target.closest("a") || (event?.target !== button && String(getSelection()))) return;
      const opening = !why.isConnected;
      button.setAttribute("aria-expanded", opening);
      if (!opening) return why.remove();
      element.after(why);
      fill(why.firstChild, await open(row));
    }
    const element = h("tr.line.row", { onclick: toggle }, h("td.opener", button), cells);
    return element;
  };
  return h("table.rows", h("thead", h("tr", open && h("th.opener", h("span.unseen", "Explain")), columns.map(heading))), h("tbody", rows.map(line)));
}

// A button that has nowhere to go keeps the focus, which a disabled one would drop.
function pager(page, size, total, go, name = "") {
  const first = page * size, last = Math.min(first + size, total);
  const step = (title, by, possible) =>
    h("button.button", { "data-key": name + title, "aria-disabled": !possible, onclick: () => possible && go({ page: page + by }) }, title);
  return h("div.controls.pager",
    h("span.range", { role: "status" }, first < total ? `${shown(first + 1)} to ${shown(last)} of ${shown(total)}` : "Nothing matches."),
    (total > size || page > 0) && [step("Previous", -1, page > 0), step("Next", 1, last < total)]);
}

function tabs(choices, chosen, go) {
  return h("div.tabs", choices.map(([key, title, count]) =>
    h("button", { "data-key": `tab ${key}`, "data-tab": key, "aria-pressed": key === chosen, onclick: () => go(key) }, title, " ", h("span", shown(count)))));
}

const collator = new Intl.Collator("en", { numeric: true });

function sorted(rows, columns, { sort, descending }) {
  const column = columns.find((each) => each.key === sort);
  if (!column) return rows;
  const value = column.value ?? ((row) => row[sort] ?? -Infinity);
  return rows.toSorted((a, b) => {
    const [x, y] = (descending ? [b, a] : [a, b]).map(value);
    return typeof x === "string" ? collator.compare(x, y) : (x > y) - (x < y);
  });
}

// Rows that are all at hand, to sort and page through.
function wholeTable(columns, rows, size = 15) {
  const card = h("div.card"), view = { page: 0 };
  const go = (change) => {
    const { page } = Object.assign(view, change), held = sorted(rows, columns, view).slice(page * size, (page + 1) * size);
    fill(card, table(columns, held, { ...view, go }), pager(page, size, rows.length, go));
  };
  go();
  return card;
}

// What lost to what: each winner, joined to the rejections that name it.

function conflicts(rows, entity) {
  const groups = Map.groupBy(rows, (row) => row.rival_subject === null || row.phrase === "self-conflict" ? "" : keyOf(rivalOf(row)));
  return h("div.conflicts", [...groups].sort(([a], [b]) => !a - !b).map(([key, losers]) => h("div.bout",
    key ? node(rivalOf(losers[0]), "kept", rivalOf(losers[0]).inKb ? "in the KB" : "won", entity)
      : h("div.node.nobody", "Rejected with no rival"),
    h("div.losers", losers.map((row) => h("div", node(row, "rejected", row.constraint ? ruleOf(row) : say(row.phrase, row), entity)))))));
}

// What changed since the run before.

function changeList({ headline, causes, counts, rows }) {
  const tone = { gained: "kept", lost: "doubtful", overturned: "rejected", freed: "doubtful", rejected: "rejected", suspect: "rejected", cleared: "kept" };
  const columns = [{ key: "change", title: "Change", cell: (row) => h(`span.tag.${tone[row.change]}`, row.change) },
    ...TRIPLE, { key: "cause", title: "Why", kind: "reason", cell: (row) => row.why, value: (row) => row.why }];
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return [
    h("p.verdict", headline),
    causes && h("p.lead", causes.length ? `What differs: ${causes.slice(0, 10).join("; ")}${causes.length > 10 ? "; and more" : ""}.`
      : "The inputs and the settings are the same."),
    rows.length && wholeTable(columns, rows),
    rows.length < total && h("p.note", `These are the best ranked of each kind: ${shown(rows.length)} of ${shown(total)}. `, h("code", "efire diff"), " lists any number of the facts."),
  ];
}
