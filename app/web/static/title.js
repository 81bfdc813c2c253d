// One title's answer and its neighbours.

import { call, latestOnly } from "./api.js";
import { announce, byId, element, fill, titleLink } from "./dom.js";
import { drawMap } from "./map.js";
import { REASONS, STATUSES, badge, capitalized, percent } from "./words.js";

const ADVICE = { matched: "Confident enough to use without review.", uncertain: "A best guess: review it before use." };

const nextSignal = latestOnly();

export async function showTitle(title) {
  const signal = nextSignal();
  if (!title.trim()) return clear("");
  let answered = false;
  try {
    const body = JSON.stringify({ title, top_k: 4, include: ["canonical_title", "hierarchy"] });
    const headers = { "Content-Type": "application/json" };
    const result = await call("normalize", { method: "POST", headers, body, signal });
    if (signal.aborted) return;
    showAnswer(result);
    answered = true;
    // The answer does not wait for the neighbours; the old ones fade until the new ones come.
    byId("similar").ariaBusy = "true";
    const map = result.code ? await call(`neighbors/map?${new URLSearchParams({ title })}`, { signal }) : null;
    if (!signal.aborted) showNeighbors(map, result.code);
  } catch (error) {
    if (!signal.aborted) clear(error.message, answered);
  }
}

function clear(problem, keepAnswer = false) {
  byId("answer").hidden = !keepAnswer;
  byId("similar").hidden = true;
  fill(byId("title-problem"), problem);
  announce("");
}

function showAnswer(result) {
  fill(byId("title-problem"));
  fill(byId("answer"), result.code ? matchOf(result) : refusalOf(result)).hidden = false;
  const gist = result.code ? `${result.occupation}, confidence ${percent(result.confidence)}.` : REASONS[result.reason];
  announce(`${STATUSES[result.status]}: ${gist}`);
}

function refusalOf(result) {
  return [
    element("p.lead", {}, element("code", {}, result.reason), badge(result.status)),
    element("h2", {}, REASONS[result.reason]),
    result.seniority && element("dl", {}, fact("Seniority", capitalized(result.seniority))),
  ];
}

function matchOf(result) {
  const seniority = result.seniority ? capitalized(result.seniority) : "Not stated";
  return [
    element("p.lead", {}, element("code", {}, result.code), badge(result.status)),
    element("h2", {}, result.occupation),
    element(
      `div.confidence.${result.status}`,
      {},
      element("p", {}, element("strong", {}, percent(result.confidence)), " confidence"),
      bar(result.confidence),
      element("p.note", {}, ADVICE[result.status]),
    ),
    element(
      "dl",
      {},
      result.canonical_title && fact("Canonical title", result.canonical_title),
      fact("Seniority", seniority),
    ),
    section("Alternatives", "alternatives", result.alternatives.map(alternativeOf)),
    section("Hierarchy", "hierarchy", (result.hierarchy ?? []).map(levelOf)),
  ];
}

const fact = (name, value) => element("div", {}, element("dt.eyebrow", {}, name), element("dd", {}, value));

const levelOf = ({ code, name }) => element("li", {}, element("code", {}, code), element("span", {}, name));

function alternativeOf({ code, occupation, confidence }) {
  const share = element("span.number", {}, percent(confidence));
  return element("li", {}, element("code", {}, code), element("span", {}, occupation), share);
}

function section(heading, id, items) {
  return items.length > 0 && element("section", {}, element("h3.eyebrow", {}, heading), element("ol", { id }, items));
}

function bar(share) {
  const drawn = element("div.bar", { "aria-hidden": "true" });
  drawn.style.setProperty("--share", share);
  return drawn;
}

function showNeighbors(map, code) {
  const panel = byId("similar");
  panel.ariaBusy = null;
  panel.hidden = !map?.neighbors.length;
  if (panel.hidden) return;
  fill(byId("neighbors"), map.neighbors.map(neighborOf));
  drawMap(map, code);
}

function neighborOf({ title, occupation, similarity }) {
  const score = element("span.number", {}, element("span.unseen", {}, "similarity "), similarity.toFixed(2));
  return element("li", {}, titleLink(title, element("span", {}, title), score, element("small", {}, occupation)));
}
