// Builds elements. A string always becomes a text node, so nothing from a document can turn into markup.

export const byId = (id) => document.getElementById(id);

/** `h("p.muted", {title: "…", onclick}, "text", child)`. Children that are null, false or "" are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

function build(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(rest));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Redraws a container. An element with a `data-key` keeps its focus and stays open; a new one is marked `fresh`. */
export function fill(container, ...children) {
  const keyed = () => [...container.querySelectorAll("[data-key]")];
  const before = new Map(keyed().map((element) => [element.dataset.key, element]));
  const focused = document.activeElement;
  container.replaceChildren(...present(children));
  for (const element of keyed()) {
    const old = before.get(element.dataset.key);
    element.classList.toggle("fresh", !old);
    if (old && "open" in old) element.open = old.open;
    if (old === focused) element.focus({ preventScroll: true });
  }
}

/** For screen readers. */
export function announce(message) {
  byId("announcer").textContent = message;
}

export function problem(error, retry) {
  const again = retry && h("button", { type: "button", onclick: retry }, "Try again");
  return h("div.notice.bad", { role: "alert" }, h("span", error.message), again);
}
