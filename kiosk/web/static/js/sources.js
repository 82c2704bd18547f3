// The ways in which a koan gets to the referee: a camera, a photo file, or a sample picture.

import { SLOW, newKey } from "./api.js";
import { hasCamera } from "./camera.js";
import { h } from "./dom.js";
import { can, game, send } from "./game.js";
import { closeSheet, openSheet, render } from "./page.js";
import { button, icon } from "./widgets.js";

const LONG_SIDE = 2048;

export const upload = { busy: false };

/** A phone's 12 megapixels would be slow to send. What the browser cannot decode goes to the server as it is. */
async function shrunk(file) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  const scale = bitmap ? LONG_SIDE / Math.max(bitmap.width, bitmap.height) : 1;
  if (scale >= 1) return file;
  const size = { width: Math.round(bitmap.width * scale), height: Math.round(bitmap.height * scale) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(
    bitmap,
    0,
    0,
    size.width,
    size.height,
  );
  bitmap.close();
  return (await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.93))) ?? file;
}

async function read(path, otherSide, file) {
  upload.busy = true;
  render();
  const done = await send(`${path}?key=${newKey()}&other_side=${otherSide}`, file && (await shrunk(file)), SLOW);
  upload.busy = false;
  render();
  return done;
}

// One input for the life of the page: an update while the camera app is open must not replace it.
const picker = h("input", { type: "file", accept: "image/*", hidden: true });
document.head.append(picker);

/** `around` is given the step that reads the photo, to run between steps of its own. */
function pickPhoto({ capture, otherSide, around }) {
  if (capture) picker.setAttribute("capture", "environment");
  else picker.removeAttribute("capture");
  picker.value = "";
  picker.onchange = () => picker.files.length && around(() => read("photos", otherSide, picker.files[0]));
  picker.click();
}

/** With the best camera that this screen has. */
export function photograph({ otherSide = false, around = (step) => step() } = {}) {
  if (hasCamera()) around(() => read("camera", otherSide));
  else pickPhoto({ capture: !game.kiosk, otherSide, around });
}

export function mainSource(kind = "primary") {
  if (game.kiosk && !hasCamera()) return button("Pick a sample", openSamples, kind);
  return button([icon("camera"), game.kiosk ? "Read the koan" : "Photograph it"], photograph, kind);
}

/** A café's kiosk has a camera, and no business opening its own files to customers. */
export const fileSource = () =>
  !hasCamera() &&
  button(
    game.kiosk ? "Photo file" : "From gallery",
    () => pickPhoto({ otherSide: false, around: (step) => step() }),
    "small",
  );

/** On a laptop, a photo can be dropped or pasted. Left alone, a dropped file would take the page's place. */
export function acceptDroppedPhotos() {
  const take = (event, [file]) => {
    if (!file) return;
    event.preventDefault();
    if (game.you && can("show") && !upload.busy) read("photos", false, file);
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer.files));
  addEventListener("paste", (event) => take(event, event.clipboardData.files));
}

export function openSamples() {
  const sample = (name) => {
    const label = name
      .replace(/(-a)?\.\w+$/, "")
      .replace("worked", "wall")
      .replaceAll("-", " ");
    const choose = () => (closeSheet(), read(`samples/${name}`, false));
    return button([h("img", { src: `/samples/${name}`, alt: "", loading: "lazy" }), label], choose, "sample");
  };
  openSheet({
    title: "No bricks to hand? Pick a sample",
    kind: "wide",
    while: () => Boolean(game.you) && can("show"),
    body: () => h(".samples", game.about.samples.map(sample)),
  });
}
