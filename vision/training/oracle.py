"""A stand-in for the network that knows the scene, to try the search on perfect evidence."""

import numpy as np

from vision import channels
from vision.arrays import Picture
from vision.camera import Camera
from vision.evidence import AS_IT_IS, Attitudes, Evidence, Window
from vision.training.scene import Scene
from vision.training.truth import COLOUR_INDEX, truth


class Oracle:
    """Its `photos` are blank but for the number of their camera."""

    def __init__(self, scene: Scene, cameras: list[Camera]) -> None:
        self._scene, self._cameras = scene, cameras
        width, height = np.rint(2 * cameras[0].centre_px).astype(int)
        self.photos = [np.full((height, width, 3), number, np.uint8) for number in range(len(cameras))]

    def look(self, photo: Picture, window: Window, zoom: float, attitudes: Attitudes = AS_IT_IS) -> Evidence:
        camera, corner = self._cameras[photo.flat[0]], np.array(window[:2])
        columns, rows = np.ceil((window[2:] - corner) * zoom / channels.STRIDE).astype(int).tolist()
        camera = Camera(camera.rotation, camera.shift, camera.focal_px, camera.centre_px - corner).scaled(zoom)
        labels = truth(self._scene, camera, columns * channels.STRIDE, rows * channels.STRIDE)
        colours = np.eye(channels.COUNT - COLOUR_INDEX, dtype=np.float32)[labels[..., COLOUR_INDEX].astype(int)]
        maps = np.moveaxis(np.concatenate([labels[..., :COLOUR_INDEX], colours], axis=-1), -1, 0)
        return Evidence(maps, corner, np.full(2, zoom / channels.STRIDE), photo)
