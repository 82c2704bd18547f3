"""Loads the reader for a command, and says why when that is slow."""

from functools import partial
from threading import Timer
from typing import TYPE_CHECKING

import click

from kiosk.cli import output

if TYPE_CHECKING:
    from vision.reader import Reader

_PATIENCE_SECONDS = 3.0
_WHY = "Loading the reader. The first time after an install it is compiled, which takes a while."


def loaded_reader() -> "Reader":
    notice = Timer(_PATIENCE_SECONDS, partial(click.echo, _WHY, err=True))
    if output.on_a_terminal():
        notice.start()
    try:
        from vision.reader import Reader

        return Reader()
    finally:
        notice.cancel()
