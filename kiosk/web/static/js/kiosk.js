// The table's shared screen.

import { postJson, request } from "./api.js";
import { board, guesses } from "./board.js";
import { watchCamera } from "./camera.js";
import { h } from "./dom.js";
import { brand, confirm, offline, topBar } from "./frame.js";
import { act, connect, game, link, send, start } from "./game.js";
import { howToPlay } from "./how-to.js";
import { cornerInvitation, invitation, lobbyInvitation, openInvitation, refreshInvitation } from "./invitation.js";
import { modes, setUp } from "./lobby.js";
import { attempt, closeSheets, render, startPage } from "./page.js";
import { panel } from "./panel.js";
import { acceptDroppedPhotos } from "./sources.js";
import { TextLine } from "./typing.js";
import { button, pinHelp, waiting } from "./widgets.js";

const IDLE_MS = 10 * 60_000;
const INVITATION_MS = 15_000;
const number = Number(new URLSearchParams(location.search).get("table") ?? 1);
let [idle, idleTimer] = [false, null];

function stir() {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => {
    idle = true;
    closeSheets();
    render();
  }, IDLE_MS);
}

const wake = () => ((idle = false), stir(), render());
const newGame = () => send("games", { replacing: game.table?.code ?? null });

function kioskMenu(entry) {
  const anotherTable = () =>
    attempt(async () => {
      const opened = await postJson(`${game.base}/tables`);
      openInvitation(
        `Table ${opened.table}`,
        opened,
        "A game of its own, played on phones. Scan it with one, and invite the others from there.",
      );
    });
  return [
    entry("New game", () =>
      confirm(
        "Start a new game?",
        "This one is archived, and everyone joins again with a new code.",
        "New game",
        newGame,
      ),
    ),
    entry("Open another table", anotherTable),
    h("a.button", { href: "/owner" }, "Settings"),
  ];
}

function welcome() {
  const easyRound = async () => (await newGame()) && act("start", { mode: "house", difficulty: "easy" });
  return h(
    "main.welcome",
    brand(),
    h("h1", "Can you find the secret rule?"),
    howToPlay(),
    h(
      ".row.actions",
      button("Play an easy round", easyRound, "primary"),
      game.table.players.length > 0 && button("New game", newGame),
      button(game.table.players.length ? "Back to our game" : "More ways to play", wake),
    ),
  );
}

function lobby() {
  return h(
    "main.lobby",
    h("h1.unseen", game.you.prompt.title),
    h(".ways", howToPlay(), modes(), setUp()),
    h("aside.card.join", lobbyInvitation()),
  );
}

function play() {
  return h("main.play", panel(), h(".side", board(), h(".foot", guesses(), cornerInvitation())));
}

const unlock = () =>
  attempt(async () => {
    await request(`/api/owner/tables/${number}/kiosk`, { method: "POST", headers: { "x-owner-pin": pin.text } });
    pin.set("");
    connect();
  });
const pin = new TextLine({ label: "PIN", kind: "pin", longest: 12, onscreen: true, onenter: unlock });

function door() {
  const locked = link.refusal === 401;
  return h(
    "main.door",
    brand(),
    h("h1", locked ? `Make this screen the kiosk of table ${number}` : `Table ${number} is not open`),
    locked
      ? [pinHelp(), h(".row.entry", pin.input(), button("Unlock", unlock, "primary")), pin.keyboard()]
      : button("Open it", async () => (await newGame()) && connect(), "primary"),
  );
}

const warning = () => game.you.warning && h("p.warning", { role: "alert" }, game.you.warning);

function page() {
  if (link.refusal) return door();
  if (!game.table) return [waiting(), offline()];
  if (idle) return welcome();
  return [topBar(kioskMenu), warning(), game.table.round ? play() : lobby(), offline()];
}

link.onchange = (before) => {
  if (before.table?.code !== game.table.code) {
    invitation.since = performance.now();
    refreshInvitation();
  }
  // A stream that reconnects sends the same view again, which is no sign of life.
  if (JSON.stringify(before.table) !== JSON.stringify(game.table)) {
    idle = false;
    stir();
  }
};
addEventListener("pointerdown", stir);
addEventListener("keydown", stir);
setInterval(() => game.table && refreshInvitation(), INVITATION_MS);
startPage(page);
start(`/api/kiosk/${number}`, true);
watchCamera();
acceptDroppedPhotos();
