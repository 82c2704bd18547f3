// Who is at the table, with their green stones, and what can be done for one of them.

import { postJson } from "./api.js";
import { h } from "./dom.js";
import { act, can, game, player, present, round } from "./game.js";
import { openInvitation } from "./invitation.js";
import { attempt, closeSheet, closeSheets, openSheet } from "./page.js";
import { TextLine } from "./typing.js";
import { button, note, stone } from "./widgets.js";

const playing = () => round() && !round().ending;

function chip({ seat, name, stones, has_voted: voted }) {
  const master = playing() && round().master === seat;
  const onTurn = playing() && round().turn === seat && !round().free;
  const counts = playing() && !master && (stones > 0 || (!round().free && round().mode !== "judge"));
  const facts = [master && "Master", counts && `${stones} green`, onTurn && "on turn", voted && "has voted"];
  return h(
    "li",
    { "data-key": seat },
    button(
      [
        h("bdi", name),
        " ",
        h("small", master && "Master", counts && [stone("green", !stones && "none"), String(stones)], voted && " ✓"),
      ],
      () => openPlayer(seat),
      ["player", master && "master", onTurn && "turn", seat === game.you.seat && "me"],
      { "aria-label": [name, ...facts].filter(Boolean).join(", ") },
    ),
  );
}

export const players = () => h("ul.players", { "aria-label": "Players" }, present().map(chip));

function openPlayer(seat) {
  const option = (label, type, fields, kind) =>
    button(label, async () => (await act(type, fields)) && closeSheets(), kind);
  const move = () =>
    attempt(async () => {
      const ticket = await postJson(`${game.base}/tickets`, { seat });
      openInvitation(
        `For ${player(seat).name} only`,
        ticket,
        "The first phone to use this code takes the seat. It lasts five minutes.",
      );
    });

  function body() {
    const { phone, stones, has_voted: voted } = player(seat);
    const [own, movable] = [seat === game.you.seat, game.you.moves.includes(seat)];
    const student = playing() && round().master !== seat;
    const leaving = `${own ? "Leave the game" : "Mark as gone"}${playing() && !student ? " (ends the round)" : ""}`;
    return h(
      ".menu",
      note(phone ? "Plays on a phone." : "Plays with no phone.", student && ` Green stones: ${stones}.`),
      student &&
        can("move_stone") && [
          button([stone("green"), "Give a stone"], () => act("move_stone", { seat, stones: 1 })),
          button("Take a stone", () => act("move_stone", { seat, stones: -1 }), "", { disabled: !stones }),
        ],
      student && round().turn === seat && can("end_turn") && option("Skip this turn", "end_turn"),
      voted === false && can("skip_voter") && option("Skip this vote", "skip_voter", { seat }),
      movable && button("Move to a phone", move),
      movable && phone && option("Play on with no phone", "drop_phone", { seat }),
      (own || game.you.host) && option(leaving, "set_presence", { seat, present: false }, "danger"),
    );
  }

  openSheet({
    title: () => h("bdi", player(seat).name),
    while: () => Boolean(game.table && player(seat)?.present),
    body,
  });
}

export function openAddPlayer() {
  const add = async () => (await act("add_player", { name: line.text })) && closeSheet();
  const line = new TextLine({
    label: "Name",
    kind: "name",
    longest: game.about.longest_name,
    onscreen: game.kiosk,
    onenter: add,
  });
  const bringBack = ({ seat, name }) =>
    button(
      `${name} is back`,
      async () => (await act("set_presence", { seat, present: true })) && closeSheet(),
      "small",
    );
  openSheet({
    title: "Add a player with no phone",
    kind: game.kiosk ? "full typing" : "",
    while: () => Boolean(game.you) && can("add_player"),
    body: () => [
      h(".row.entry", line.input(), button("Add", add, "primary", { disabled: !line.text.trim() })),
      h(".scroll", h(".row", game.table.players.filter((someone) => !someone.present).map(bringBack))),
      line.keyboard(),
    ],
  });
}
