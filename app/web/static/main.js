// The address holds the page's state: `?title=...` or `?view=file`.

import { call } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { codeFile } from "./file.js";
import { showTitle } from "./title.js";

const TYPING_PAUSE = 120; // Milliseconds.

const input = byId("title");
let timer;
let drafting = false; // One spell of typing is one history entry.

const addressOf = (title) => location.pathname + (title ? `?${new URLSearchParams({ title })}` : "");

function render() {
  clearTimeout(timer);
  const query = new URLSearchParams(location.search);
  const view = query.get("view") === "file" ? "file" : "title";
  const title = query.get("title") ?? "";
  for (const name of ["title", "file"]) {
    byId(`${name}-view`).hidden = name !== view;
    byId(`${name}-tab`).ariaCurrent = name === view ? "page" : null;
  }
  document.title = [view === "file" ? "Spreadsheet" : title.trim(), "jobnorm"].filter(Boolean).join(" · ");
  if (view === "file") return;
  if (input.value !== title) input.value = title;
  byId("title-tab").href = addressOf(title);
  showTitle(title);
}

function go(address, { draft = false, replace = false } = {}) {
  const unchanged = new URL(address, location.href).search === location.search;
  history[replace || unchanged ? "replaceState" : "pushState"](null, "", address);
  drafting = draft && (replace || !unchanged);
  render();
}

input.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(() => go(addressOf(input.value), { draft: true, replace: drafting }), TYPING_PAUSE);
});

byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  go(addressOf(input.value), { replace: drafting });
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-local]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.href);
  if (!link.closest(".card")) return;
  // The link is about to go. Focusing the form, not its input, leaves a phone's keyboard shut.
  byId("search").focus();
});

addEventListener("popstate", () => {
  drafting = false;
  render();
});

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});

addEventListener("dragleave", () => document.body.classList.remove("dragging"));

addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  go("?view=file");
  codeFile(file);
});

async function showCredits() {
  const { model, sources = [] } = await call("model");
  const [first, ...others] = sources;
  const list = others.map(({ name, credit }) => element("li", {}, `${name}: ${credit}`));
  const details = element("details", {}, element("summary", {}, `Model ${model} and its sources`), element("ul", {}, list));
  fill(byId("credits"), first && element("p", {}, first.credit), list.length ? details : `Model ${model}`);
}

render();
if (!location.search) input.focus();
showCredits().catch((error) => fill(byId("credits"), error.message));
