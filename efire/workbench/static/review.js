// Review: one question at a time, one key an answer.
import { address, get, go, heading, link, shared, tripleOf } from "./core.js";
import { reasons, statement } from "./facts.js";
import { judge, pairOf, undo } from "./verdicts.js";

const QUEUES = {
  facts: { title: "Facts", ask: "Is this true?", answers: ["Right", "Wrong"] },
  names: { title: "Names", ask: "Are these one and the same?", answers: ["Same", "Different"] },
  kb: { title: "Corrections to the KB", ask: "Is this true, though your KB says otherwise?", answers: ["Right: the KB is wrong", "Wrong: the KB stands"] },
};
const percent = (share) => `${Math.round(100 * share)}%`;

function estimate(found) {
  if (!found) return [h("p.figure", "–"), h("p.lead", "Every other question is a fact drawn by lot. Your answers to those estimate how many of all the facts are right.")];
  const { right, judged, low, high, facts } = found;
  return [
    h("p.figure", percent(right / judged)),
    h("div.gauge", h("span", { style: `left:${100 * low}%;right:${100 - 100 * high}%` }), h("i", { style: `left:${100 * right / judged}%` })),
    h("p", `Between ${percent(low)} and ${percent(high)} of the ${shown(facts)} facts are right, with 95% confidence.`),
    h("p.lead", `${shown(right)} of the ${shown(judged)} drawn by lot were right. The other questions teach the next run, and do not count here.`),
  ];
}

function aboutNames(pair) {
  const side = (name, rows) => h("div",
    h("p.asked", pair.kind === "entity" ? link("/entity", { name }, name) : name),
    rows.map((row) => {
      const own = row.best_mentions.find((each) => each.sentence);
      return h("blockquote", h("p", statement(row)), own && h("small", marked(own.sentence, [name])));
    }));
  return [
    h("div.halves", side(pair.name, pair.sides[0]), side(pair.other, pair.sides[1])),
    h("p.lead", `${pair.merged ? "They were merged" : "They were kept apart"}${pair.reversed ? ", as each other's reverse" : ""}, at ${shown(pair.confidence, "confidence")}: ${pair.reason}.`),
  ];
}

function aboutFact(row) {
  const why = h("div");
  const load = async () => fill(why, reasons(await get("decision", tripleOf(row)), false));
  return [
    h("p.asked", statement(row)),
    row.kb_subject && node({ subject: row.kb_subject, relation: row.kb_relation, object: row.kb_object, inKb: true }, "kept", "in the KB"),
    row.best_mentions.map((each) => mention(each, row, row.names)),
    // Closed at first, so that efire's view does not sway the reviewer's.
    h("details.remedy", { id: "why", ontoggle: load }, h("summary", "What efire made of it ", h("kbd", "W")), why),
  ];
}

export async function reviewPage(given) {
  const { queue, waiting, question, estimate: precision } = await get("review", given);
  const [role, cells] = queue === "names" ? ["merges", question && pairOf(question)] : ["labels", question && tripleOf(question)];
  const offered = Object.keys(QUEUES).filter((name) => name === "facts" || name === queue || waiting[name]);
  const { ask, answers } = QUEUES[queue];
  // Until the next question shows, a second press would answer one that the reviewer has not seen.
  let answering = false;
  const once = (act) => async () => {
    if (answering) return;
    answering = true;
    await act();
    answering = false;
  };
  const answer = (verdict) => once(() => question && judge(role, cells, verdict));
  const keys = { y: answer("yes"), n: answer("no"), s: answer(""), u: once(undo), w: () => $("#why")?.toggleAttribute("open") };
  offered.forEach((name, place) => keys[place + 1] = () => go({ queue: name }));
  const button = (key, tone, title) => h(`button.button.${tone}`, { onclick: keys[key], "data-key": key, "aria-keyshortcuts": key }, title, " ", h("kbd", key.toUpperCase()));
  return () => {
    shared.keys = keys;
    history.replaceState(history.state, "", address("/review", { queue }));
    return [
      heading("Review"),
      h("div.review",
        h("div.card",
          h("div.controls", tabs(offered.map((name) => [name, QUEUES[name].title, waiting[name]]), queue, (name) => go({ queue: name }))),
          h("div.controls.answers", question && [button("y", "kept", answers[0]), button("n", "rejected", answers[1]), button("s", "doubtful", "Unsure")],
            button("u", "quiet", "Undo")),
          h("div.question", question ? [h("p.caption", ask), queue === "names" ? aboutNames(question) : aboutFact(question)]
            : h("p.asked", "Nothing is left to judge. Run again to apply your verdicts, and for new questions."))),
        h("div.card.padded.estimate", h("h2", "Estimated precision"), estimate(precision))),
    ];
  };
}
