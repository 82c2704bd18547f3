// The koan that is being shown: its photo, the reading, the doubts, and the tools to put it right.

import { hasKoan, marking, needsEye } from "./calls.js";
import { camera, hasCamera } from "./camera.js";
import { h } from "./dom.js";
import { correct, openEditor } from "./editor.js";
import { act, can, game, round } from "./game.js";
import { openByHand } from "./master.js";
import { overlaid, photoFrame, picture, tappablePicture, turnButton } from "./pictures.js";
import { fileSource, mainSource, photograph } from "./sources.js";
import { button, capital, iconButton, note, row, waiting } from "./widgets.js";

const retakable = (draft) => draft?.photos.length > 0 && draft.source !== "sample";
const doubted = (draft) => draft?.doubts.map((doubt) => doubt.piece).filter((piece) => piece !== null);

export function photoPane() {
  const { draft, correction } = round();
  const view = (draft?.photos.length ?? 0) - 1;
  const choosing = can("pick_cluster") && draft?.clusters.length > (draft?.photo_only ? 0 : 1);
  const options = {
    highlight: doubted(draft),
    oncluster: choosing && ((cluster, wanted) => act("pick_cluster", { cluster, wanted })),
    onpiece: !choosing && can("mend") ? openEditor : null,
  };
  const again = retakable(draft) && can("show") && iconButton("camera", "Take it again", photograph);
  // Outlines from a phone's photo would lie wrongly on the live picture.
  if (hasCamera() && (view < 0 || (draft.source === "camera" && !correction))) {
    return h(
      ".pane.live",
      camera.frame ? overlaid(camera.frame, draft, view, options) : waiting(camera.trouble),
      again,
      camera.frame && !draft && game.you.notice && h("p.notice", { role: "status" }, game.you.notice),
    );
  }
  if (view < 0) return null;
  const frame = photoFrame(draft.photos[view]);
  return h(
    ".pane",
    { class: choosing && "choosing" },
    frame && overlaid(frame, draft, view, { ...options, zoom: true }),
    again,
  );
}

export function readingPane() {
  const { draft } = round();
  if (!draft?.code) return null;
  const options = { highlight: doubted(draft) };
  return h(".pane.drawn", can("mend") ? tappablePicture(draft, options, openEditor) : picture(draft, options));
}

/** The koan that has just had its stone. When just judging nobody confirmed it, so a tap on a piece mends it. */
export function markedPane(koan, view) {
  const mendable = koan.code && can("reopen") && koan.photos.length > 0;
  const mend = (piece) => correct(koan.number, piece);
  return h(
    ".pane.drawn",
    mendable && round().mode === "judge" ? tappablePicture(koan, view, mend) : picture(koan, view),
    koan.code && turnButton(view),
    mendable && button("Misread?", mend, "small misread"),
    h("span.stone.large.placed", { class: koan.stone, "data-key": koan.number }),
  );
}

const sentence = (text) => capital(text).replace(/[^.?!]$/, "$&.");
const doubtWords = ({ question, advice }) => [h("b", sentence(question)), ` ${sentence(advice)}`];

/** When just judging, the stone has come already, so another side or another cluster is a correction. */
export function secondLook() {
  const look = round().second_look;
  if (!look || !game.you.master || round().draft) return null;
  const reopen = () => act("reopen", { koan: look.koan });
  const around = async (read) => (await reopen()) && act((await read()) ? "rejudge" : "discard");
  const remark = (words, label, onclick) => h("p.doubt", h("span", words), button(label, onclick, "small"));
  const [doubt] = look.doubts;
  return [
    look.left_out > 0 && remark("Some bricks in the photo were left out.", "Change", reopen),
    doubt && remark(doubtWords(doubt), "Other side", () => photograph({ otherSide: true, around })),
  ];
}

/** What the reader is unsure of. It never stands in the way of the call. */
export function remarks() {
  const { draft } = round();
  if (!draft || !can("mend")) return null;
  if (draft.photo_only) return note("Kept as a photo. The Master judges it by eye.");
  const [doubt, ...others] = draft.doubts;
  const more = others.length ? ` (+${others.length} more)` : "";
  const nothing = !draft.clusters.length && draft.photos.length > 0 && !draft.code;
  return [
    doubt && h("p.doubt", doubtWords(doubt), more),
    !doubt && nothing && h("p.doubt", h("b", "No koan found."), " Come closer, or enter it by hand."),
    draft.clusters.length > 1 && note("Tap bricks in the photo to add or drop them."),
  ];
}

export function benchTools(...extras) {
  if (!can("show")) return row(extras);
  const { draft, correction } = round();
  if (!hasKoan()) {
    return row(
      fileSource(),
      button("By hand", openEditor, "small"),
      draft?.photos.length > 0 && can("keep_photo") && button("Keep as photo", () => act("keep_photo"), "small"),
      extras,
    );
  }
  return row(
    button("Mend", openEditor, "small"),
    retakable(draft) && button("Other side", () => photograph({ otherSide: true }), "small"),
    correction ? !retakable(draft) && mainSource("small") : button("Clear", () => act("discard"), "small"),
    marking() && game.you.master && !needsEye() && button("I decide", () => openByHand(marking()), "small"),
    extras,
  );
}
