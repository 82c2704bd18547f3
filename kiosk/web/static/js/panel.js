// The one thing to do next: the prompt, the stage, and the buttons for this phase.

import { benchTools, markedPane, photoPane, readingPane, remarks, secondLook } from "./bench.js";
import { koanGrid } from "./board.js";
import { calls, hasKoan, offer } from "./calls.js";
import { hasCamera } from "./camera.js";
import { h } from "./dom.js";
import { act, can, game, nameOf, player, round } from "./game.js";
import { whatCounts } from "./how-to.js";
import { nextRoundButtons } from "./lobby.js";
import { openPeek } from "./master.js";
import { openSheet, render } from "./page.js";
import { turnable } from "./pictures.js";
import { shapeName } from "./pieces.js";
import { openRecap } from "./recap.js";
import { openLack, openTakeApart } from "./shortage.js";
import { mainSource, upload } from "./sources.js";
import { button, flip, icon, note, row, stone, stoneButtons, toggle, waiting } from "./widgets.js";
import { openGuess, openRule } from "./wording.js";

/** What this screen has picked and the server does not say. It is forgotten when the game moves on. */
let picked = {};

function mine() {
  const moment = `${game.table.code} ${round().number} ${round().koans.length} ${game.table.phase}`;
  if (picked.moment !== moment) picked = { moment, turns: 0, vote: null, right: new Set() };
  return picked;
}

const guess = (kind) => can("guess") && button("Guess the rule", openGuess, kind);

function stage() {
  if (upload.busy || game.table.reading) return h(".stage", waiting("Reading the koan"));
  const { plan, news, koans } = round();
  const panes = [
    plan && turnable(plan, mine(), {}, stone(plan.stone, "large")),
    plan ? (readingPane() ?? photoPane()) : [photoPane(), readingPane()],
  ]
    .flat()
    .filter(Boolean);
  const latest = news?.koan && koans[news.koan - 1];
  if (latest && !round().draft && !plan) panes.push(markedPane(latest, mine()));
  return h(".stage", { class: !panes.length && "empty" }, panes);
}

function building() {
  const { holding } = round();
  const hold = can("hold") && toggle("Hold for Mondo", holding, () => act("hold", { holding: !holding }));
  if (hasKoan()) {
    const phones = game.table.players.some((someone) => someone.phone && someone.seat !== round().master);
    return {
      tools: benchTools(phones && offer("call_mondo", "Use fists", "small", { fists: true })),
      actions: calls(),
    };
  }
  return {
    tools: benchTools(hold, offer("hint", "Hint", "small")),
    remark: secondLook(),
    actions: [can("show") && mainSource(), guess(can("show") ? "" : "primary")],
  };
}

function copying() {
  const { plan } = round();
  if (!plan) return { stage: h(".stage", waiting()) };
  return {
    tools: benchTools(can("lack") && button("We lack a piece", () => openLack([plan]), "small")),
    remark:
      !hasKoan() &&
      note(
        plan.needs
          .map(({ count, colour, shape }) => `${count} ${colour} ${shapeName(shape)}${count > 1 ? "s" : ""}`)
          .join(" · "),
      ),
    actions: [can("show") && (!game.kiosk || hasCamera()) && mainSource(""), offer("accept", "It is built", "primary")],
  };
}

function presenting(...others) {
  if (round().mode === "house") return copying();
  if (!game.you.master && !can("show")) return {};
  if (hasKoan()) return { tools: benchTools(), actions: calls() };
  const suggestion =
    game.kiosk && game.you.master && round().bound === null && button([icon("eye"), "Suggest one"], openPeek);
  return { tools: benchTools(...others), actions: [round().bound === null && mainSource(), suggestion] };
}

function openOtherAnswers() {
  openSheet({
    title: "No counter-example?",
    kind: "wide",
    while: () => Boolean(game.you) && can("return_guess"),
    body: () => [
      h(
        ".row.actions",
        offer("concede", "The guess is right: I concede", "primary"),
        offer("return_guess", "Ask for other words, for free"),
      ),
      note("Or tap a koan that already refutes it. The green stone goes back."),
      koanGrid(round().koans, ({ number }) => act("return_guess", { koan: number })),
    ],
  });
}

function answering() {
  const { bound, guesses } = round();
  const open = guesses.at(-1);
  const parts = presenting(can("return_guess") && button("Other answers", openOtherAnswers, "small"));
  if (bound !== null && !hasKoan() && can("concede")) {
    parts.actions = [offer("concede", `${nameOf(open.seat)} wins`, "primary"), mainSource("")];
  }
  return { ...parts, lead: h("p.open-guess", h("q", open.reading ?? open.text)) };
}

function voting() {
  const { awaited } = round();
  const vote = async (colour) => {
    const ballot = mine();
    if (await act("vote", { stone: colour })) ballot.vote = colour;
    render();
  };
  const skip = (seat) => seat !== game.you.seat && offer("skip_voter", `Skip ${nameOf(seat)}`, "small", { seat });
  const counted = can("vote") && player(game.you.seat).has_voted;
  return {
    remark: counted && note("Your vote is in. You can change it until the last one comes."),
    tools: h(".row.strip", awaited.map(skip)),
    actions: can("vote") && stoneButtons(vote, mine().vote),
  };
}

function tallying() {
  if (!can("tally")) return {};
  const { right } = mine();
  const tick = (seat) => toggle(nameOf(seat), right.has(seat), () => (flip(right, seat), render()));
  return {
    tools: row(round().uncounted.map(tick)),
    actions: offer("tally", right.size ? "Give the green stones" : "None of these was right", "primary", {
      right: [...right],
    }),
  };
}

function over() {
  const { rule, koans } = round();
  return {
    stage: h(
      ".stage.revealed",
      rule && [
        h("span.label", "The rule was"),
        h("p.rule", rule.text),
        rule.reading && rule.reading !== rule.text && note(rule.reading),
      ],
    ),
    tools: row(koans.length > 0 && button("Recap", openRecap, "small"), nextRoundButtons.other()),
    actions: nextRoundButtons.again(),
  };
}

const PHASES = {
  rule: () => ({
    stage: h(".stage", whatCounts()),
    actions: can("set_rule") && button("Choose the rule", openRule, "primary"),
  }),
  opening: presenting,
  build: building,
  vote: voting,
  fists: () => ({ actions: offer("open_fists", "Fists are open: show the stone", "primary") }),
  verdict: () => ({ actions: can("choose_stone") && stoneButtons((colour) => act("choose_stone", { stone: colour })) }),
  tally: tallying,
  guess: () => ({
    tools: row(offer("hint", "Hint", "small")),
    actions: can("guess") && [guess("primary"), offer("end_turn", "End turn")],
  }),
  answer: answering,
  correct: () => ({ tools: benchTools(), actions: calls() }),
  apply: () => ({
    stage: h(
      ".stage.listed",
      h(
        "ul",
        round().correction.consequences.map((line) => h("li", line)),
      ),
    ),
    actions: [offer("apply_correction", "Apply", "primary"), calls()],
  }),
  over,
};

function news() {
  const { news, shortage } = round();
  return [
    news &&
      h(".news", news.stone && stone(news.stone), h("p", h("b", news.title), news.detail && h("small", news.detail))),
    shortage &&
      h(".news", h("p", `Wanted: ${shortage}`), can("take_apart") && button("Take apart", openTakeApart, "small")),
  ];
}

export function panel() {
  const parts = PHASES[game.table.phase]();
  const { title, detail } = game.you.prompt;
  return h(
    "section.panel",
    { "aria-label": "What to do next" },
    h(
      ".told",
      { "aria-live": "polite", "data-key": "told" },
      news(),
      h(".prompt", h("h1", { tabindex: -1 }, title), detail && h("p", detail)),
      parts.lead,
    ),
    parts.stage ?? stage(),
    h(".remarks", { "aria-live": "polite", "data-key": "remarks" }, parts.remark || remarks()),
    // New buttons for each phase, so that the keyboard's focus cannot end up on one that nobody chose.
    h(".tools", { "data-key": `tools-${game.table.phase}` }, parts.tools),
    h(".row.actions", { "data-key": `actions-${game.table.phase}` }, parts.actions),
  );
}
