"""`koan calibrate`: the guided calibration, at a terminal."""

from functools import cache
from pathlib import Path

import click

from calibration.guide import CalibrationError, Guide, Step
from calibration.profile import ProfileError, save_profile
from hardware.camera import Camera, CameraError
from kiosk.cli.box_option import chosen_box
from kiosk.cli.reader_loading import loaded_reader
from kiosk.cli.rig_options import camera_option, chosen_camera, data_option, mains_option
from kiosk.rig.calibrating import bricks_in
from kiosk.rig.state import PROFILE_NAME

_SECONDS = 45  # a Pi camera that has been reopened must focus first
_reader = cache(loaded_reader)


@click.command("calibrate", context_settings={"show_default": True})
@camera_option
@mains_option
@data_option
@click.option("--box", metavar="BOX", default="default", help="The box whose colours are measured: a name or a file.")
def command(source: str | None, mains: int | None, data: Path, box: str) -> None:
    """Aim the camera, and measure its lens, the stage and the bricks' colours.

    While the server is running it has the camera: use Settings, Calibrate in its place.
    """
    if not source:
        raise click.UsageError("Name the camera with --camera, as for `koan serve`.")
    guide, path, saved = Guide(chosen_box(box, as_json=False).colours), data / PROFILE_NAME, None
    with chosen_camera(source, mains) as camera:
        try:
            camera.first_frame()
            while step := guide.step:
                click.secho(f"\n{guide.number + 1} of {len(guide.steps)}: {step.title}", bold=True)
                click.echo(step.words)
                while guide.step == step:
                    _attempt(guide, step, camera)
                if guide.is_usable and guide.profile != saved:
                    save_profile(saved := guide.profile, path)
        except CameraError as error:
            more = " If that is the server, use its Settings, Calibrate." if error.status.state == "busy" else ""
            raise click.ClickException(f"{error}{more}") from None
        except ProfileError as error:
            raise click.ClickException(str(error)) from None
    click.echo(f"\nSaved {click.format_filename(path)}. The server reads it when it starts.")


def _attempt(guide: Guide, step: Step, camera: Camera) -> None:
    if step.kind in ("aim", "bricks"):
        for words in [item.words for item in guide.advice(camera.capture(_SECONDS).rgb)] or ["The picture is good."]:
            click.echo(f"  {words}")
    keys = {"m": "measure", "l": "look again", "f": "refocus"} | ({"s": step.skip.lower()} if step.skip else {})
    menu = ", ".join(f"{key}: {meaning}" for key, meaning in keys.items())
    key = click.prompt(menu, default="m", type=click.Choice(list(keys), case_sensitive=False), show_choices=False)
    if key == "s":
        guide.skip()
    elif key == "f":
        camera.relock()
    elif key == "m":
        rgb = guide.straightened(camera.capture(_SECONDS).rgb)
        try:
            guide.take(rgb, bricks_in(_reader().read([rgb]), rgb) if step.needs_bricks else ())
        except CalibrationError as error:
            click.echo(f"  {error}")
