// Builds elements, and updates the page to match them. Text only ever becomes a text node, never markup.

const SVG_TAGS = new Set(["svg", "g", "path", "polygon", "image"]);
const PROPERTIES = new Set(["value", "checked"]);

/** h("button.primary", {onclick}, "Go"). The attributes may be left out; empty children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag || "div");
  const allClasses = [...classes, attributes.class].flat().filter(Boolean).join(" ");
  if (allClasses) node.setAttribute("class", allClasses);
  node.properties = {};
  for (const [name, value] of Object.entries(attributes)) {
    // A handler's result is dropped, as `false` would cancel the event.
    if (name.startsWith("on")) node[name] = node.properties[name] = (event) => void value(event);
    else if (PROPERTIES.has(name)) node[name] = node.properties[name] = value;
    else if (name.startsWith("aria-") && typeof value === "boolean") node.setAttribute(name, value);
    else if (name !== "class" && value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...rest.flat(Infinity).filter(Boolean));
  return node;
}

/** Changes as little as it can, so that focus, scrolling, typing and loaded pictures all survive an update. */
export function patchChildren(parent, wanted) {
  wanted.forEach((next, index) => {
    const key = keyOf(next);
    let old = parent.childNodes[index];
    const here = old;
    while (key && old && keyOf(old) !== key) old = old.nextSibling;
    if (old && old.nodeName === next.nodeName && keyOf(old) === key) {
      if (old !== here) removeUpTo(here, old, wanted);
      if (old !== parent.childNodes[index]) parent.insertBefore(old, parent.childNodes[index]);
      patch(old, next);
    } else {
      parent.insertBefore(next, here ?? null);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

const keyOf = (node) => node.getAttribute?.("data-key") ?? null;

// Moving an element would take its focus away, so whatever stands in its way and is not wanted goes instead.
function removeUpTo(first, last, wanted) {
  const keys = new Set(wanted.map(keyOf));
  for (let node = first, next; node !== last; node = next) {
    next = node.nextSibling;
    if (!keyOf(node) || !keys.has(keyOf(node))) node.remove();
  }
}

function patch(old, next) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== next.data) old.data = next.data;
    return;
  }
  for (const { name } of [...old.attributes]) {
    if (!next.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of Object.keys({ ...old.properties, ...next.properties })) {
    if (old[name] !== next.properties[name]) old[name] = next.properties[name] ?? null;
  }
  old.properties = next.properties;
  if (!old.localName.includes("-")) patchChildren(old, [...next.childNodes]);
}
