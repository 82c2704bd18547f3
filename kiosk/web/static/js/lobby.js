// Choosing a way to play, and the box.

import { h } from "./dom.js";
import { act, can, game, nameOf, present, round } from "./game.js";
import { openWhatCounts } from "./how-to.js";
import { closeSheet, openSheet, render } from "./page.js";
import { allColours, colourChips, shapeGroups } from "./pieces.js";
import { openAddPlayer } from "./players.js";
import { button, capital, field, flip, note, row } from "./widgets.js";

const betweenRounds = () => Boolean(game.you) && can("start");

function openMasterChoice(mode) {
  const candidate = ({ seat, name }) =>
    button(name, () => act("start", { mode, master: seat }), seat === game.table.next_master ? "primary" : "");
  const tooFew = () => mode === "round" && present().length < 2;
  openSheet({
    title: () => (tooFew() ? "Who is playing?" : "Who is the Master?"),
    while: betweenRounds,
    body: () => [
      note(
        tooFew()
          ? "A full round is best with three to eight. Join by phone, or add players by name."
          : "The Master chooses the secret rule.",
      ),
      !tooFew() && h(".menu", present().map(candidate)),
      can("add_player") && row(button("Add a player", openAddPlayer, tooFew() ? "primary" : "small quiet")),
    ],
  });
}

function openDifficulty() {
  const level = (difficulty) =>
    button(
      capital(difficulty),
      () => act("start", { mode: "house", difficulty }),
      difficulty === "easy" ? "primary" : "",
    );
  openSheet({
    title: "How hard a rule?",
    while: betweenRounds,
    body: () => [note("Easy is harder than you think."), h(".row.actions", ["easy", "medium", "hard"].map(level))],
  });
}

export function modes() {
  const mode = (title, text, onclick, kind = "") => button([h("b", title), h("small", text)], onclick, `mode ${kind}`);
  const judge = () =>
    game.kiosk && present().length > 1 ? openMasterChoice("judge") : act("start", { mode: "judge" });
  return h(
    ".modes",
    mode("Play the house", "The referee keeps the rule. One player or more.", openDifficulty, "primary"),
    mode("A full round", "One of you is Master. Three to eight players.", () => openMasterChoice("round")),
    mode("Just judge", "Give a rule, show koans, get stones. No turns.", judge),
  );
}

export function setUp() {
  const { colours, shapes } = game.table.box;
  return row(
    can("add_player") && button("Add a player", openAddPlayer, "small"),
    button(`Our box: ${colours.length} colours, ${shapes.length} shapes`, openBox, "small"),
    button("What counts", openWhatCounts, "small"),
  );
}

export const nextRoundButtons = {
  again() {
    const { mode, difficulty, master } = round();
    if (!can("start")) return null;
    if (mode === "house")
      return button(`Another ${difficulty} round`, () => act("start", { mode, difficulty }), "primary");
    const next = mode === "judge" && game.table.players[master - 1].present ? master : game.table.next_master;
    return button(
      mode === "judge" ? "Judge another rule" : `Next round: ${nameOf(next)} is Master`,
      () => act("start", { mode, master: next }),
      "primary",
    );
  },
  other: () =>
    can("start") &&
    button(
      "Play another way",
      () => openSheet({ title: "Next round", kind: "wide", while: betweenRounds, body: () => [modes(), setUp()] }),
      "small",
    ),
};

function openBox() {
  const colours = new Set(game.table.box.colours);
  const shapes = new Set(game.table.box.shapes.map(String));
  const save = async () =>
    (await act("set_box", {
      colours: [...colours],
      shapes: game.about.shapes.filter((shape) => shapes.has(String(shape))),
    })) && closeSheet();
  openSheet({
    title: "What is in your box?",
    kind: "full",
    while: betweenRounds,
    tools: () => button("Save", save, "primary small", { disabled: !colours.size || !shapes.size }),
    body: () => [
      field(
        "Colour",
        colourChips(
          allColours(),
          (colour) => colours.has(colour),
          (colour) => (flip(colours, colour), render()),
        ),
      ),
      shapeGroups(
        game.about.shapes,
        (shape) => shapes.has(String(shape)),
        (shape) => (flip(shapes, String(shape)), render()),
      ).map(([label, chips]) => field(label, chips)),
      note("No need to count. A koan with some other piece adds it to the box."),
    ],
  });
}
