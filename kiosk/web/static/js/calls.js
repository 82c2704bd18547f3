// The buttons that send the koan on the bench to be judged. The panel and the editor both have them.

import { h } from "./dom.js";
import { act, can, game, round } from "./game.js";
import { button, stoneButtons } from "./widgets.js";

const MARKINGS = {
  opening: ["present", "Mark it"],
  answer: ["present", "Offer it"],
  correct: ["rejudge", "Judge it again"],
};

export const hasKoan = () => Boolean(round().draft?.code || round().draft?.photo_only);

/** A button for an action, if it is open to this screen. */
export const offer = (action, label, kind = "", fields = {}) =>
  can(action) && button(label, () => act(action, fields), kind);

/** The action by which this screen can give the koan a stone outside a turn, if it can. */
export const marking = () => {
  const [action] = MARKINGS[game.table.phase] ?? [];
  return hasKoan() && can(action) && action;
};

export const needsEye = () => round().draft.photo_only || Boolean(game.secrets && !game.secrets.rule.reading);

function judging() {
  if (hasKoan() && game.table.phase === "build") {
    const call = (type, name, gloss) => offer(type, [name, h("small", gloss)], "primary call");
    return [call("call_master", "Master", "tell me"), call("call_mondo", "Mondo", "we all vote")];
  }
  if (!marking()) return null;
  const [action, label] = MARKINGS[game.table.phase];
  return needsEye() ? stoneButtons((stone) => act(action, { stone })) : offer(action, label, "primary");
}

export const calls = () => [judging(), round().correction && offer("discard", "Cancel", "narrow")];
