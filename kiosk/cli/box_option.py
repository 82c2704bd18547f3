"""The `--box` option that several subcommands share."""

import click

from kiosk.cli.output import fail
from referee.box import EVERYTHING, SHIPPED_BOXES, Box, BoxError, load_box

box_option = click.option(
    "--box", "box_name", metavar="BOX", help=f"The bricks in play: {', '.join(SHIPPED_BOXES)}, or a box file."
)


def chosen_box(box_name: str | None, as_json: bool) -> Box:
    """With no name, every colour and the whole catalogue."""
    try:
        return EVERYTHING if box_name is None else load_box(box_name)
    except BoxError as error:
        fail(str(error), as_json)
