"""A command that is run with sudo would leave files in the data folder that the server cannot read."""

import os
from contextlib import suppress
from pathlib import Path

import click


def check_user_owns(data: Path) -> None:
    with suppress(OSError):  # a folder that is missing or closed is for the command itself to report
        if os.name == "posix" and data.stat().st_uid not in (os.geteuid(), 0):
            raise click.ClickException(f"{data} is another user's. Run this as the server's user, without sudo.")
