// The kiosk camera's live picture.

import { pause, request } from "./api.js";
import { game } from "./game.js";
import { render } from "./page.js";

const FRAME_MS = 200;

export const camera = { frame: null, trouble: "" };

export const hasCamera = () => game.kiosk && game.about.camera_table === game.table?.number;

/** Fetches one frame after another, for as long as the picture is on screen. */
export async function watchCamera() {
  for (; ; await pause(FRAME_MS)) {
    if (!document.querySelector(".live") || document.hidden) continue;
    const before = { ...camera };
    try {
      const url = URL.createObjectURL(await (await request(`${game.base}/camera.jpg`)).blob());
      const image = Object.assign(new Image(), { src: url });
      await image.decode();
      Object.assign(camera, { frame: { url, width: image.naturalWidth, height: image.naturalHeight }, trouble: "" });
      document.querySelector(".live image")?.setAttribute("href", url);
    } catch (error) {
      Object.assign(camera, { frame: null, trouble: error.message });
    }
    if (before.trouble !== camera.trouble || before.frame?.width !== camera.frame?.width) render();
    if (before.frame) URL.revokeObjectURL(before.frame.url);
    if (camera.trouble) await pause(1000);
  }
}
