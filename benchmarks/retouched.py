"""Copies labelled photos of the mat from SOURCE to FOLDER, as another camera would have taken them."""

import shutil
from pathlib import Path

import click
import numpy as np
from PIL import Image

from calibration.arrays import LINEAR, Picture
from calibration.mat_finding import find_mat
from hardware.pi_tones import srgb_table
from vision.photo import load_photo

# Light and level by turns, roughly as the default tuning of the Pi's cameras has them.
_GAMMA_CURVE = (
    0, 0, 1024, 5140, 2048, 9252, 4096, 15420, 8192, 25700, 16384, 40606,
    24576, 49601, 32768, 54998, 49151, 61166, 65535, 65535,
)  # fmt: skip
_BRIGHT_PAPER = 1.5  # times the most that the camera can record


def contrasty(photo: Picture) -> Picture:
    levels = np.interp(65535 * LINEAR[photo], _GAMMA_CURVE[::2], _GAMMA_CURVE[1::2]) / 257
    return np.asarray(levels.round(), np.uint8)


def pi(photo: Picture) -> Picture:
    """The same curve, taken off again as it is for a Pi camera."""
    return np.asarray(srgb_table(_GAMMA_CURVE)[contrasty(photo)])


def overexposed(photo: Picture) -> Picture:
    if (mat := find_mat(photo)) is None:
        raise click.ClickException("a photo shows no mat")
    light = LINEAR[photo] * _BRIGHT_PAPER / mat.white_at(np.zeros(2)).mean()
    return np.asarray(np.interp(light, LINEAR, np.arange(256)).round(), np.uint8)


CAMERAS = {camera.__name__: camera for camera in (contrasty, pi, overexposed)}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.argument("source", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("camera", type=click.Choice(list(CAMERAS)))
def main(folder: Path, source: Path, camera: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(source / "labels.jsonl", folder)
    for path in source.glob("*.jpg"):
        Image.fromarray(CAMERAS[camera](load_photo(path))).save(folder / path.name, quality=90)


if __name__ == "__main__":
    main()
