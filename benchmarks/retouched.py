"""Copies labelled photos of the mat from SOURCE to FOLDER, as another camera would have taken them."""

import shutil
from pathlib import Path

import click
import numpy as np
from PIL import Image

from calibration.arrays import LINEAR, Picture
from calibration.mat_finding import find_mat
from vision.photo import load_photo

# From light to levels, roughly as the default tuning of the Pi's cameras has it.
_S_CURVE = (
    (0, 1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4, 1),
    (0, 20, 36, 60, 100, 158, 193, 214, 238, 255),
)
_BRIGHT_PAPER = 1.5  # times the most that the camera can record


def contrasty(photo: Picture) -> Picture:
    return np.asarray(np.interp(LINEAR[photo], *_S_CURVE).round(), np.uint8)


def overexposed(photo: Picture) -> Picture:
    if (mat := find_mat(photo)) is None:
        raise click.ClickException("a photo shows no mat")
    light = LINEAR[photo] * _BRIGHT_PAPER / mat.white_at(np.zeros(2)).mean()
    return np.asarray(np.interp(light, LINEAR, np.arange(256)).round(), np.uint8)


CAMERAS = {camera.__name__: camera for camera in (contrasty, overexposed)}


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
