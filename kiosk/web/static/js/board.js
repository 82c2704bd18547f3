// The koans under their stones, the past guesses, and a closer look at one koan.

import { getJson } from "./api.js";
import { h } from "./dom.js";
import { correct } from "./editor.js";
import { can, game, nameOf, round } from "./game.js";
import { attempt, openSheet } from "./page.js";
import { photoUrl, picture, turnable } from "./pictures.js";
import { button, capital, note, row, stone } from "./widgets.js";

/** A shelf shows this many. Redrawing hundreds at every update would slow a phone down. */
const LATEST = 24;

function tile(koan, onpick, { pressed, withStone } = {}) {
  const { number, standing, summary } = koan;
  return h(
    "button.tile",
    {
      type: "button",
      "data-key": number,
      class: [!standing && "gone", round().news?.koan === number && pressed === undefined && "latest"],
      "aria-label": `Koan ${number}, ${koan.stone}${standing ? "" : ", taken apart"}. ${summary}`,
      "aria-pressed": pressed,
      onclick: () => onpick(koan),
    },
    picture(koan),
    h("span.number", String(number)),
    withStone && stone(koan.stone),
    !standing && h("span.tag", "apart"),
  );
}

export const koanGrid = (koans, onpick, chosen) =>
  h(
    ".tiles.loose",
    koans.map((koan) => tile(koan, onpick, { pressed: chosen?.has(koan.number), withStone: true })),
  );

const latestFirst = (colour) =>
  round()
    .koans.filter((koan) => koan.stone === colour)
    .reverse();

function openShelf(colour) {
  const { number } = round();
  openSheet({
    title: `Every ${colour} koan`,
    kind: "full",
    while: () => game.table?.round?.number === number,
    body: () => koanGrid(latestFirst(colour), openKoan),
  });
}

export function board() {
  const shelves = ["white", "black"].map((colour) => [colour, latestFirst(colour)]);
  const most = Math.max(...shelves.map(([, koans]) => koans.length));
  return h(
    ".board",
    { class: most > 12 ? "packed" : most > 6 ? "busy" : most <= 2 && "sparse" },
    shelves.map(([colour, koans]) =>
      h(
        "section.shelf",
        { class: colour, "aria-label": `${capital(colour)} koans` },
        h("h2", stone(colour), colour === "white" ? "Follows the rule" : "Does not"),
        h(
          ".tiles",
          koans.slice(0, LATEST).map((koan) => tile(koan, openKoan)),
          koans.length > LATEST && button(`All ${koans.length}`, () => openShelf(colour), "small all"),
        ),
      ),
    ),
  );
}

export const guessLine = (guess) =>
  h(
    "li.guess",
    { class: guess.outcome, title: guess.reading },
    // The agreed meaning, less the conventions that a read-back spells out in brackets.
    h("q", guess.reading?.replace(/ \([^()]*\)$/, "") ?? guess.text),
    h("small", `${nameOf(guess.seat)} · ${guess.result}`),
  );

export function guesses() {
  const all = [...round().guesses].reverse();
  const hints = round().hints.map((hint, index) => h("li.guess", hint, h("small", `Hint ${index + 1}`)));
  return h(
    "section.guesses",
    { "aria-label": "Past guesses", tabindex: 0 },
    all.length + hints.length ? h("ul", all.map(guessLine), hints) : note("Guesses at the rule will be listed here."),
  );
}

export function origin({ role, seat, picks, corrected }) {
  const votes = Object.entries(picks).map(([voter, pick]) => `${nameOf(Number(voter))} ${pick}`);
  const how = {
    opening: "An opening koan.",
    "counter-example": "A counter-example.",
    master: seat ? `${nameOf(seat)} called Master.` : "",
    mondo: `${nameOf(seat)} called Mondo${votes.length ? `: ${votes.join(", ")}` : ""}.`,
  }[role];
  return corrected ? `${how} Corrected since.` : how;
}

function openKoan({ number }) {
  const view = { turns: 0 };
  let lines = [];
  const roundNumber = round().number;
  const koan = () => round().koans[number - 1];

  function body() {
    const reason = koan().reason ?? game.secrets?.reasons[number - 1]?.reason;
    return h(
      ".closer",
      turnable(koan(), view, { labels: "numbers" }),
      h(
        ".scroll",
        h(
          "ul.plain",
          lines.map((line) => h("li", line)),
        ),
        note(origin(koan()), !koan().standing && " Taken apart."),
        reason && h("p", h("b", "Why: "), reason),
        row(koan().photos.map((name) => h("img.thumbnail", { src: photoUrl(name), alt: "" }))),
        can("reopen") && row(button("Wrong? Correct it", () => correct(number), "small")),
      ),
    );
  }

  openSheet({
    title: () => [stone(koan().stone), `Koan ${number} is ${koan().stone}`],
    kind: "wide",
    while: () => game.table?.round?.number === roundNumber && Boolean(koan()),
    body,
  });
  attempt(async () => (lines = (await getJson(`${game.base}/koans/${number}`)).pieces));
}
