// The owner's guided calibration: one step at a time, beside the live picture.

import { SLOW, getJson, pause, postJson, request } from "./api.js";
import { h } from "./dom.js";
import { attempt, closeSheet, openSheet, render } from "./page.js";
import { button, note, row, waiting } from "./widgets.js";

const BASE = "/api/owner/calibration";
const FRAME_MS = 300;

/** `asOwner` adds the PIN to a request's options. */
export async function openCalibration(asOwner, onclose) {
  let progress = await postJson(BASE, undefined, asOwner());
  let [open, busy, picture, advice] = [true, false, null, null];

  const take = (skip) =>
    attempt(async () => {
      busy = true;
      render();
      const taken = { number: progress.number, skip };
      progress = await postJson(`${BASE}/steps`, taken, asOwner(SLOW)).finally(() => (busy = false));
    });
  const refocus = () => attempt(() => request(`${BASE}/relock`, asOwner({ method: "POST" })));

  function instructions() {
    const { step } = progress;
    if (!step) {
      return [
        h(".scroll", h("p", "The camera is calibrated. Take the last brick off the stage.")),
        h(".row.actions", button("Done", closeSheet, "primary")),
      ];
    }
    const faults = advice?.map((words) => h("p.fault", words));
    return [
      h(
        ".scroll",
        h("p", step.words),
        h(
          ".advice",
          { "aria-live": "polite" },
          faults?.length ? faults : faults && h("p.good", "The picture is good."),
        ),
      ),
      row(button("Refocus", refocus, "small"), step.skip && button(step.skip, () => take(true), "small")),
      h(
        ".row.actions",
        button(busy ? "Measuring…" : "Measure", () => take(false), "primary", { disabled: busy }),
      ),
    ];
  }

  openSheet({
    title: () => progress.step?.title ?? "Calibrated",
    tools: () => progress.step && note(`Step ${progress.number + 1} of ${progress.of}`),
    kind: "full",
    onclose: () => ((open = false), onclose()),
    body: () =>
      h(
        ".calibration",
        h(".view", picture ? h("img", { src: picture, alt: "The camera's picture" }) : waiting()),
        h(".guide", instructions()),
      ),
  });

  for (; open; await pause(FRAME_MS)) {
    const before = picture;
    [picture, advice] = await Promise.all([
      request(`${BASE}/camera.jpg`, asOwner())
        .then(async (response) => URL.createObjectURL(await response.blob()))
        .catch(() => null),
      getJson(`${BASE}/advice`, asOwner()).catch((error) => [error.message]),
    ]);
    render();
    if (before) URL.revokeObjectURL(before);
  }
}
