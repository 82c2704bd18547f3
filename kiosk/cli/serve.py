"""`koan serve`: runs the game."""

import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click
import platformdirs

from kiosk.web.network import addresses_for_phones
from kiosk.web.server import Server, listen
from kiosk.web.venue import Venue
from kiosk.workers.looking import reader_pool
from kiosk.workers.solving import solver_pool
from referee.game.ledger import Ledger, LedgerError


@click.command("serve", context_settings={"show_default": True})
@click.option(
    "--host", default="0.0.0.0", help="The address to listen on; the default is all, so that phones can join."
)
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 takes any free port.")
@click.option(
    "--data",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    default=platformdirs.user_data_path("koan-referee", appauthor=False),
    help="Where games, photos and settings are kept.",
)
@click.option("--camera", "source", metavar="SOURCE", help="pi, usb, usb:N, or a folder or video to replay.")
@click.option("--mains", type=click.Choice([50, 60]), help="The mains frequency in Hz, so that lamps do not flicker.")
@click.option("--hands-free/--no-hands-free", default=True, help="Read what is put before the camera, unasked.")
def command(host: str, port: int, data: Path, source: str | None, mains: int | None, hands_free: bool) -> None:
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
            from hardware.camera import Camera
            from kiosk.rig.lookout import Lookout

            try:
                venue.camera = stack.enter_context(Camera(source, mains_hz=mains))
            except ValueError as error:
                raise click.BadParameter(str(error), param_hint="--camera") from None
            if hands_free:
                venue.duties.append(Lookout(venue, venue.camera).run)
        _greet(venue, listener.getsockname()[1], data)
        # Parsing and drawing run on threads, and by default keep the event loop waiting 5 ms at each of its turns.
        sys.setswitchinterval(0.0005)
        with suppress(KeyboardInterrupt):
            Server(venue).run([listener])


def _greet(venue: Venue, port: int, data: Path) -> None:
    here = {"0.0.0.0": "localhost", "::": "localhost"}.get(venue.host, venue.host)
    here = f"[{here}]" if ":" in here else here
    addresses = addresses_for_phones(venue.host)
    click.echo(f"Kiosk     http://{here}:{port}/kiosk   <- open this in a browser")
    click.echo(f"Phones    {'scan the QR code on the kiosk' if addresses else 'cannot join: not on a network'}")
    click.echo(f"Settings  http://{here}:{port}/owner   PIN {venue.settings.pin}")
    click.echo(f"Data      {data}")
