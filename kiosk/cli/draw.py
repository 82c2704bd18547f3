"""`koan draw`: a koan file as text or as a picture."""

from functools import partial
from pathlib import Path

import click

from kiosk.cli.batch import Answer, answer_each, inputs_argument
from kiosk.cli.box_option import box_option, chosen_box
from kiosk.cli.inputs import Finder, Found, InputError
from kiosk.cli.picture_files import PICTURE_SIZE, PicturePath, save_picture
from kiosk.drawing.graph import graph_picture
from kiosk.drawing.isometric import koan_picture
from kiosk.reading_text import report
from referee.describe import counted


@click.command("draw")
@inputs_argument
@click.option("-o", "--out", metavar="OUT", type=PicturePath(".svg", ".png"), help="Write a picture: .svg or .png.")
@click.option("--graph", is_flag=True, help="Draw the graph in place of the koan.")
@click.option("--turns", type=click.IntRange(0, 3), default=0, help="Quarter turns; 2 shows the far side.")
@click.option("--numbers", is_flag=True, help="Number the pieces as in the list.")
@click.option(
    "--size", type=click.IntRange(16, 2000), default=PICTURE_SIZE, show_default=True, help="A PNG's longer side."
)
@box_option
def command(
    paths: tuple[Path, ...], out: Path | None, graph: bool, turns: int, numbers: bool, size: int, box_name: str | None
) -> None:
    """Print koans as a list and from the side, and with -o draw them as in a building manual.

    An INPUT is a koan .json, a .jsonl of koans, or a photo or folder of views to read first.
    """

    def answer(found: Found) -> Answer:
        koan = found.reading.koan
        if koan is None:
            raise InputError("no koan found")
        draw = partial(graph_picture, koan) if graph else partial(koan_picture, koan, turns, numbered=numbers)
        text = counted(len(koan.pieces), "piece") + report(found.reading)
        return Answer({}, text, lambda path: save_picture(draw(), path, size))

    finder = Finder(chosen_box(box_name, as_json=False).colours)
    answer_each(finder.inputs(paths, as_views=False), answer, as_json=False, out=out)
