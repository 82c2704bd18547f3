// This screen's link to its table: the latest view, and the way to act on it. The server holds all the rules.

import { getJson, newKey, pause, postJson, request } from "./api.js";
import { attempt, dismiss, render, settle } from "./page.js";

const SILENCE_MS = 25_000;

/** `refusal` is the status with which the server turned this screen away, if it did. */
export const game = { base: "", kiosk: false, about: null, table: null, you: null, secrets: null };
export const link = { online: true, refusal: null, onchange: () => {} };

export const can = (action) => game.you.can.includes(action);
export const round = () => game.table.round;
export const player = (seat) => game.table.players[seat - 1];
export const nameOf = (seat) => (seat ? player(seat).name : "The table");
export const present = () => game.table.players.filter((someone) => someone.present);

let source = null;
let watchdog = null;
let viewsHeard = 0;
let sending = false;

export function connect() {
  source?.close();
  const opened = (source = new EventSource(`${game.base}/events`));
  const heard = () => {
    clearTimeout(watchdog);
    // A phone that is locked loses its stream with no error, so silence counts as one.
    watchdog = setTimeout(connect, SILENCE_MS);
  };
  heard();
  opened.onmessage = (event) => {
    heard();
    viewsHeard++;
    link.online = true;
    show(JSON.parse(event.data));
  };
  opened.addEventListener("heartbeat", () => {
    heard();
    if (!game.kiosk) request(`${game.base}/ping`, { method: "POST" }).catch(() => {});
  });
  opened.onerror = async () => {
    opened.close();
    const status = await request(`${game.base}/view`).then(
      () => 200,
      (error) => error.status,
    );
    if (source !== opened) return;
    if (status === 401 || status === 404) {
      clearTimeout(watchdog);
      Object.assign(link, { refusal: status, online: true });
      Object.assign(game, { table: null, you: null, secrets: null });
      return render();
    }
    link.online = status === 200;
    render();
    await pause(link.online ? 100 : 1500);
    if (source === opened) connect();
  };
}

export async function start(base, kiosk) {
  Object.assign(game, { base, kiosk });
  while (!game.about) game.about = await getJson("/api/about").catch(() => pause(1500));
  const resume = () => document.visibilityState === "visible" && !link.refusal && connect();
  document.addEventListener("visibilitychange", resume);
  addEventListener("pageshow", (event) => event.persisted && resume());
  addEventListener("online", resume);
  connect();
}

function show(view) {
  const before = { table: game.table, you: game.you };
  Object.assign(game, view);
  link.refusal = null;
  if (view.you.secrets === null) game.secrets = null;
  else if (view.you.secrets !== before.you?.secrets || !game.secrets) fetchSecrets(view.you.secrets);
  link.onchange(before);
  if (before.table && view.table.moment !== before.table.moment) dismiss();
  render();
}

async function fetchSecrets(revision) {
  const secrets = await getJson(`${game.base}/secrets`, { tries: 3 }).catch(() => null);
  if (game.you?.secrets !== revision) return;
  game.secrets = secrets;
  render();
}

/** Posts something that answers with the view. It is sent again if the network drops it, and still acts once. */
export async function send(path, body, { repeatable = false, seconds } = {}) {
  if (sending) return false;
  setSending(true);
  if (!repeatable) settle();
  const heardBefore = viewsHeard;
  return attempt(async () => {
    const view = await postJson(`${game.base}/${path}`, body, { tries: 4, seconds }).finally(() => setSending(false));
    // The stream is in order, so the answer is needed only if the stream has brought nothing as new.
    const newer = view.table.code === game.table?.code && view.table.moment > game.table.moment;
    if (viewsHeard === heardBefore || newer) show(view);
  });
}

function setSending(now) {
  sending = document.documentElement.classList.toggle("sending", now);
}

// These mean the same whatever else has happened meanwhile.
const TIMELESS = new Set(["vote", "add_player", "set_presence", "set_box", "set_rule", "guess", "skip_voter"]);

export function act(type, fields = {}, options = {}) {
  const seen = TIMELESS.has(type) ? null : game.table.moment;
  return send("actions", { key: newKey(), seen, action: { type, ...fields } }, options);
}
