"""`koan restore`: goes back to a backup."""

from pathlib import Path

import click

from kiosk.cli.data_owner import check_user_owns
from kiosk.cli.rig_options import data_option
from kiosk.storage.backups import restore
from referee.game.ledger import DamageError, LedgerError


@click.command("restore", context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@data_option
def command(folder: Path, data: Path) -> None:
    """Go back to the backup in FOLDER. Stop the server first. What is replaced is set aside, not deleted."""
    check_user_owns(data)
    try:
        aside = restore(folder, data)
    except DamageError as error:
        raise click.ClickException(f"that backup is damaged, so nothing has been changed: {error}") from None
    except LedgerError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Restored. What it replaced is in {click.format_filename(aside)}")
