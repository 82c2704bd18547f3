// The owner's settings. The PIN stays in this page's memory only, and goes with each request.

import { SLOW, getJson, request } from "./api.js";
import { openCalibration } from "./calibration.js";
import { h } from "./dom.js";
import { attempt, closeSheet, openQuestion, openSheet, startPage } from "./page.js";
import { TextLine } from "./typing.js";
import { button, note, pinHelp, row, toggle } from "./widgets.js";

const BUDGETS = [50, 200, 500, 2000, 10_000];
const LOCK_MS = 5 * 60_000;
const touch = matchMedia("(pointer: coarse) and (min-width: 700px)").matches;
const pin = new TextLine({ label: "PIN", kind: "pin", longest: 12, onscreen: touch, onenter: () => attempt(load) });
let [shown, lockTimer] = [null, null];

const asOwner = (options) => ({ headers: { "x-owner-pin": pin.text }, ...options });
const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const megabytes = (amount) => (amount >= 1000 ? `${amount / 1000} GB` : `${Number(amount.toFixed(1))} MB`);

async function load() {
  const settings = await getJson("/api/owner/settings", asOwner());
  const [tables, games] = await Promise.all(
    ["tables", "games"].map((part) => getJson(`/api/owner/${part}`, asOwner())),
  );
  shown = { settings, tables, games };
}

/** On a kiosk, this page must not stay open for the next customer. */
function putOffLeaving() {
  clearTimeout(lockTimer);
  lockTimer = setTimeout(() => location.replace("/"), LOCK_MS);
}

const change = (path, options, then = () => {}) =>
  attempt(async () => {
    await request(`/api/owner/${path}`, asOwner(options));
    then();
    await load();
  });

function download(path, name) {
  attempt(async () => {
    const href = URL.createObjectURL(await (await request(`/api/owner/games/${path}`, asOwner(SLOW))).blob());
    h("a", { href, download: name }).click();
  });
}

const ask = (title, detail, label, onyes) =>
  openQuestion({ title, detail, label, onyes: () => (closeSheet(), onyes()) });

function photos({ photo_megabytes: budget, photo_bytes_used: used }) {
  const set = (amount) => {
    const save = () => change("settings", { method: "PATCH", body: { photo_megabytes: amount } });
    if (amount * 1e6 >= used) save();
    else
      ask(
        "Delete the oldest photos?",
        `They go at once, until ${megabytes(amount)} are left. Every game is kept.`,
        "Delete them",
        save,
      );
  };
  return h(
    "section.card",
    h("h2", "Photos"),
    h("label", `${megabytes(used / 1e6)} of ${megabytes(budget)} used`, h("meter", { max: budget * 1e6, value: used })),
    row(BUDGETS.map((amount) => toggle(megabytes(amount), amount === budget, () => set(amount)))),
    note("Past this budget the oldest photos go. Games are always kept."),
  );
}

function camera({ status, profile }) {
  const calibrate = () => attempt(() => openCalibration(asOwner, () => attempt(load)));
  const forget = () =>
    ask("Forget the calibration?", "With the mat, koans are still read.", "Forget it", () =>
      change("calibration", { method: "DELETE" }),
    );
  return h(
    "section.card",
    h("h2", "Camera"),
    h("p", status),
    note(
      profile
        ? `Calibrated from ${profile.from}. Colours measured: ${profile.colours.join(", ") || "none"}.`
        : "Not calibrated.",
    ),
    row(button("Calibrate", calibrate, "small"), profile && button("Forget the calibration", forget, "small")),
  );
}

function table({ table: number, code, players }) {
  const openKiosk = () =>
    change(`tables/${number}/kiosk`, { method: "POST" }, () => location.assign(`/kiosk?table=${number}`));
  const close = () =>
    ask(`Close table ${number}?`, "Its game is archived.", "Close it", () =>
      change(`tables/${number}`, { method: "DELETE" }),
    );
  return h(
    "li",
    h("p", h("b", `Table ${number} `), code, h("small", players.join(", ") || "Nobody yet")),
    button("Be its kiosk", openKiosk, "small"),
    button("Close", close, "small"),
  );
}

function pastGame({ id, table: number, started, players, rounds }) {
  const round = (_, index) =>
    button(
      `Round ${index + 1}`,
      () => download(`${id}/rounds/${index + 1}.json`, `koan-game-${id}-round-${index + 1}.json`),
      "small",
    );
  return h(
    "li",
    h("p", h("b", when(started)), ` table ${number}`, h("small", players.join(", "))),
    Array.from({ length: rounds }, round),
    rounds > 0 &&
      button("Mended readings", () => download(`${id}/cases.zip`, `koan-game-${id}-test-cases.zip`), "small"),
  );
}

function openNewPin() {
  const save = () =>
    change("settings", { method: "PATCH", body: { pin: fresh.text } }, () => ((pin.text = fresh.text), closeSheet()));
  const fresh = new TextLine({
    label: "New PIN, 6 to 12 digits",
    kind: "pin",
    longest: 12,
    onscreen: touch,
    onenter: save,
  });
  const valid = () => /^\d{6,12}$/.test(fresh.text);
  openSheet({
    title: "Change the PIN",
    kind: "wide",
    body: () => [
      h(".row.entry", fresh.input(), button("Save", save, "primary", { disabled: !valid() })),
      note("Kiosks on other machines will ask for it again."),
      fresh.keyboard(),
    ],
  });
}

function page() {
  const back = h("a.button.small", { href: "/" }, "Back to the game");
  if (!shown) {
    return h(
      "main.door",
      h("h1", "Settings"),
      pinHelp(),
      h(
        ".row.entry",
        pin.input(),
        button("Unlock", () => attempt(load), "primary"),
      ),
      pin.keyboard(),
      back,
    );
  }
  const { settings, tables, games } = shown;
  const older = () =>
    attempt(async () => games.push(...(await getJson(`/api/owner/games?before=${games.at(-1).id}`, asOwner()))));
  return h(
    "main.settings",
    row(h("h1", "Settings"), button("Change the PIN", openNewPin, "small"), back),
    settings.warnings.map((warning) => h("p.warning", { role: "alert" }, warning)),
    settings.camera && camera(settings.camera),
    photos(settings),
    h(
      "section.card",
      h("h2", "Backup"),
      note(
        settings.backup ? `The newest is of ${when(settings.backup)}.` : "There is none yet.",
        " “koan backup FOLDER” on the server copies everything to another disk.",
      ),
    ),
    h("section.card", h("h2", "Tables"), h("ul", tables.map(table))),
    h(
      "section.card",
      h("h2", "Games to export"),
      h("ul", games.map(pastGame)),
      games.at(-1).id > 1 && row(button("Older", older, "small")),
    ),
  );
}

addEventListener("pointerdown", putOffLeaving);
addEventListener("keydown", putOffLeaving);
// The browser may keep a page for its Back button, PIN and all.
addEventListener("pageshow", (event) => event.persisted && location.reload());
putOffLeaving();
startPage(page);
