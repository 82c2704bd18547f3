// What only the Master sees: on their phone, or on the kiosk for as long as a finger holds it open.

import { getJson, pause } from "./api.js";
import { h } from "./dom.js";
import { act, can, game, nameOf, round } from "./game.js";
import { closeSheet, openSheet, render } from "./page.js";
import { picture } from "./pictures.js";
import { openLack } from "./shortage.js";
import { button, field, icon, note, row, stone, stoneButtons, waiting } from "./widgets.js";

const OFFER_NAMES = ["A", "B"];

/** The reason speaks of pieces by number, so the koan goes with it. */
function verdictLine(koan, { stone: colour, reason }, name) {
  return h(
    ".verdict",
    picture(koan, { labels: "large" }),
    h("p", h("b", stone(colour), ` ${name} is ${colour}. `), reason),
  );
}

function onTheBench({ draft, chosen_stone: chosen }) {
  if (!draft || !round().draft?.code) return null;
  const doubts = draft.doubts_matter;
  return [
    verdictLine(round().draft, draft.verdict, "This koan"),
    chosen && chosen !== draft.verdict.stone && note(`You have overridden that: it will get a ${chosen} stone.`),
    draft.counters_guess !== null &&
      note(draft.counters_guess ? "It disproves the guess." : "The guess agrees, so it disproves nothing."),
    doubts.length > 0 &&
      note(doubts.includes(true) ? "A doubt could change this stone." : "No doubt changes this stone."),
  ];
}

function offered({ offers, thinking, rule }, tappable) {
  if (!can("accept") || round().bound !== null) return null;
  if (!offers.length) {
    return thinking
      ? waiting("Looking for a koan")
      : rule.reading && note("The referee cannot tell. This one is yours to judge.");
  }
  const card = (offer, index) =>
    h(
      ".offer",
      picture(offer),
      tappable
        ? button([stone(offer.stone), "Use it"], () => act("accept", { offer: index }), "small", {
            "aria-label": `Use ${offer.stone} koan: ${offer.summary}`,
          })
        : h("b", stone(offer.stone), OFFER_NAMES[index]),
    );
  return [
    h(".offers", offers.map(card)),
    tappable && row(button("We lack a piece", () => openLack(offers), "small quiet")),
  ];
}

function secretContent(secrets, tappable) {
  const { rule, rating, advice, reasons } = secrets;
  const latest = round().news?.stone && !secrets.draft && !can("accept") && reasons[round().news.koan - 1];
  return [
    h("p.rule", rule.reading ?? rule.text, " ", h("span.tag", rule.reading ? rating : "judged by hand")),
    onTheBench(secrets),
    latest && verdictLine(round().koans[round().news.koan - 1], latest, `Koan ${round().news.koan}`),
    offered(secrets, tappable),
    advice?.length > 0 && note(`Best to take apart: koan ${advice.join(", ")}.`),
  ];
}

/** A secret verdict of the Master's own, given before the call so that nobody can tell. */
function override(chosen) {
  if (!can("choose_stone") || !round().draft || game.table.phase === "verdict") return null;
  const choose = (colour) => act("choose_stone", { stone: colour === chosen ? null : colour });
  return field("Override", stoneButtons(choose, chosen));
}

let folded = false;

export function secretCard() {
  if (!game.secrets?.rule) return null;
  return h(
    "section.secret.card",
    { "aria-label": "For the Master only" },
    button(
      [icon("eye"), "Only you see this", h("span", folded ? "Show" : "Hide")],
      () => ((folded = !folded), render()),
      "fold",
      { "aria-expanded": !folded },
    ),
    !folded && [secretContent(game.secrets, true), override(game.secrets.chosen_stone)],
  );
}

export function openPeek() {
  let [held, secrets] = [null, null];

  async function hold() {
    if (held) return;
    const press = (held = {});
    while (held === press) {
      const fresh = await getJson(`${game.base}/secrets`).catch(() => null);
      if (held === press) secrets = fresh;
      render();
      await pause(600);
    }
  }

  function release() {
    held = secrets = null;
    render();
  }

  const holdButton = () =>
    h(
      "button.primary.hold",
      {
        type: "button",
        "data-key": "hold",
        autofocus: true,
        onpointerdown: hold,
        onpointerup: release,
        onpointerleave: release,
        onpointercancel: release,
        onkeydown: (event) => [" ", "Enter"].includes(event.key) && hold(),
        onkeyup: release,
        onblur: () => queueMicrotask(release),
        oncontextmenu: (event) => event.preventDefault(),
      },
      icon("eye"),
      "Hold to peek",
    );
  const use = (name, offer) =>
    button(`Use ${name}`, async () => (await act("accept", { offer })) && !can("accept") && closeSheet());

  openSheet({
    title: `Everyone but ${nameOf(round().master)}, look away`,
    kind: "full secret",
    while: () => Boolean(game.you?.master),
    onclose: () => (held = secrets = null),
    body: () =>
      h(
        ".peek",
        h(
          ".peek-window",
          { "aria-live": "polite" },
          secrets?.rule ? secretContent(secrets, false) : h(".waiting", icon("eye")),
        ),
        h(
          ".peek-tools",
          can("accept") &&
            round().bound === null && [row(OFFER_NAMES.map(use)), button("We lack a piece", openLack, "small")],
          override(undefined),
          holdButton(),
        ),
      ),
  });
}

/** For a koan that the referee cannot judge, or judges wrongly. */
export function openByHand(action) {
  openSheet({
    title: "Which stone do you give it?",
    while: () => Boolean(game.you) && can(action),
    body: () =>
      h(
        ".row.actions",
        stoneButtons(async (colour) => (await act(action, { stone: colour })) && can(action) && closeSheet()),
      ),
  });
}
