// Which page an address shows, running again, and keeping up with other tabs and runs.
import { constraintPage, constraintsPage } from "./constraints.js";
import { address, get, heading, link, post, query, shared, toast, tripleOf, visit } from "./core.js";
import { entityPage } from "./entity.js";
import { factPage, factsPage } from "./facts.js";
import { reviewPage } from "./review.js";
import { badge, loadVerdicts, verdictsPage } from "./verdicts.js";

site.entity = (name, text) => link("/entity", { name }, text);
site.opener = (triple) => triple.relation === "type" || triple.inKb ? {} : { tag: "a", href: address("/fact", tripleOf(triple)) };
site.badge = (row) => badge("labels", row);

async function changesPage() {
  const { changes } = await get("changes");
  return () => [heading("Since the run before"),
    changes ? changeList(changes) : h("p.lead", "There is no earlier run to compare with. Give some verdicts, and run again.")];
}

// A page fetches what it needs, and returns a function that draws it. So a slow answer never covers a later one.
const PAGES = {
  "/": factsPage, "/fact": factPage, "/entity": entityPage, "/review": reviewPage, "/constraints": constraintsPage,
  "/constraint": constraintPage, "/verdicts": verdictsPage, "/changes": changesPage,
};
const fault = (error) => [heading("This cannot be shown"), h("p.fault", error.message), h("p", h("a", { href: "/" }, "Back to the graph"))];
let turn = 0, drawn = null;

shared.render = async (returning = false) => {
  const own = ++turn, given = query(), view = $("#view");
  view.ariaBusy = true;
  const draw = await PAGES[location.pathname](given).catch((error) => () => fault(error));
  if (own !== turn) return;
  const place = location.pathname + (["/", "/review", "/constraints", "/verdicts"].includes(location.pathname) ? "" : [given.name, given.kind, ...names(given), given.other]);
  Object.assign(shared, { keys: {}, returning });
  const content = draw();
  if (content !== view.firstChild) fill(view, content);
  view.ariaBusy = false;
  document.title = `${$("h1").textContent} · efire`;
  for (const each of all("nav a")) each.ariaCurrent = each.pathname === location.pathname ? "page" : null;
  if (drawn && (place !== drawn || document.activeElement === document.body)) $("h1").focus({ preventScroll: true });
  if (place !== drawn || returning) scrollTo(0, returning && history.state?.top || 0);
  if (place !== drawn) toast();
  drawn = place;
};

function showState({ progress, error, pending }) {
  const said = progress ? [h("span", `${sentence(progress.step)}…`), h("progress", { value: progress.share, "aria-label": "Progress of the run" })]
    : error && h("p.fault", error);
  if ($("#banner").said !== ($("#banner").said = JSON.stringify([progress, error]))) fill($("#banner"), said);
  $("#run").ariaDisabled = !!progress;
  $("#run").classList.toggle("pending", pending && !progress);
  $("#run").title = pending ? "There are verdicts that this run has not seen" : "";
}

let awaited = false, refreshing = Promise.resolve();

async function catchUp() {
  const before = shared.state, state = await get("state"), isNew = state.edition !== before?.edition;
  if (isNew) shared.about = await get("about");
  if (state.saved !== before?.saved) await loadVerdicts();
  showState(shared.state = state);
  const ended = awaited && !state.progress;
  if (ended) awaited = false;
  if (ended && !state.error) await visit("/changes");
  else if (isNew || state.saved !== before.saved && ["/review", "/verdicts"].includes(location.pathname)) await shared.render();
  if (isNew && before && !ended) toast(h("span", "A newer run has come, and is what you now see."), h("a", { href: "/changes" }, "What changed"));
}

// One at a time, so that an older answer never follows a newer.
shared.refresh = () => refreshing = refreshing.then(catchUp).catch((error) =>
  shared.state ? showState({ ...shared.state, progress: null, error: error.message }) : fill($("#view"), fault(error)));

async function poll() {
  if (!document.hidden || !shared.state) await shared.refresh();
  setTimeout(poll, shared.state?.progress ? 300 : 1000);
}

$("#run").onclick = async () => {
  if (shared.state?.progress) return;
  try {
    await refreshing;
    await post("run");
    refreshing = refreshing.then(() => { awaited = true; });
    shared.refresh();
  } catch (error) {
    toast(h("span.fault", error.message));
  }
};

const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.altKey);

addEventListener("click", (event) => {
  const target = event.target.closest("a[href^='/']");
  if (!target || !isPlain(event) || event.shiftKey) return;
  event.preventDefault();
  visit(target.href);
});

addEventListener("keydown", (event) => {
  if (!isPlain(event) || event.repeat || event.target.matches("input, select")) return;
  const act = event.key === "/" && $("[name=q]") ? () => $("[name=q]").focus() : shared.keys?.[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  act();
});

history.scrollRestoration = "manual";
addEventListener("popstate", () => shared.render(true));
poll();
