// Chips for colours and shapes. A colour always carries its name.

import { h } from "./dom.js";
import { game } from "./game.js";
import { button, toggle } from "./widgets.js";

const BRICK = 3;

export const sameShape = (a, b) => String(a) === String(b);
export const shapeName = ([width, length, height]) => `${width}x${length} ${height === BRICK ? "brick" : "plate"}`;
export const allColours = () => game.about.colours.map((colour) => colour.name);

export function swatch(colour) {
  const { fill } = game.about.colours.find((known) => known.name === colour);
  return h(
    "svg.swatch",
    { viewBox: "0 0 10 10", preserveAspectRatio: "none", "aria-hidden": true },
    h("path", { d: "M0 0h10v10H0z", fill }),
  );
}

export const colourChips = (colours, isChosen, onpick) =>
  colours.map((colour) => toggle([swatch(colour), colour], isChosen(colour), () => onpick(colour), "colour"));

/** Bricks and plates apart, as [label, chips] for each that there are any of. */
export function shapeGroups(unsorted, isChosen, onpick) {
  const shapes = [...unsorted].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const chip = (shape) =>
    button(`${shape[0]}x${shape[1]}`, () => onpick(shape), "chip size", {
      "aria-pressed": isChosen(shape),
      "aria-label": shapeName(shape),
    });
  return [
    ["Brick", shapes.filter((shape) => shape[2] === BRICK).map(chip)],
    ["Plate", shapes.filter((shape) => shape[2] !== BRICK).map(chip)],
  ].filter(([, chips]) => chips.length);
}
