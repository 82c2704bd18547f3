// How to play in three pictures, and what counts as a koan in one.

import { h } from "./dom.js";
import { openSheet } from "./page.js";
import { picture } from "./pictures.js";
import { stone } from "./widgets.js";

const drawn = (code, summary, options) => picture({ code, summary }, options);
const RED_ON_BLUE = "blue.0.0.0.4.2.3_red.1.0.3.2.2.3";
const YELLOW_ON_GREEN = "green.0.0.0.2.4.3_yellow.0.1.3.3.2.3";
const TOWER = "yellow.0.0.0.4.2.3_blue.0.0.3.2.2.3_red.0.0.6.2.2.3";

export function howToPlay() {
  const step = (art, title, text) => h("li", h(".art", art), h("p", h("b", title), ` ${text}`));
  const marked = (code, summary, colour) => h(".marked", drawn(code, summary), stone(colour));
  return h(
    "ol.how-to",
    step(
      [
        marked(RED_ON_BLUE, "Red on blue has a white stone", "white"),
        marked(YELLOW_ON_GREEN, "Yellow on green has a black stone", "black"),
      ],
      "Look.",
      "White obeys a secret rule.",
    ),
    step([drawn(TOWER, "A tower of three bricks"), h("span.ask", "?")], "Build", "a koan to test your idea."),
    step([h("span.bubble", "It has a red piece!"), stone("green", "large")], "Guess", "the rule. Be right, and win."),
  );
}

export function whatCounts() {
  const part = (art, text) => h("li", h(".art", art), h("p", text));
  return h(
    "figure.what-counts",
    h("figcaption.label", "What counts as a koan"),
    h(
      "ul",
      part(
        drawn("blue.0.0.0.4.2.3_yellow.2.0.3.2.4.1", "A plate across a brick"),
        "Plain bricks and plates, joined square",
      ),
      part(
        [h(".lying", drawn(RED_ON_BLUE, "A koan on its side")), "=", drawn(RED_ON_BLUE, "The same koan upright")],
        "Judged studs up, even lying down",
      ),
      part(drawn("green.0.0.0.2.2.3_red.5.0.0.2.3.3", "Two bricks apart"), "Gaps between clusters do not matter"),
      part(
        [drawn(TOWER, "A tower from the front"), drawn(TOWER, "The tower from behind", { turns: 2 })],
        "Every piece shows from one side or the other",
      ),
    ),
  );
}

export function openHowToPlay() {
  const term = (name, text) => [h("dt", name), h("dd", text)];
  openSheet({
    title: "How to play",
    kind: "wide",
    body: () => [
      howToPlay(),
      h(
        "dl.terms",
        term("Master", "Call it, and your koan simply gets its stone."),
        term(
          "Mondo",
          "Call it, and every student first picks white or black in secret. Each who is right wins a green stone.",
        ),
        term(
          "Guess",
          "It costs a green stone, unless a koan on the table already refutes it. The Master must then build a counter-example. If there is none, you win. One or two players guess for free.",
        ),
      ),
      h("p.note", "After Zendo, designed by Kory Heath and published by Looney Labs."),
    ],
  });
}

export const openWhatCounts = () => openSheet({ title: "Before you build", kind: "wide", body: whatCounts });
