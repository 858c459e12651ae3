// The report's tables and its picture of conflicts.
"use strict";

const PAGE = 10, MOST_CONFLICTS = 12;
const extent = embedded("extent"), packed = embedded("rows"), decisions = unpacked(embedded("decisions-data"));
const rows = rowsOf({
  ...packed.numbers,
  ...Object.fromEntries(Object.entries(packed.coded).map(([name, places]) => [name, places.map((place) => packed.values[place])])),
}).sort((a, b) => a.n - b.n);
const byKey = new Map(rows.map((row) => [keyOf(row), row]));
const has = (name) => name in packed.numbers || name in packed.coded;

// The page holds no path, but knows where it was opened from.
const [, home] = location.protocol === "file:" && decodeURIComponent(location.pathname).match(/^(.*)\/report\.html$/) || [];
const DIR = home ? quoted(home) : "DIR";

site.opener = (triple) => byKey.has(keyOf(triple)) ? { tag: "button", onclick: () => reveal(byKey.get(keyOf(triple))) } : {};

// One decision, opened.

const explainCommand = (row) =>
  ["efire explain", DIR, ...(names(row).some((name) => name.startsWith("-")) ? ["--"] : []), ...names(row).map(quoted)].join(" ");

function remedy(name, line, title) {
  const [instruction, header, lastCell] = words.remedies[name], option = instruction.match(/--\w+/)[0], file = `${name}.csv`;
  return h("details.remedy", h("summary", title),
    h("p", `Save these lines as ${file}:`), h("pre", `${header}\n${line},${lastCell}`),
    h("p", "Then run:"), h("pre", `efire again ${DIR} ${option} ${file}`));
}

function opened(row) {
  const decision = decisions.get(row.n);
  if (!decision) {
    return [h("p.verdict", say(row.phrase, row)),
      h("p", `To stay small, this page explains only the first ${shown(extent.explained)} of each verdict. For this one, run`),
      h("pre", explainCommand(row))];
  }
  const contested = [...new Set([row.subject, row.object])].filter((entity) => rejections.has(entity));
  return [
    explanation(row, decision, (rule) => remedy("allow", rule.line, "How to lift this constraint")),
    !extent.quoted && h("p.aside", "The mentions of a run this large are left out. ", h("code", explainCommand(row)), " shows them."),
    decision.remedy && remedy(decision.remedy, decision.line, decision.remedy === "pin" ? "How to keep it" : "How to reject it"),
    decision.reason === "conflict" && decision.stage === "ilp" && !decision.implied &&
      h("details.remedy", h("summary", "How to see how close it came"), h("pre", explainCommand(row))),
    h("div.tags", contested.map((entity) => h("button.tag.link", { onclick() { draw(entity); $("#entity").focus(); } }, `conflicts of ${entity} ↓`))),
  ];
}

// The table.

const view = { verdict: "kept", rule: null, sort: null, descending: false, page: 0 };

function matching(verdict) {
  // Split before folding, so that an id such as ENG_010 stays one word.
  const wanted = $("#search").value.split(/\s+/).filter(Boolean).map(folded);
  return rows.filter((row) => verdictOf(row) === verdict && (!view.rule || row.rule === view.rule.dataset.rule) && wanted.every((word) =>
    (row.text ??= folded([...names(row), row.subject_name, row.object_name].join("\n"))).includes(word)));
}

function update(change) {
  const { verdict, page, rule } = Object.assign(view, change);
  const found = Object.fromEntries(VERDICTS.map((each) => [each, matching(each)])), columns = columnsOf(verdict, has);
  const choices = VERDICTS.filter((each) => each !== "doubtful" || extent.counts.doubtful);
  fill($("#tabs"), tabs(choices.map((each) => [each, words.verdicts[each][0], found[each].length]), verdict,
    (each) => update({ verdict: each, rule: null, sort: null, page: 0 })));
  fill($("#table"),
    table(columns, sorted(found[verdict], columns, view).slice(page * PAGE, (page + 1) * PAGE), { ...view, go: update, open: opened }),
    extent.counts[verdict] > extent.listed && h("p.note.cut",
      `This page holds only the first ${shown(extent.listed)} of these ${shown(extent.counts[verdict])}. To search them all, run `,
      h("code", `efire open ${DIR}`)),
    pager(page, PAGE, found[verdict].length, update));
  Object.assign($("#rule"), { hidden: !rule, textContent: rule ? `${rule.textContent} ✕` : "" });
}

function restart(verdict, rule = null) {
  $("#search").value = "";
  update({ verdict, rule, sort: null, page: 0 });
}

function reveal(row) {
  restart(verdictOf(row));
  update({ page: Math.floor(matching(verdictOf(row)).indexOf(row) / PAGE) });
  const button = all(".toggle").find((each) => each.dataset.key === keyOf(row));
  button.click();
  button.focus({ preventScroll: true });
  button.scrollIntoView();
}

// The picture.

const rejections = new Map();
for (const row of rows.filter((each) => verdictOf(each) === "rejected")) {
  for (const entity of new Set([row.subject, row.object, row.rival_subject, row.rival_object].filter(Boolean))) {
    if (!rejections.has(entity)) rejections.set(entity, []);
    rejections.get(entity).push(row);
  }
}

// The entities that a typed name may mean: itself, or else those that differ from it only in case and accents.
function meant(typed) {
  const named = rows.flatMap((row) => [[row.subject, row.subject_name], [row.object, row.object_name]]), wanted = folded(typed.trim());
  if (rejections.has(typed) || named.some(([name]) => name === typed)) return [typed];
  return [...new Set(named.filter((pair) => pair.some((name) => name && folded(name) === wanted)).map(([name]) => name))];
}

function draw(typed, most = MOST_CONFLICTS) {
  const entities = meant(typed), lost = [...new Set(entities.flatMap((entity) => rejections.get(entity) ?? []))];
  const partly = extent.counts.rejected > extent.listed ? " among the rows that this page holds" : "";
  $("#entity").value = entities.length === 1 ? entities[0] : typed;
  fill($("#picture"), conflicts(lost.slice(0, most), entities[0]),
    !lost.length && h("p.aside", entities.length ? `No rejection involves it${partly}.` : `No entity has that name${partly}.`),
    lost.length > MOST_CONFLICTS && h("p.aside", `The strongest ${shown(Math.min(most, lost.length))} of ${shown(lost.length)}${partly}. `,
      h("button.link", { "data-key": "more", onclick: () => draw(typed, most < lost.length ? 4 * most : MOST_CONFLICTS) },
        most < lost.length ? "Show more" : "Show fewer")));
}

// Start.

for (const link of all("[data-rule]")) {
  link.onclick = () => { restart("rejected", link); $("#decisions").scrollIntoView(); $("#rule").focus({ preventScroll: true }); };
}
$("#search").oninput = () => update({ page: 0 });
$("#rule").onclick = () => { update({ rule: null, page: 0 }); $("#search").focus(); };
update();

if ($("#picture")) {
  const contested = [...rejections.keys()].sort((a, b) => rejections.get(b).length - rejections.get(a).length);
  $("#entities").append(...contested.slice(0, 2000).map((value) => h("option", { value })));
  $("#contested").append(...contested.slice(0, 6).map((entity) => h("button.tag", { onclick: () => draw(entity) }, entity)));
  $("#entity").onchange = (event) => draw(event.target.value);
  draw(contested[0] ?? "");
}

const share = (key, title, whole) => {
  const value = (row) => row[whole] ? row.correct / row[whole] : -1;
  return { key, title, kind: "number", value, cell: (row) => row[whole] ? `${(100 * value(row)).toFixed(1)}%` : "–" };
};
const EXTRAS = {
  glossary,
  changes: changeList,
  merges: (merges) => wholeTable([{ key: "name", title: "Name" }, { key: "merged_into", title: "Became" }, { key: "kind", title: "Kind" },
    numberColumn("confidence", "Confidence"), { key: "reason", title: "Why", kind: "reason" }], merges, PAGE),
  relations: (relations) => wholeTable([TRIPLE[1], numberColumn("gold", "Gold"), numberColumn("facts", "Facts"),
    share("precision", "Precision", "facts"), share("recall", "Recall", "gold"), numberColumn("lost", "True facts lost")], relations),
};
for (const slot of all("[data-fill]")) fill(slot, EXTRAS[slot.dataset.fill](JSON.parse(slot.firstElementChild?.textContent ?? "null")));
