// Buttons, stones and icons.

import { h } from "./dom.js";

const ICONS = {
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 1 0 0 7a3.5 3.5 0 1 0 0-7",
  eye: "M2 12q10-13 20 0q-10 13-20 0M12 9a3 3 0 1 0 0 6a3 3 0 1 0 0-6",
  turn: "M19 12a7 7 0 1 1-3-5.7M17 2v5h-5",
  around: "M16.5 15.5c3.3-.8 5.5-2.5 5.5-4.5c0-2.8-4.5-5-10-5S2 8.2 2 11c0 2.7 4.2 4.9 9.5 5M8.5 12l4 4l-4 4",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  up: "M12 20V5M6 11l6-6l6 6",
  down: "M12 4v15M6 13l6 6l6-6",
  "down-right": "M4 7l15 9M16 9l3 7l-8 1",
  "up-right": "M4 17l15-9M16 15l3-7l-8-1",
  "up-left": "M20 17L5 8M8 15L5 8l8-1",
  "down-left": "M20 7L5 16M8 9l-3 7l8 1",
  erase: "M9 5h12v14H9l-6-7zM12 9l5 6M17 9l-5 6",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

/** `kind` is "primary", "quiet", "small" or several of them. */
export const button = (label, onclick, kind = "", attributes = {}) =>
  h("button", { type: "button", class: kind, onclick: () => onclick(), ...attributes }, label);

export const iconButton = (name, label, onclick, attributes = {}) =>
  button(icon(name), onclick, "round", { "aria-label": label, title: label, ...attributes });

export const toggle = (label, pressed, onclick, kind = "") =>
  button(label, onclick, `chip ${kind}`, { "aria-pressed": pressed });

export const stone = (colour, kind = "") => h("span.stone", { class: [colour, kind], "aria-hidden": true });

export const row = (...children) => h(".row", children);

export const field = (label, ...children) =>
  h(".field", { role: "group", "aria-label": label }, h("span.label", { "aria-hidden": true }, label), row(children));

export const note = (...children) => h("p.note", children);

export const pinHelp = () =>
  note("The server prints the PIN when it starts, until you choose your own. Forgotten it? Run “koan pin” there.");

export const waiting = (label) => h(".waiting", h("span.ripple", { "aria-hidden": true }), label && note(label));

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** One button for each stone. */
export const stoneButtons = (onpick, picked) =>
  ["white", "black"].map((colour) =>
    button([stone(colour), capital(colour)], () => onpick(colour), "stone-button", {
      "aria-pressed": picked === undefined ? null : picked === colour,
    }),
  );

/** Adds the item to a set, or takes it out. */
export const flip = (set, item) => set.delete(item) || set.add(item);
