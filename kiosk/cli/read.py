"""`koan read`: the pieces in photos."""

from functools import partial
from pathlib import Path

import click

from kiosk.cli.batch import Answer, answer_each, inputs_argument, save_sheet, show_option, views_option
from kiosk.cli.box_option import box_option, chosen_box
from kiosk.cli.inputs import Finder, Found
from kiosk.cli.output import json_option
from kiosk.reading_json import reading_to_dict
from kiosk.reading_text import headline, report


@click.command("read")
@inputs_argument
@views_option
@box_option
@show_option
@json_option
def command(paths: tuple[Path, ...], as_views: bool, box_name: str | None, show: Path | None, as_json: bool) -> None:
    """Find the pieces in photos.

    An INPUT is a photo, a folder of views of one koan, a koan .json, or a .jsonl of koans.
    """
    finder = Finder(chosen_box(box_name, as_json).colours)
    answer_each(finder.inputs(paths, as_views), _answer, as_json, show)


def _answer(found: Found) -> Answer:
    reading = found.reading
    fields = {**reading_to_dict(reading), "ms": round(found.seconds * 1000)}
    return Answer(fields, headline(reading) + report(reading), partial(save_sheet, found, ""))
