"""`koan serve`: runs the game."""

import asyncio
import os
import socket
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
from kiosk.storage.folder import DATABASE, claimed
from kiosk.storage.recovery import damage_in, recover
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
@click.option("--recover", "suspect", is_flag=True, help="First set the database aside and rebuild it, as if damaged.")
def command(
    host: str,
    port: int,
    data: Path,
    source: str | None,
    mains: int | None,
    buttons: bool,
    hands_free: bool,
    suspect: bool,
) -> None:
    """Run the game for a kiosk screen and the players' phones. With no camera, the kiosk offers sample pictures."""

    def serve(listener: socket.socket, recovery: str | None) -> str | None:
        """Until it is told to stop, or finds the damage that it returns."""
        with ExitStack() as stack:
            ledger = stack.enter_context(closing(Ledger(data / DATABASE)))
            venue = Venue(ledger, reader_pool(), solver_pool(), host=host, recovery=recovery)
            if source:
                camera = chosen_camera(source, mains)
                _add_camera(venue, camera, data, hands_free)
                # Only now: OpenCV changes sys.path while it is imported, and the camera's process would copy that.
                stack.enter_context(camera)
            if buttons:
                venue.duties.append(partial(run_panel, venue))
            if name := os.environ.get("KOAN_WIFI_NAME"):
                venue.rig.hotspot = Hotspot(name, os.environ.get("KOAN_WIFI_PASSWORD", ""))
            venue.duties.append(keep_alive)
            _greet(venue, listener.getsockname()[1], data)
            server = Server(venue)
            server.run([listener.dup()])  # uvicorn closes what it is given
            return server.damage

    try:
        listener = listen(host, port)
    except (OSError, UnicodeError, TypeError) as error:
        raise click.ClickException(f"cannot listen on {host} port {port} ({error}). Try another --port.") from None
    # Parsing and drawing run on threads, and by default keep the event loop waiting 5 ms at each of its turns.
    sys.setswitchinterval(0.0005)
    try:
        with listener, claimed(data), suppress(KeyboardInterrupt):
            damage = "the owner said so" if suspect else damage_in(data)
            while damage := serve(listener, asyncio.run(_recover(data, damage)) if damage else None):
                pass
    except LedgerError as error:
        raise click.ClickException(str(error)) from None


async def _recover(data: Path, damage: str) -> str:
    """A large database takes longer to rebuild than systemd waits for a sign of life."""
    click.echo(f"The database is damaged ({damage}). Rebuilding it...", err=True)
    signs_of_life = asyncio.create_task(keep_alive())
    report = await asyncio.to_thread(recover, data, damage)
    signs_of_life.cancel()
    click.echo(report, err=True)
    return report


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
    pin = venue.settings.pin or "as you chose it; `koan pin` makes a new one"
    click.echo(f"Settings  http://{here}:{port}/owner   PIN {pin}")
    click.echo(f"Data      {data}")
