"""`koan doctor`: what is wrong with the rig, and what to do."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

import click

from calibration.arrays import Picture
from hardware.camera import CameraError
from kiosk.cli.rig_options import buttons_option, camera_option, chosen_camera, data_option, mains_option, port_option
from kiosk.rig import checks
from kiosk.rig.checks import Finding
from kiosk.rig.state import PROFILE_NAME
from kiosk.web.venue import CAMERA_TABLE
from vision.photo import load_photo

_COLOURS = {"ok": "green", "note": "yellow", "FAULT": "red"}


@click.command("doctor", context_settings={"show_default": True})
@camera_option
@mains_option
@buttons_option
@data_option
@port_option
def command(source: str | None, mains: int | None, buttons: bool, data: Path, port: int) -> None:
    """Check the camera, light, mat, disk, GPIO and network, and time a reading. Exits with 1 if there is a fault.

    A server that is running holds the camera and the pins, so it is asked about them, and its game is not disturbed.
    """
    states = set()
    for part, state, words in _findings(source, mains, buttons, data, port):
        states.add(state)
        click.echo(f"{part:8} {click.style(f'{state:5}', fg=_COLOURS[state])}  {words}")
    raise SystemExit("FAULT" in states)


def _findings(source: str | None, mains: int | None, buttons: bool, data: Path, port: int) -> Iterator[Finding]:
    served: Any = None
    with suppress(ValueError):  # some other program has the port
        served = json.loads(_ask_server(port, "rig") or b"null")
    if not (isinstance(served, dict) and served.keys() >= {"camera", "panel_trouble"}):
        served = None
        yield Finding("server", "note", f"None on port {port}. On a Pi, `journalctl -u koan` says why.")
    else:
        yield Finding("server", "ok", f"Running on port {port}.")

    rgb, camera = _picture(source, mains, served and served["camera"], port)
    profile, about_profile = checks.check_profile(data / PROFILE_NAME)
    yield camera
    if rgb is not None:
        yield from checks.check_picture(rgb, profile)
        yield about_profile
    yield checks.check_disk(data)
    if served and (trouble := served["panel_trouble"]) is not None:
        yield Finding("GPIO", "FAULT", trouble) if trouble else Finding("GPIO", "ok", "The server has the pins.")
    else:
        yield checks.check_pins() if buttons else Finding("GPIO", "note", "Not in use; see --buttons.")
    yield checks.check_network(wants_hotspot=bool(os.environ.get("KOAN_WIFI_NAME")))
    yield checks.check_reader()


def _picture(source: str | None, mains: int | None, served: str | None, port: int) -> tuple[Picture | None, Finding]:
    if served:
        if (jpeg := _ask_server(port, "camera.jpg?full=true")) is None:
            return None, Finding("camera", "FAULT", served)
        rgb = load_photo(jpeg)
    elif source:
        try:
            with chosen_camera(source, mains) as camera:
                rgb = camera.first_frame().rgb
        except CameraError as error:
            return None, Finding("camera", "FAULT", str(error))
    else:
        return None, Finding("camera", "note", "None is named; see --camera. Phones work without one.")
    return rgb, Finding("camera", "ok", "It gives pictures.")


def _ask_server(port: int, route: str) -> bytes | None:
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
            connection.request("GET", f"/api/kiosk/{CAMERA_TABLE}/{route}")
            response = connection.getresponse()
            return response.read() if response.status == 200 else None
    except (OSError, HTTPException):
        return None
