// Building the page. Strings only ever become text nodes, so users' text cannot become markup.

export const byId = (id) => document.getElementById(id);

/** `element("p.note", {id: "x"}, "text", child)`. Children that are null, undefined or false are left out. */
export function element(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat().filter((child) => child != null && child !== false));
  return parent;
}

export function titleLink(title, ...children) {
  return element("a", { href: `?${new URLSearchParams({ title })}`, "data-local": "" }, ...children);
}

export function announce(text) {
  byId("announcer").textContent = text;
}
