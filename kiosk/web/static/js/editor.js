// Mends a reading, or enters a whole koan by hand: tap a piece, then what is wrong with it.

import { calls, marking } from "./calls.js";
import { h } from "./dom.js";
import { act, can, game, nameOf, round } from "./game.js";
import { closeSheet, closeSheets, openSheet, render } from "./page.js";
import { overlaid, photoFrame, tappablePicture, turnButton } from "./pictures.js";
import { allColours, colourChips, sameShape, shapeGroups, swatch } from "./pieces.js";
import { button, capital, field, iconButton, note, row, toggle } from "./widgets.js";

// Anticlockwise, as the drawing turns.
const WAYS = ["x+", "y+", "x-", "y-"];
const ARROWS = ["down-right", "up-right", "up-left", "down-left"];

/** Takes a koan that has its stone back to the bench, and opens it for mending. */
export async function correct(koan, piece) {
  if (!(await act("reopen", { koan }))) return;
  closeSheets();
  if (round().draft?.code) openEditor(piece);
}

/** Only the Master judges a correction. Without this, a student's one button would be Cancel. */
const handOver = () =>
  round().correction && !marking() && button(`Over to ${nameOf(round().master)}`, closeSheet, "primary");

export function openEditor(first) {
  let selected = first ?? round().draft?.doubts.find((doubt) => doubt.piece !== null)?.piece ?? Infinity;
  let [everything, firstColour] = [false, game.table.box.colours[0]];
  const view = { turns: 0 };
  const [phase, marked] = [game.table.phase, round().koans.length];
  const pieces = () => round().draft?.pieces ?? [];
  const index = () => Math.max(0, Math.min(selected, pieces().length - 1));
  const select = (other) => ((selected = other), render());

  const mend = (kind, fields) =>
    act("mend", { mend: { kind, piece: index(), ...fields } }, { repeatable: kind === "move" });
  const add = async (fields) => (await mend("add", fields)) && select(pieces().length - 1);

  async function merge(others, choice) {
    const merged = index() - others.filter((other) => other < index()).length;
    if (await mend("merge", { choice })) select(merged);
  }

  const tag = (other) => [
    swatch(pieces()[other].colour),
    String(other + 1),
    h("span.unseen", ` ${pieces()[other].name}`),
  ];

  function pictures(draft) {
    const last = draft.photos.length - 1;
    const frame = draft.outlines.length > 0 && photoFrame(draft.photos[last]);
    const onpiece = (piece, cluster) =>
      piece === null ? act("pick_cluster", { cluster, wanted: true }) : select(piece);
    return [
      frame && h(".pane", overlaid(frame, draft, last, { zoom: true, onpiece, highlight: [index()] })),
      h(
        ".pane.drawn",
        { "data-key": "drawn" },
        tappablePicture(draft, { ...view, highlight: [index()], labels: "numbers" }, select),
        turnButton(view),
      ),
    ];
  }

  const chips = () =>
    h(
      ".row.pieces",
      { role: "group", "aria-label": "Pieces" },
      pieces().map((_, other) => toggle(tag(other), other === index(), () => select(other))),
    );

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

  /** Always one line, so that the buttons below stay under the finger while a piece is moved about. */
  function seams({ splits, merges }) {
    const way = (verb, what, onclick) => button([h("small", verb), " ", h("span", what)], onclick, "small seam");
    return field(
      "Seams",
      h(
        ".row.strip",
        merges.map((others, choice) => way("join with", others.map(tag), () => merge(others, choice))),
        splits.map((label, choice) => way("split into", label, () => mend("split", { choice }))),
        !merges.length && !splits.length && note("Nothing to split or join."),
      ),
    );
  }

  function placing({ colour, shape }) {
    const move = (name, label, way) => iconButton(name, label, () => mend("move", { way }));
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
      field(
        "Add",
        ["on", "under", "beside"].map((place) =>
          button(place === "on" ? "on top" : place, () => add({ colour, shape, place }), "small"),
        ),
        button("apart", () => add({ colour, shape, piece: null }), "small"),
      ),
    ];
  }

  function body() {
    const { draft } = round();
    const piece = pieces()[index()];
    const keepPhoto = async () => (await act("keep_photo")) && closeSheet();
    return h(
      ".editor",
      h(
        ".editor-koan",
        h(".editor-pictures", piece ? pictures(draft) : h(".pane.drawn", note("Pick a colour, then a size."))),
        piece && chips(),
      ),
      h(
        ".editor-tools",
        appearance(piece),
        piece && [seams(piece), placing(piece)],
        piece &&
          draft.photos.length > 0 &&
          can("keep_photo") &&
          row(button("Not plain bricks? Keep it as a photo", keepPhoto, "small quiet")),
      ),
      h(".row.actions", piece && handOver(), calls()),
      h("p.unseen", { role: "status" }, piece && draft.summary),
    );
  }

  openSheet({
    title: () => (pieces().length ? capital(pieces()[index()].name) : "Enter a koan"),
    kind: "full",
    closer: "Done",
    while: () => game.table?.phase === phase && round().koans.length === marked && can("mend"),
    tools: () => [
      pieces().length > 0 && iconButton("bin", "Remove the piece", () => mend("remove"), { class: "round danger" }),
      can("undo") && round().draft && iconButton("undo", "Undo", () => act("undo")),
    ],
    body,
  });
}
