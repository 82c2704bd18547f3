"""`koan backup`: a checked copy of the games, photos, settings and camera profile."""

from pathlib import Path

import click

from kiosk.cli.rig_options import data_option
from kiosk.storage.backups import back_up
from referee.game.ledger import DamageError, LedgerError


@click.command("backup", context_settings={"show_default": True})
@click.argument("folder", type=click.Path(path_type=Path))
@data_option
def command(folder: Path, data: Path) -> None:
    """Copy the games, photos, settings and camera profile to a new FOLDER, and check the copy. Play can go on."""
    try:
        back_up(data, folder)
    except DamageError as error:
        raise click.ClickException(f"the database is damaged ({error}). `koan serve --recover` rebuilds it.") from None
    except LedgerError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Backed up to {click.format_filename(folder)}")
