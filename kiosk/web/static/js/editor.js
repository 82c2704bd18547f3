// Mends a reading, or enters a whole koan by hand: tap a piece, then what is wrong with it.

import { h } from "./dom.js";
import { act, can, game, round } from "./game.js";
import { closeSheet, openSheet, render } from "./page.js";
import { tappablePicture, turnButton } from "./pictures.js";
import { allColours, colourChips, sameShape, shapeGroups, swatch } from "./pieces.js";
import { button, capital, field, iconButton, note, row, toggle } from "./widgets.js";

// Anticlockwise, as the drawing turns.
const WAYS = ["x+", "y+", "x-", "y-"];
const ARROWS = ["down-right", "up-right", "up-left", "down-left"];

export function openEditor(first) {
  let selected = first ?? round().draft?.doubts.find((doubt) => doubt.piece !== null)?.piece ?? Infinity;
  let [everything, firstColour] = [false, game.table.box.colours[0]];
  const view = { turns: 0 };
  const [phase, marked] = [game.table.phase, round().koans.length];
  const pieces = () => round().draft?.pieces ?? [];
  const select = (index) => ((selected = index), render());

  const mend = (kind, fields) =>
    act("mend", { mend: { kind, piece: selected, ...fields } }, { repeatable: kind === "move" });
  const add = async (fields) => (await mend("add", fields)) && select(pieces().length - 1);

  function appearance(piece) {
    const { colours, shapes } = everything ? { colours: allColours(), shapes: game.about.shapes } : game.table.box;
    const oncolour = (colour) => (piece ? mend("colour", { colour }) : ((firstColour = colour), render()));
    const onshape = (shape) => (piece ? mend("size", { shape }) : add({ piece: null, colour: firstColour, shape }));
    const groups = shapeGroups(shapes, (shape) => sameShape(shape, piece?.shape), onshape);
    groups
      .at(-1)[1]
      .push(button(everything ? "Fewer" : "More…", () => ((everything = !everything), render()), "small quiet"));
    return [
      field(
        "Colour",
        colourChips(colours, (colour) => colour === (piece?.colour ?? firstColour), oncolour),
      ),
      groups.map(([label, chips]) => field(label, chips)),
    ];
  }

  function placing({ colour, shape, splits, merges }) {
    const move = (name, label, way) => iconButton(name, label, () => mend("move", { way }));
    const numbers = (others) => others.map((other) => other + 1).join(" and ");
    return [
      field(
        "Move",
        ARROWS.map((arrow, seen) =>
          move(arrow, `Move ${arrow.replace("-", " and ")}`, WAYS[(seen - view.turns + 4) % 4]),
        ),
        move("up", "Raise", "up"),
        move("down", "Lower", "down"),
        move("turn", "Turn the piece", "turn"),
      ),
      splits.length > 0 &&
        field(
          "Split",
          splits.map((label, choice) => button(label, () => mend("split", { choice }), "small")),
        ),
      merges.length > 0 &&
        field(
          "Merge",
          merges.map((others, choice) => button(`with ${numbers(others)}`, () => mend("merge", { choice }), "small")),
        ),
      field(
        "Add",
        ["on", "under", "beside"].map((place) =>
          button(place === "on" ? "on top" : place, () => add({ colour, shape, place }), "small"),
        ),
        button("apart", () => add({ colour, shape, piece: null }), "small"),
        button("Remove", () => mend("remove"), "small danger"),
      ),
    ];
  }

  function body() {
    const { draft } = round();
    selected = Math.max(0, Math.min(selected, pieces().length - 1));
    const piece = pieces()[selected];
    const chip = ({ colour, name }, index) =>
      h(
        "span",
        { title: name },
        toggle([swatch(colour), String(index + 1), h("span.unseen", ` ${name}`)], index === selected, () =>
          select(index),
        ),
      );
    return h(
      ".editor",
      h(
        ".editor-koan",
        h(
          ".pane.drawn",
          piece
            ? tappablePicture(draft, { ...view, highlight: [selected], labels: "numbers" }, select)
            : note("Pick a colour, then a size."),
          piece && turnButton(view),
        ),
        piece && h(".row.strip", { role: "group", "aria-label": "Pieces" }, pieces().map(chip)),
      ),
      h(
        ".editor-tools",
        appearance(piece),
        piece && placing(piece),
        piece &&
          draft.photos.length > 0 &&
          can("keep_photo") &&
          row(
            button(
              "Not plain bricks? Keep it as a photo",
              async () => (await act("keep_photo")) && closeSheet(),
              "small quiet",
            ),
          ),
      ),
    );
  }

  openSheet({
    title: () => {
      const index = Math.max(0, Math.min(selected, pieces().length - 1));
      return pieces().length ? capital(pieces()[index].name) : "Enter a koan";
    },
    kind: "full",
    while: () => game.table?.phase === phase && round().koans.length === marked && can("mend"),
    tools: () => [
      can("undo") && round().draft && iconButton("undo", "Undo", () => act("undo")),
      button("Done", closeSheet, "primary small"),
    ],
    body,
  });
}
