// Giving and undoing verdicts, and the page that lists them.
import { address, get, go, heading, link, post, shared, toast, tripleOf } from "./core.js";

const KEYS = { labels: ["subject", "relation", "object"], merges: ["kind", "name", "other"], constraints: ["kind", "relation", "other"] };
const SAID = {
  labels: { yes: "marked right", no: "marked wrong", "": "unsure" },
  merges: { yes: "the same", no: "different", "": "unsure" },
  constraints: { allow: "lifted", forbid: "declared" },
};
const TONES = { yes: "kept", forbid: "kept", no: "rejected", allow: "rejected", "": "doubtful" };
let sheets = {}, marks = new Map();

function markKey(role, cells) {
  const [first, ...rest] = KEYS[role].map((name) => cells[name] ?? "");
  const isSymmetric = role === "merges" || role === "constraints" && ["S-S", "O-O"].includes(first);
  return JSON.stringify([role, first, ...(isSymmetric ? rest.sort() : rest)]);
}

export const markOf = (role, cells) => marks.get(markKey(role, cells)) ?? null;
export const cellsOf = (role, row) => Object.fromEntries(KEYS[role].map((name) => [name, row[name] ?? ""]));
export const pairOf = (pair) => ({ ...cellsOf("merges", pair), reversed: pair.reversed ? "yes" : "" });

const inWords = (role, cells) => role === "labels" ? names(cells).join(" · ")
  : role === "merges" ? `${cells.name} and ${cells.other}`
  : words.rules[cells.kind] ? ruleWords(cells.kind, cells.relation, cells.other) : `${cells.kind} ${cells.relation}`;

export async function loadVerdicts() {
  sheets = await get("verdicts");
  marks = new Map(Object.entries(sheets).flatMap(([role, { rows }]) => rows.map((row) => [markKey(role, row.now ?? row), row.verdict])));
  for (const element of all(".marked")) element.repaint();
}

// Something that shows a verdict, and follows it as it changes.
function following(tag, role, cells, paint) {
  const element = h(`${tag}.marked`, { repaint: () => fill(element, paint(markOf(role, cells))) });
  element.repaint();
  return element;
}

const markTag = (role, mark) => mark !== null && h(`span.tag.${TONES[mark] ?? "doubtful"}`, SAID[role][mark] ?? mark);
export const badge = (role, cells) => following("span", role, cells, (mark) => markTag(role, mark));

// A button for each of `choices`, which are titles by verdict. Pressing the one that is down withdraws it.
export const buttons = (role, cells, choices) => following("span.choices", role, cells, (mark) =>
  Object.entries(choices).map(([verdict, title]) => h(`button.button.${TONES[verdict]}`, {
    "aria-pressed": mark === verdict, "data-key": markKey(role, cells) + verdict,
    onclick: () => judge(role, cells, mark === verdict ? null : verdict),
  }, title)));

export const rightOrWrong = (row) => buttons("labels", tripleOf(row), { yes: "Right", no: "Wrong" });

// What this tab can undo. It outlasts a reload.
const trail = JSON.parse(sessionStorage.trail ?? "[]");

async function save(role, cells, verdict, done) {
  try {
    const { before } = await post("verdicts", { role, cells, verdict });
    const said = done(before);
    sessionStorage.trail = JSON.stringify(trail.slice(-200));
    await shared.refresh();
    toast(h("span", said), trail.length && h("button.link", { "data-key": "undo", onclick: undo }, "Undo"));
  } catch (error) {
    toast(h("span.fault", `Not saved. ${error.message}`));
  }
}

export const judge = (role, cells, verdict) => save(role, cells, verdict, (before) => {
  trail.push([role, cells, before, location.pathname + location.search]);
  return `${sentence(SAID[role][verdict] ?? "withdrawn")}: ${inWords(role, cells)}`;
});

export async function undo() {
  if (!trail.length) return toast(h("span", "There is nothing to undo."));
  const [role, cells, before, place] = trail.at(-1);
  if (location.pathname === "/review" && place.startsWith("/review")) history.replaceState(null, "", place);
  await save(role, cells, before, () => { trail.pop(); return `Undone: ${inWords(role, cells)}`; });
}

export async function verdictsPage({ role = "labels", page = 0 }) {
  const titles = { labels: "Facts", merges: "Names", constraints: "Constraints" }, size = 25;
  const { file, rows } = sheets[role] ?? sheets.labels;
  const target = (row) => role === "labels" ? ["/fact", row.now]
    : role === "merges" ? ["/", { q: row.other }] : ["/constraint", cellsOf(role, row)];
  return () => [
    heading("Your verdicts"),
    h("p.lead", "Each is saved at once in a plain file. Every run that publishes in this folder reads them, a scheduled one too."),
    h("div.card",
      h("div.controls", tabs(Object.keys(titles).map((each) => [each, titles[each], sheets[each].rows.length]), role, (each) => go({ role: each, page: 0 }))),
      rows.toReversed().slice(page * size, (+page + 1) * size).map((row) => h("div.item",
        h("div", link(...target(row), inWords(role, row))), markTag(role, row.verdict),
        h("button.button", { "aria-label": `Withdraw ${inWords(role, row)}`, "data-key": "withdraw", onclick: () => judge(role, role === "labels" ? cellsOf(role, row) : row, null) }, "Withdraw"))),
      rows.length ? pager(+page, size, rows.length, go)
        : h("p.aside", "None yet. ", h("a", { href: address(role === "constraints" ? "/constraints" : "/review") }, "Start judging"), ".")),
    h("p.aside", "These are in ", h("code", file), `. For a run elsewhere, give that file to --${role}.`),
  ];
}
