// Sending a spreadsheet, and asking how to read it.

import { call, latestOnly } from "./api.js";
import { announce, byId, element, fill } from "./dom.js";
import { reviewOf, summaryOf } from "./review.js";

const MAX_MB = 32;

const nextSignal = latestOnly();
const picker = byId("file");
const options = byId("options");
let chosen;

export function codeFile(file) {
  chosen = file;
  options.reset();
  send();
}

async function send() {
  const signal = nextSignal();
  const file = chosen;
  const working = `Coding ${file.name}…`;
  show({ progress: [working, element("progress", { "aria-label": "Coding" })] });
  announce(working);
  try {
    if (file.size > MAX_MB * 2 ** 20) {
      throw new Error(`The file is over the limit of ${MAX_MB} MB. The command “jobnorm file” has no such limit.`);
    }
    const coded = await call(`files?${queryFor(file)}`, { method: "POST", body: file, signal });
    if (signal.aborted) return;
    show({ coded: reviewOf({ ...coded, notes: coded.notes.map(inPageTerms) }, file.name) });
    announce(summaryOf(coded));
    byId("download").focus();
  } catch (error) {
    if (!signal.aborted) showProblem(error, file);
  }
}

function queryFor(file) {
  const filled = [...new FormData(options)].filter(([, value]) => value);
  const query = new URLSearchParams([["name", file.name], ...filled]);
  query.set("for_excel", options.for_excel.checked);
  return query;
}

function showProblem(error, file) {
  announce("");
  const [question] = Object.entries(error.cause?.choices ?? {});
  if (!question) return show({ "file-problem": `${file.name}: ${inPageTerms(error.message)}` });
  const [option, names] = question;
  const asked = element("h2", { id: "question" }, `Which ${option} of ${file.name} holds the job titles?`);
  const buttons = names.map((name) => choice(option, name));
  const hint = option === "column" && element("p.note", {}, "If these are not headings, tick “No header row” under Options.");
  show({ choose: [asked, element("p.choices", {}, buttons), hint] });
  buttons[0]?.focus();
}

function choice(option, name) {
  const button = element("button.button.quiet", {}, name);
  button.addEventListener("click", () => {
    options[option].value = name;
    send();
  });
  return button;
}

/** Fill the given parts, and empty the others. */
function show(parts) {
  const download = byId("download");
  if (download) URL.revokeObjectURL(download.href);
  for (const id of ["progress", "file-problem", "choose", "coded"]) fill(byId(id), parts[id]);
  byId("more").hidden = false;
}

/** Messages name the command's flags; each has its field under Options. */
function inPageTerms(message) {
  return message.replace(/(pass )?--([a-z-]+)/g, (whole, verb, flag) => {
    const label = options.elements.namedItem(flag.replaceAll("-", "_"))?.labels[0].querySelector("span");
    return label ? `${verb ? "set " : ""}“${label.textContent}” under Options` : whole;
  });
}

picker.addEventListener("change", () => {
  if (picker.files.length) codeFile(picker.files[0]);
  picker.value = ""; // So that the same file, saved again, counts as a change.
});

options.addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});
