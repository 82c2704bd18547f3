// A player's phone.

import { postJson } from "./api.js";
import { board, guesses } from "./board.js";
import { h } from "./dom.js";
import { brand, offline, topBar } from "./frame.js";
import { act, connect, game, link, player, start } from "./game.js";
import { howToPlay } from "./how-to.js";
import { modes, setUp } from "./lobby.js";
import { secretCard } from "./master.js";
import { attempt, render, startPage } from "./page.js";
import { panel } from "./panel.js";
import { TextLine } from "./typing.js";
import { button, note, waiting } from "./widgets.js";

/** The code that the phone came with, until it has been used. */
let scanned = "";
let knocking = false;

const code = new TextLine({ label: "Code", kind: "code", longest: 8, onenter: join });
const name = new TextLine({ label: "Your name", kind: "name", longest: 20, onenter: join });

async function knock(body) {
  await postJson("/api/join", body, { tries: 3 });
  history.replaceState(null, "", "/join");
  Object.assign(game, { table: null, you: null });
  [scanned, code.text, link.refusal] = ["", "", null];
  connect();
}

function join() {
  return attempt(() => knock({ code: scanned || code.text, name: name.text.trim() || null }));
}

/** A seat's ticket, or the code of a table where this phone sits already, needs no name. */
async function arrive() {
  scanned = location.hash.slice(1);
  if (!scanned) return;
  knocking = true;
  await knock({ code: scanned }).catch((error) => {
    if (error.status !== 403) return;
    scanned = "";
    history.replaceState(null, "", "/join");
    attempt(() => Promise.reject(error));
  });
  knocking = false;
  render();
}

function door() {
  name.longest = game.about.longest_name;
  return h(
    "main.door",
    brand(),
    h("h1", "Join the game"),
    !scanned && [note("Scan the QR code on the kiosk, or type the letters under it."), code.input()],
    name.input({ autofocus: Boolean(scanned) }),
    button("Join", join, "primary"),
  );
}

function away() {
  const back = () => act("set_presence", { seat: game.you.seat, present: true });
  return h(
    "main.door",
    brand(),
    h("h1", "You have left the game"),
    note("Your seat and your green stones are kept."),
    button("Come back", back, "primary"),
  );
}

function lobby() {
  return h(
    "main.lobby",
    h("h1", "You are in"),
    note("When everyone is here, one of you picks a game."),
    modes(),
    setUp(),
    howToPlay(),
  );
}

function page() {
  if (knocking || !game.about) return waiting();
  if (link.refusal || scanned) return door();
  if (!game.table) return [waiting(), offline()];
  if (!player(game.you.seat).present) return away();
  return [topBar(), game.table.round ? h("main.play", panel(), secretCard(), board(), guesses()) : lobby(), offline()];
}

// When it is this player's move, what to do must be in view, wherever they had browsed to.
link.onchange = (before) => {
  const called = (you) =>
    ["vote", "call_master", "tally", "rejudge", "present"].filter((action) => you?.can.includes(action)).join();
  if (called(game.you) && called(game.you) !== called(before.you)) scrollTo({ top: 0 });
};
addEventListener("hashchange", arrive);
startPage(page);
await start("/api/phone", false);
arrive();
