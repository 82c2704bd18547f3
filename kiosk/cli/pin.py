"""`koan pin`: for an owner who has forgotten the PIN."""

from pathlib import Path

import click

from kiosk.cli.data_owner import check_user_owns
from kiosk.cli.rig_options import data_option
from kiosk.storage.folder import DATABASE
from kiosk.storage.pin import make_up_pin
from referee.game.ledger import LedgerError


@click.command("pin", context_settings={"show_default": True})
@data_option
def command(data: Path) -> None:
    """Make up a new owner's PIN, and print it. It holds at once, even for a server that is running."""
    check_user_owns(data)
    if not (data / DATABASE).exists():
        raise click.ClickException(f"no server has used {data}. Name its folder with --data.")
    try:
        click.echo(make_up_pin(data))
    except LedgerError as error:
        raise click.ClickException(str(error)) from None
