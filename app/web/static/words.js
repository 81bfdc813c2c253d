// How the service's values are put to a reader.

import { element } from "./dom.js";

export const STATUSES = { uncertain: "Uncertain", no_match: "No match", matched: "Matched" };

export const REASONS = {
  empty: "There is no title to read.",
  not_an_occupation: "This does not name an occupation.",
  unsupported_language: "This does not look like English.",
  unrecognized: "These words were not recognized.",
  too_long: "This is too long to be a job title.",
};

export const badge = (status) => element(`span.badge.${status}`, {}, STATUSES[status]);

export const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Rounding never claims certainty either way. */
export function percent(share) {
  if (share > 0.99) return ">99%";
  return share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`;
}
