// What every page has: one function that draws it all, a stack of sheets on top, and a line for errors.

import { ApiError } from "./api.js";
import { h, patchChildren } from "./dom.js";
import { button, iconButton, note } from "./widgets.js";

const TOAST_MS = 7000;
const SETTLE_MS = 250;
const sheets = [];
let draw = () => [];
let toast = null;
let sheetCount = 0;
let settling = null;

export function startPage(drawPage) {
  draw = drawPage;
  render();
}

export function render() {
  while (sheets.length && sheets.at(-1).while?.() === false) sheets.pop().onclose?.();
  const [sheet, focused] = [sheets.at(-1), document.activeElement];
  patchChildren(document.body, [h(".page", { "data-key": "page" }, draw()), sheet ? drawSheet(sheet) : drawToast()]);
  const dialog = document.querySelector("dialog");
  if (dialog && !dialog.open) dialog.showModal();
  if (!focused?.isConnected && document.activeElement === document.body) {
    document.querySelector(dialog ? "dialog h2" : ".prompt h1")?.focus({ preventScroll: true });
  }
}

/** The second tap of a double tap must not land on whatever button has taken the first one's place. */
export function settle() {
  clearTimeout(settling);
  document.documentElement.classList.add("settling");
  settling = setTimeout(() => {
    settling = null;
    document.documentElement.classList.remove("settling");
  }, SETTLE_MS);
}

/**
 * `title` and `body` are drawn afresh on each update. The sheet closes by itself once `while` is false.
 * `closer` names its closing button, where a cross would suggest that the work is thrown away.
 */
export function openSheet(sheet) {
  const opener = document.activeElement;
  sheets.push({ ...sheet, key: `sheet-${++sheetCount}`, opener });
  toast = null;
  settle();
  render();
}

export function openQuestion({ detail, label, onyes, ...sheet }) {
  const answers = () => h(".row.actions", button(label, onyes, "primary"), button("Not now", closeSheet));
  openSheet({ ...sheet, body: () => [note(detail), answers()] });
}

export function closeSheet() {
  settle();
  const sheet = sheets.pop();
  sheet?.onclose?.();
  render();
  if (!sheets.length) sheet?.opener?.focus();
}

export function closeSheets() {
  while (sheets.length) closeSheet();
}

function complain(message) {
  const shown = (toast = { message });
  setTimeout(() => toast === shown && dismiss(), TOAST_MS);
  render();
}

/** Runs `work`, and shows what the server had against it. Says whether it went through. */
export async function attempt(work) {
  toast = null;
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    complain(error.message);
    return false;
  } finally {
    render();
  }
}

export function dismiss() {
  toast = null;
  render();
}

function drawToast() {
  return h(
    ".toasts",
    { role: "alert", "data-key": "toasts" },
    toast && h(".toast", { onclick: dismiss }, toast.message),
  );
}

function drawSheet(sheet) {
  const oncancel = (event) => {
    event.preventDefault();
    closeSheet();
  };
  const onclick = (event) => event.target.localName === "dialog" && !settling && closeSheet();
  const closer = sheet.closer ? button(sheet.closer, closeSheet, "small") : iconButton("close", "Close", closeSheet);
  closer.dataset.key = "closer"; // or it would turn into a tool that comes before it, under the focus
  return h(
    "dialog.sheet",
    { "data-key": sheet.key, class: sheet.kind, "aria-labelledby": "sheet-title", oncancel, onclick },
    h(
      ".sheet-card",
      h(
        "header",
        h("h2", { id: "sheet-title", tabindex: -1 }, sheet.title.call?.() ?? sheet.title),
        sheet.tools?.(),
        closer,
      ),
      h(".sheet-body", sheet.body()),
    ),
    drawToast(),
  );
}
