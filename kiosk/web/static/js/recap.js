// The round once it is over: the rule, then each koan with its reason, and the guesses where they fell.

import { guessLine, origin } from "./board.js";
import { h } from "./dom.js";
import { game, round } from "./game.js";
import { openSheet } from "./page.js";
import { picture } from "./pictures.js";
import { note, row, stone } from "./widgets.js";

export const downloads = () => [
  h("a.button.small", { href: `${game.base}/rounds/${round().number}.json`, download: true }, "Export the round"),
  h("a.button.small", { href: `${game.base}/cases.zip`, download: true }, "Export mended readings"),
];

function body() {
  const { rule, koans, guesses, hints } = round();
  const guessesAfter = (count) => guesses.filter((guess) => guess.koans_before === count).map(guessLine);
  const entry = (koan) => [
    h(
      "li.recapped",
      picture(koan, { labels: "large" }),
      h(
        "div",
        h("b", stone(koan.stone), `Koan ${koan.number} is ${koan.stone}`),
        koan.reason && h("p", koan.reason),
        note(origin(koan)),
      ),
    ),
    guessesAfter(koan.number),
  ];
  return [
    rule && h("p.rule", rule.reading ?? rule.text),
    h("ol.recap", guessesAfter(0), koans.map(entry)),
    hints.map((hint) => note(`Hint: ${hint}`)),
    row(downloads()),
  ];
}

export const openRecap = () =>
  openSheet({ title: "The round, koan by koan", kind: "full", while: () => game.table?.phase === "over", body });
