"""The options that `serve`, `calibrate` and `doctor` share. On a Pi, /etc/koan.env sets their variables."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
import platformdirs

if TYPE_CHECKING:
    from hardware.camera import Camera

port_option = click.option(
    "--port", envvar="KOAN_PORT", default=8000, type=click.IntRange(0, 65535), help="The server's port."
)
data_option = click.option(
    "--data",
    envvar="KOAN_DATA",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    default=platformdirs.user_data_path("koan-referee", appauthor=False),
    help="Where games, photos and settings are kept.",
)
camera_option = click.option(
    "--camera", "source", envvar="KOAN_CAMERA", metavar="SOURCE", help="pi, usb, usb:N, or a folder or video to replay."
)
mains_option = click.option(
    "--mains",
    envvar="KOAN_MAINS",
    type=click.Choice([50, 60]),
    help="The mains frequency in Hz, so that lamps do not flicker.",
)
buttons_option = click.option(
    "--buttons/--no-buttons", envvar="KOAN_BUTTONS", default=False, help="Use the GPIO buttons and lamps."
)


def chosen_camera(source: str, mains: int | None) -> "Camera":
    from hardware.camera import Camera

    try:
        return Camera(source, mains_hz=mains)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--camera") from None
