// Drawings of koans, and photos with the reading drawn on them.

import { pause, request } from "./api.js";
import { h } from "./dom.js";
import { game } from "./game.js";
import { render } from "./page.js";
import { iconButton } from "./widgets.js";

const RETRY_MS = 2000;

export const colourLetters = {
  get on() {
    return localStorage.getItem("colour-letters") === "on";
  },
  set on(wanted) {
    localStorage.setItem("colour-letters", wanted ? "on" : "off");
  },
};

function drawingUrl(code, { turns = 0, highlight = [], labels = colourLetters.on ? "colours" : "none" } = {}) {
  const query = new URLSearchParams([
    ["koan", code],
    ["turns", turns],
    ["labels", labels],
  ]);
  for (const piece of highlight) query.append("highlight", piece);
  return `${game.base}/drawing.svg?${query}`;
}

export const photoUrl = (name) => `${game.base}/photos/${name}.jpg`;

/** A koan's drawing, or its photo if it is kept only as that. */
export function picture(koan, options) {
  const src = koan.code ? drawingUrl(koan.code, options) : photoUrl(koan.photos[0]);
  // `loading` comes first, or the browser would fetch at once a picture that is only made to be compared.
  return h("img.picture", {
    loading: "lazy",
    src,
    alt: koan.summary,
    draggable: "false",
    onerror: koan.code ? retry : () => {},
  });
}

/** A browser never asks again for a picture that the Wi-Fi dropped. */
async function retry({ target: image }) {
  await pause(RETRY_MS);
  if (image.isConnected) image.setAttribute("src", image.getAttribute("src"));
}

/** Turns the drawing a quarter round, by way of `view.turns`. */
export const turnButton = (view) =>
  iconButton("around", "Look from another side", () => ((view.turns = (view.turns + 1) % 4), render()));

export const turnable = (koan, view, options, ...extras) =>
  h(".pane.drawn", picture(koan, { ...options, turns: view.turns }), koan.code && turnButton(view), extras);

/** A drawing whose pieces can be tapped. */
export function tappablePicture(koan, options, onpiece) {
  const onclick = (event) => {
    const piece = event.target.closest("[data-piece]");
    if (piece) onpiece(Number(piece.dataset.piece));
  };
  return h("inline-drawing.picture", { src: drawingUrl(koan.code, options), onclick });
}

customElements.define(
  "inline-drawing",
  class extends HTMLElement {
    static observedAttributes = ["src"];
    #shown = null;

    connectedCallback() {
      this.attributeChangedCallback();
    }

    async attributeChangedCallback() {
      const src = this.getAttribute("src");
      const wanted = () => this.isConnected && src === this.getAttribute("src") && src !== this.#shown;
      for (; wanted(); await pause(RETRY_MS)) {
        const text = await request(src, { tries: 3 })
          .then((response) => response.text())
          .catch(() => null);
        if (!wanted()) return;
        // Better no drawing than that of another koan, which someone might confirm.
        this.replaceChildren(text ? new DOMParser().parseFromString(text, "image/svg+xml").documentElement : "");
        this.#shown = text && src;
      }
    }
  },
);

const sizes = new Map();

/** The photo's size, once it has loaded. */
export function photoFrame(name) {
  const url = photoUrl(name);
  if (!sizes.has(url)) {
    sizes.set(url, null);
    const image = Object.assign(new Image(), { src: url });
    image.onload = () => {
      sizes.set(url, { url, width: image.naturalWidth, height: image.naturalHeight });
      render();
    };
    image.onerror = () => setTimeout(() => sizes.delete(url), RETRY_MS);
  }
  return sizes.get(url);
}

/**
 * A frame with each cluster of one view outlined. With `oncluster` they can be tapped in and out of the koan, and with
 * `onpiece` its pieces can be tapped; one that is not in the koan is null.
 */
export function overlaid(frame, draft, view, { oncluster, onpiece, highlight = [], zoom = false } = {}) {
  const outlines = draft?.outlines.filter((outline) => outline.view === view) ?? [];
  const pixels = (outline) => outline.points.map(([x, y]) => [x * frame.width, y * frame.height]);
  const polygon = (outline) =>
    h("polygon", {
      points: pixels(outline).join(" "),
      class: highlight.includes(outline.piece) && "highlighted",
      onclick: () => onpiece?.(outline.piece, outline.cluster),
    });
  const clusters = (draft?.clusters ?? []).map(({ wanted, summary }, cluster) => {
    const onclick = () => oncluster(cluster, !wanted);
    const onkeydown = (event) => [" ", "Enter"].includes(event.key) && (event.preventDefault(), onclick());
    const control = {
      role: "checkbox",
      tabindex: 0,
      "aria-checked": wanted,
      "aria-label": summary,
      onclick,
      onkeydown,
    };
    return h(
      "g.cluster",
      { class: wanted && "wanted", ...(oncluster && control) },
      outlines.filter((outline) => outline.cluster === cluster).map(polygon),
    );
  });
  const viewBox = zoom && outlines.length ? around(outlines.flatMap(pixels), frame) : [0, 0, frame.width, frame.height];
  return h(
    "svg.photo",
    { viewBox: viewBox.join(" "), role: "group", "aria-label": "The photo, with what the referee saw" },
    h("image", { href: frame.url, width: frame.width, height: frame.height }),
    clusters,
  );
}

/** A part of the frame, as near square as fits, with the points well inside it. */
function around(points, { width, height }) {
  const spans = [0, 1]
    .map((axis) => points.map((point) => point[axis]))
    .map((all) => [Math.min(...all), Math.max(...all)]);
  const side = 1.35 * Math.max(...spans.map(([low, high]) => high - low), 1);
  const [[x, w], [y, h]] = [width, height].map((limit, axis) => {
    const length = Math.min(side, limit);
    const middle = (spans[axis][0] + spans[axis][1]) / 2;
    return [Math.max(0, Math.min(limit - length, middle - length / 2)), length];
  });
  return [x, y, w, h];
}
