"""`koan serve`: runs the game."""

import os
import sys
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hardware.watchdog import keep_alive
from kiosk.cli.rig_options import buttons_option, camera_option, chosen_camera, data_option, mains_option, port_option
from kiosk.rig.buttons import run_panel
from kiosk.rig.state import PROFILE_NAME, Hotspot
from kiosk.web.network import addresses_for_phones
from kiosk.web.server import Server, listen
from kiosk.web.venue import Venue
from kiosk.workers.looking import reader_pool
from kiosk.workers.solving import solver_pool
from referee.game.ledger import Ledger, LedgerError

if TYPE_CHECKING:
    from hardware.camera import Camera


@click.command("serve", context_settings={"show_default": True})
@click.option(
    "--host", default="0.0.0.0", help="The address to listen on; the default is all, so that phones can join."
)
@port_option
@data_option
@camera_option
@mains_option
@buttons_option
@click.option("--hands-free/--no-hands-free", default=True, help="Read what is put before the camera, unasked.")
def command(
    host: str, port: int, data: Path, source: str | None, mains: int | None, buttons: bool, hands_free: bool
) -> None:
    """Run the game for a kiosk screen and the players' phones. With no camera, the kiosk offers sample pictures."""
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(listen(host, port))
        except (OSError, UnicodeError, TypeError) as error:
            raise click.ClickException(f"cannot listen on {host} port {port} ({error}). Try another --port.") from None
        try:
            ledger = stack.enter_context(closing(Ledger(data / "koan.sqlite3")))
            venue = Venue(ledger, reader_pool(), solver_pool(), host=host)
        except LedgerError as error:
            raise click.ClickException(str(error)) from None
        if source:
            _add_camera(venue, stack.enter_context(chosen_camera(source, mains)), data, hands_free)
        if buttons:
            venue.duties.append(partial(run_panel, venue))
        if name := os.environ.get("KOAN_WIFI_NAME"):
            venue.rig.hotspot = Hotspot(name, os.environ.get("KOAN_WIFI_PASSWORD", ""))
        venue.duties.append(keep_alive)
        _greet(venue, listener.getsockname()[1], data)
        # Parsing and drawing run on threads, and by default keep the event loop waiting 5 ms at each of its turns.
        sys.setswitchinterval(0.0005)
        with suppress(KeyboardInterrupt):
            Server(venue).run([listener])


def _add_camera(venue: Venue, camera: "Camera", data: Path, hands_free: bool) -> None:
    from calibration.profile import ProfileError, load_profile
    from kiosk.rig.lookout import Lookout

    venue.camera, venue.rig.profile_path = camera, data / PROFILE_NAME
    try:
        venue.rig.profile = load_profile(data / PROFILE_NAME)
    except ProfileError as error:  # a kiosk that reads a little worse beats one that will not start
        click.echo(f"Going on uncalibrated: {error}", err=True)
    venue.duties.append(Lookout(venue, camera, hands_free).run)


def _greet(venue: Venue, port: int, data: Path) -> None:
    here = {"0.0.0.0": "localhost", "::": "localhost"}.get(venue.host, venue.host)
    here = f"[{here}]" if ":" in here else here
    addresses = addresses_for_phones(venue.host)
    click.echo(f"Kiosk     http://{here}:{port}/kiosk   <- open this in a browser")
    click.echo(f"Phones    {'scan the QR code on the kiosk' if addresses else 'cannot join: not on a network'}")
    click.echo(f"Settings  http://{here}:{port}/owner   PIN {venue.settings.pin}")
    click.echo(f"Data      {data}")
