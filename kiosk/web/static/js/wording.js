// Wording a rule or a guess. Nothing counts until one of the referee's read-backs is tapped.

import { SLOW, getJson, postJson } from "./api.js";
import { h } from "./dom.js";
import { act, can, game, nameOf, round } from "./game.js";
import { attempt, closeSheet, openSheet, render } from "./page.js";
import { TextLine } from "./typing.js";
import { button, capital, field, note, row, toggle, waiting } from "./widgets.js";

const TYPING_PAUSE_MS = 250;

const choice = (title, text, onclick, kind = "") =>
  button([title && h("span.label", title), h("span", text)], onclick, `choice ${kind}`);

/** `onagree(text, reading)` is called with a null reading for "by hand". */
function composer({ label, text = "", verb, byHand, onagree }) {
  let [heard, timer] = [null, null];
  const line = new TextLine({
    label,
    kind: "sentence",
    longest: game.about.longest_rule,
    onscreen: game.kiosk,
    onchange() {
      clearTimeout(timer);
      timer = setTimeout(listen, TYPING_PAUSE_MS);
    },
    onenter: () => document.querySelector(".choice")?.focus(),
  });

  function listen() {
    const { text } = line;
    return attempt(async () => {
      const answer = await postJson(`${game.base}/understand`, { text });
      if (text === line.text) heard = { ...answer, text };
    });
  }

  function underlined({ text, marked }) {
    const letters = [...text];
    const cuts = [0, ...marked.flat(), letters.length];
    return cuts.slice(1).map((cut, index) => h(index % 2 ? "mark" : "span", letters.slice(cuts[index], cut).join("")));
  }

  function answers() {
    if (!heard) return null;
    const { text, readings, suggestions, completions, message, marked } = heard;
    const agree = (reading) => () => onagree(text, reading);
    const typed = text.trim() !== "";
    const finished = readings.length > 0 && !text.endsWith(" ");
    const offered = finished ? [] : [...new Set([...completions, ...suggestions])];
    // What was heard of older text stays in view, so that nothing jumps about, but it cannot be tapped.
    return h(
      ".answers",
      { inert: text !== line.text, "aria-live": "polite" },
      typed &&
        message &&
        (readings.length > 0 || !completions.length) &&
        note(message, marked.length > 0 && h("span.quoted", underlined(heard))),
      readings.map((reading) => choice(verb(), reading, agree(reading), "primary")),
      offered.length > 0 &&
        row(offered.map((sentence) => button(sentence, () => line.set(sentence), "small completion"))),
      typed && byHand && row(button(byHand, agree(null), "small quiet")),
    );
  }

  line.text = text;
  listen();
  return { line, answers };
}

/** People close the sheet to look at the koans again, so its words are kept until a guess is made or the turn ends. */
let unsent = {};

export function openGuess() {
  const { mode, free, number, turn, guesses } = round();
  const moment = [game.table.code, number, turn, guesses.length].join();
  const candidates = game.table.phase === "guess" ? [] : game.you.acts_for;
  const asks = candidates.length > (mode === "judge" && !candidates.includes(game.you.seat) ? 0 : 1);
  let seat = null;
  const { line, answers } = composer({
    label: "Your guess",
    text: unsent.moment === moment ? unsent.text : "",
    verb: () => (free || mode === "judge" ? "Guess" : "Guess, for a green stone"),
    byHand: mode !== "house" && "Skip the referee: let the Master answer it",
    onagree: async (text, reading) => (await act("guess", { text, reading, seat })) && can("guess") && closeSheet(),
  });
  const pick = (someone) =>
    toggle(nameOf(someone), seat === someone, () => ((seat = seat === someone ? null : someone), render()));
  openSheet({
    title: "A koan is white when…",
    kind: "full typing",
    while: () => Boolean(game.you) && can("guess"),
    onclose: () => (unsent = { moment, text: line.text }),
    body: () => [line.input(), h(".scroll", answers(), asks && field("Whose?", candidates.map(pick))), line.keyboard()],
  });
}

export function openRule() {
  let [deck, complaint, wasChecking, typedThen] = [null, null, false, ""];
  const setRule = (text, reading) => ((typedThen = line.text), act("set_rule", { text, reading }));
  const { line, answers } = composer({
    label: "A koan is white when…",
    verb: () => "Use this rule",
    byHand: "Skip the referee: I will judge it by hand",
    onagree: setRule,
  });

  async function deal(difficulty) {
    const dealt = (deck = { difficulty, cards: null });
    render();
    const done = await attempt(async () =>
      Object.assign(dealt, await getJson(`${game.base}/deck?difficulty=${difficulty}`, SLOW)),
    );
    if (!done) dealt.cards = [];
    render();
  }

  function cards() {
    const level = (difficulty) => toggle(capital(difficulty), deck.difficulty === difficulty, () => deal(difficulty));
    return [
      row(
        ["easy", "medium", "hard"].map(level),
        button("Deal again", () => deal(deck.difficulty), "small quiet"),
      ),
      deck.cards?.map(({ text, reading }) =>
        choice(null, [h("b", capital(text)), reading !== text && h("small", reading)], () => setRule(text, reading)),
      ) ?? waiting("Dealing"),
    ];
  }

  function body() {
    const { checking } = round();
    if (wasChecking && !checking) attempt(async () => ({ complaint } = await getJson(`${game.base}/secrets`)));
    wasChecking = checking;
    if (checking) return waiting("Checking that the rule can be played");
    const fault = complaint && line.text === typedThen && h("p.doubt", { role: "alert" }, capital(complaint));
    return deck ? h(".scroll", fault, cards()) : [line.input(), h(".scroll", fault, answers()), line.keyboard()];
  }

  openSheet({
    title: game.kiosk ? `Everyone but ${nameOf(round().master)}, look away` : "Your secret rule",
    kind: "full typing secret",
    while: () => Boolean(game.you) && can("set_rule"),
    tools: () =>
      deck ? button("Type it", () => ((deck = null), render()), "small") : button("Deck", () => deal("easy"), "small"),
    body,
  });
}
