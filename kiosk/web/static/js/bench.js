// The koan that is being shown: its photo, the reading, the doubts, and the tools to put it right.

import { camera, hasCamera } from "./camera.js";
import { h } from "./dom.js";
import { openEditor } from "./editor.js";
import { act, can, game, round } from "./game.js";
import { overlaid, photoFrame, picture, tappablePicture } from "./pictures.js";
import { fileSource, mainSource, photograph } from "./sources.js";
import { button, capital, note, row, waiting } from "./widgets.js";

export const hasKoan = () => Boolean(round().draft?.code || round().draft?.photo_only);

export function photoPane() {
  const { draft, correction } = round();
  const view = (draft?.photos.length ?? 0) - 1;
  const choosing = can("pick_cluster") && draft?.clusters.length > (draft?.photo_only ? 0 : 1);
  const oncluster = choosing && ((cluster, wanted) => act("pick_cluster", { cluster, wanted }));
  // Outlines from a phone's photo would lie wrongly on the live picture.
  if (hasCamera() && (view < 0 || (draft.source === "camera" && !correction))) {
    return h(
      ".pane.live",
      camera.frame ? overlaid(camera.frame, draft, view, { oncluster }) : waiting(camera.trouble),
      camera.frame && !draft && game.you.notice && h("p.notice", { role: "status" }, game.you.notice),
    );
  }
  if (view < 0) return null;
  const frame = photoFrame(draft.photos[view]);
  return h(
    ".pane",
    { class: choosing && "choosing" },
    frame && overlaid(frame, draft, view, { oncluster, zoom: true }),
  );
}

export function readingPane() {
  const { draft } = round();
  if (!draft?.code) return null;
  const options = { highlight: draft.doubts.map((doubt) => doubt.piece).filter((piece) => piece !== null) };
  return h(".pane.drawn", can("mend") ? tappablePicture(draft, options, openEditor) : picture(draft, options));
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
  if (look.doubts.length)
    return remark(doubtWords(look.doubts[0]), "Other side", () => photograph({ otherSide: true, around }));
  return look.left_out > 0 && remark("Some bricks in the photo were left out.", "Change", reopen);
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
    draft.photos.length > 0 &&
      draft.source !== "sample" &&
      button("Other side", () => photograph({ otherSide: true }), "small"),
    correction ? mainSource("small") : button("Clear", () => act("discard"), "small"),
    extras,
  );
}
