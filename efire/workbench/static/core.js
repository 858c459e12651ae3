// The server, the address bar, and what is known of the run.

// The token comes in the printed address. It is kept for other tabs, and taken out so that addresses can be shared.
const opened = new URL(location.href);
if (opened.searchParams.has("token")) {
  localStorage.token = opened.searchParams.get("token");
  opened.searchParams.delete("token");
  history.replaceState(null, "", opened);
}

export const shared = { about: null, state: null, render: null };
export const has = (column) => shared.about.columns.includes(column);

export function address(path, query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return given.size ? `${path}?${given}` : path;
}

async function request(path, options = {}) {
  const response = await fetch(path, { ...options, headers: { "X-Efire-Token": localStorage.token ?? "" } }).catch(() => {
    throw new Error("The workbench does not answer. Start it again with `efire open`: your verdicts so far are saved.");
  });
  const answer = await response.json().catch(() => ({ error: "The workbench met a fault. Its terminal says more." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const get = (name, query) => request(address(`/api/${name}`, query));
export const post = (name, body = {}) => request(`/api/${name}`, { method: "POST", body: JSON.stringify(body) });
export const query = () => Object.fromEntries(new URLSearchParams(location.search));

export function visit(target, replace = false) {
  if (!replace) history.replaceState({ top: scrollY }, "");
  history[replace ? "replaceState" : "pushState"](null, "", target);
  return shared.render();
}

// Change part of this view's address.
export const go = (change, replace) => visit(address(location.pathname, { ...query(), ...change }), replace);

export const heading = (...parts) => h("h1", { tabIndex: -1, "data-key": "heading" }, parts);
export const link = (path, given, ...parts) => h("a", { href: address(path, given) }, parts);
export const tripleOf = ({ subject, relation, object }) => ({ subject, relation, object });
export const toast = (...parts) => fill($("#toast"), parts);
export const tabTitle = (verdict) => shared.about.is_audit ? "Facts" : words.verdicts[verdict][0];

// The tabs of the verdicts that this run has.
export const verdictTabs = ({ counts, verdict }) => tabs(
  VERDICTS.filter((_, place) => !place || shared.about.counts[place]).map((each) => [each, tabTitle(each), counts[each]]),
  verdict, (each) => go({ verdict: each, sort: "", descending: "", page: 0 }));

// A field that searches as one types. A spell of typing is one step of the history.
export function searchField(name, title) {
  let timer, typing = false;
  return h("input", {
    type: "search", name, placeholder: title, value: query()[name] ?? "", "aria-label": title, "data-key": name,
    oninput({ target }) {
      const path = location.pathname;
      clearTimeout(timer);
      timer = setTimeout(() => {
        if (location.pathname === path && target.isConnected) go({ [name]: target.value, page: 0 }, typing);
        typing = true;
      }, 150);
    },
    onblur() { typing = false; },
  });
}

// Show `results` under controls that outlive them, so that typing is never disturbed. `controls` makes those once.
export function withControls(controls, results) {
  const kept = $("#view > .controlled");
  const page = kept?.dataset.path === location.pathname + shared.state.edition ? kept
    : h("div.controlled", { "data-path": location.pathname + shared.state.edition }, controls(h("div.results")));
  for (const field of all(":is(input, select)[name]", page)) {
    if (field !== document.activeElement || shared.returning) field.value = query()[field.name] ?? field.dataset.unset ?? "";
  }
  fill(page.querySelector(".results"), results);
  return page;
}
