// What the kiosk and the phone have in common round the game: the top bar and its menu.

import { h } from "./dom.js";
import { act, can, game, link, round } from "./game.js";
import { openHowToPlay, openWhatCounts } from "./how-to.js";
import { invite } from "./invitation.js";
import { openPeek } from "./master.js";
import { closeSheet, closeSheets, openQuestion, openSheet, render } from "./page.js";
import { colourLetters } from "./pictures.js";
import { openAddPlayer, players } from "./players.js";
import { downloads } from "./recap.js";
import { openAskPieces, openTakeApart } from "./shortage.js";
import { openSamples } from "./sources.js";
import { button, iconButton, toggle } from "./widgets.js";

export const brand = () => h(".brand", h("img", { src: "/static/icon.svg", alt: "" }), h("span", "Koan Referee"));

export const offline = () =>
  !link.online && h(".offline", { role: "status" }, "The referee is out of reach. Trying again…");

export function topBar(moreMenu = () => []) {
  return h(
    "header.bar",
    { "data-key": "bar" },
    brand(),
    players(),
    game.kiosk &&
      game.you.master &&
      game.table.phase !== "rule" &&
      iconButton("eye", "Peek, for the Master only", openPeek),
    can("undo") && iconButton("undo", `Undo ${game.table.undo}`, () => act("undo")),
    iconButton("menu", "Menu", () => openMenu(moreMenu)),
  );
}

/** The question is withdrawn if the game moves on. */
export function confirm(title, detail, label, onyes) {
  const { code, moment } = game.table;
  openQuestion({
    title,
    detail,
    label,
    onyes: async () => (await onyes()) && closeSheets(),
    while: () => game.table?.code === code && game.table.moment === moment,
  });
}

function openMenu(moreMenu) {
  const instead = (open) => () => (closeSheet(), open());
  const entry = (label, open) => button(label, instead(open));
  const reveal = () => confirm("Reveal the rule?", "The round ends with no winner.", "Reveal it", () => act("reveal"));
  openSheet({
    title: `Table ${game.table.number}`,
    kind: "wide",
    while: () => Boolean(game.table),
    body: () => [
      h(
        ".menu",
        entry("How to play", openHowToPlay),
        entry("What counts", openWhatCounts),
        entry("Invite a phone", invite),
        can("add_player") && entry("Add a player", openAddPlayer),
        can("ask_pieces") && entry("Short of pieces", openAskPieces),
        can("take_apart") && entry("Take koans apart", openTakeApart),
        can("end_turn") && entry("Skip this turn", () => act("end_turn")),
        can("show") && entry("Sample pictures", openSamples),
        can("reveal") && entry("Reveal the rule", reveal),
        moreMenu(entry),
      ),
      h(
        ".row",
        toggle("Letters on colours", colourLetters.on, () => ((colourLetters.on = !colourLetters.on), render())),
        can("set_house_rule") &&
          toggle("Only standing koans refute", game.table.standing_only, () =>
            act("set_house_rule", { standing_only: !game.table.standing_only }),
          ),
        round() && downloads(),
      ),
    ],
  });
}
