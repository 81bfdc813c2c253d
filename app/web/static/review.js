// A coded spreadsheet: its summary, its download, and its most doubtful rows.

import { element, titleLink } from "./dom.js";
import { REASONS, STATUSES, badge, counted, percent } from "./words.js";

const PAGE_ROWS = 50;
const HEADINGS = ["Row", "Title", "Occupation", "Confidence", "Status"];

export function summaryOf({ rows, statuses }) {
  const counts = Object.entries(STATUSES).map(([status, name]) => `${statuses[status]} ${name.toLowerCase()}`);
  return `Coded ${counted(rows, "row")}: ${counts.join(", ")}.`;
}

export function reviewOf(coded, name) {
  const read = element("p.note", {}, `${counted(coded.rows, "row")}, with titles from the column “${coded.column}”`);
  const statuses = Object.entries(coded.statuses);
  return [
    element("header", {}, element("div", {}, element("h2", {}, name), read), downloadOf(coded)),
    element("div.shares", { "aria-hidden": "true" }, statuses.map(shareOf)),
    element("p.counts", {}, statuses.map(countOf)),
    ...coded.notes.map((note) => element("p.remark", {}, note)),
    ...(coded.rows ? tableOf(coded) : []),
  ];
}

function downloadOf({ name, content }) {
  const binary = atob(content);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  return element("a.button", { id: "download", href, download: name }, `Download ${name}`);
}

function shareOf([status, count]) {
  const share = element(`span.${status}`, {});
  share.style.flexGrow = count;
  return count > 0 && share;
}

function countOf([status, count]) {
  return element(`span.${status}`, {}, element("strong", {}, count.toLocaleString("en")), ` ${STATUSES[status].toLowerCase()}`);
}

function tableOf({ review, rows }) {
  const body = element("tbody", {});
  const caption = element("caption.note", {});
  const more = element("button.button.quiet", {}, "Show more rows");
  function showMore() {
    const added = review.slice(body.rows.length, body.rows.length + PAGE_ROWS).map(rowOf);
    body.append(...added);
    caption.textContent = `Uncertain rows first. Showing ${body.rows.length} of ${counted(rows, "row")}; the download has them all, in order.`;
    more.hidden = body.rows.length === review.length;
    return added[0];
  }
  more.addEventListener("click", () => showMore().focus());
  showMore();
  const head = element("tr", {}, HEADINGS.map((name) => element("th.eyebrow", { scope: "col" }, name)));
  return [element("table", {}, caption, element("thead", {}, head), body), more];
}

function rowOf({ row, title, code, occupation, confidence, status, reason }) {
  return element(
    "tr",
    { tabindex: -1 },
    element("td.number", {}, row),
    element("td", {}, title.trim() && titleLink(title, title)),
    code ? element("td", {}, element("code", {}, code), " ", occupation) : element("td.note", {}, REASONS[reason]),
    element("td.number", {}, code && percent(confidence)),
    element("td", {}, badge(status)),
  );
}
