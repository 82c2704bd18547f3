// Running short of bricks: asking for pieces, taking koans apart, and asking for a koan that needs other pieces.

import { koanGrid } from "./board.js";
import { act, can, game, round } from "./game.js";
import { closeSheet, closeSheets, openSheet, render } from "./page.js";
import { colourChips, shapeGroups, shapeName, swatch } from "./pieces.js";
import { button, field, flip, note, row } from "./widgets.js";

function openPiecePicker(title, action, onpiece) {
  let colour = game.table.box.colours[0];
  openSheet({
    title,
    kind: "wide",
    while: () => Boolean(game.you) && can(action),
    body: () => [
      note("Tap its colour, then its size."),
      field(
        "Colour",
        colourChips(
          game.table.box.colours,
          (other) => other === colour,
          (picked) => ((colour = picked), render()),
        ),
      ),
      shapeGroups(
        game.table.box.shapes,
        () => null,
        (shape) => onpiece({ colour, shape }),
      ).map(([label, chips]) => field(label, chips)),
    ],
  });
}

export function openAskPieces() {
  openPiecePicker(
    "Which piece do you need?",
    "ask_pieces",
    async (piece) => (await act("ask_pieces", { pieces: [piece] })) && closeSheets(),
  );
}

/** With no `offers`, as on a kiosk where they are secret, any piece of the box can be named. */
export function openLack(offers) {
  const title = "Which piece do you lack?";
  const lack = async (piece) => (await act("lack", { piece })) && closeSheet();
  if (!offers) return openPiecePicker(title, "lack", lack);
  const needs = new Map(
    offers
      .flatMap((offer) => offer.needs)
      .map(({ colour, shape }) => [`${colour} ${shapeName(shape)}`, { colour, shape }]),
  );
  openSheet({
    title,
    while: () => Boolean(game.you) && can("lack"),
    body: () => row([...needs].map(([name, piece]) => button([swatch(piece.colour), name], () => lack(piece)))),
  });
}

export function openTakeApart() {
  const advice = game.secrets?.advice ?? [];
  const chosen = new Set(advice);
  const takeApart = async () => (await act("take_apart", { koans: [...chosen] })) && closeSheets();
  openSheet({
    title: "Take koans apart",
    kind: "wide",
    while: () => Boolean(game.you) && can("take_apart"),
    tools: () => button(chosen.size ? "Take apart" : "None", takeApart, "primary small"),
    body: () => [
      note(
        round().shortage && `Wanted: ${round().shortage}. `,
        advice.length
          ? "The referee has ticked those that say least about the rule."
          : "Spare those that say most about the rule.",
      ),
      koanGrid(
        round().koans.filter((koan) => koan.standing),
        ({ number }) => (flip(chosen, number), render()),
        chosen,
      ),
    ],
  });
}
