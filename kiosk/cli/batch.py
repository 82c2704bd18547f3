"""What `read`, `judge` and `draw` share: one answer for each input, in order, whatever goes wrong with the others."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

import click

from kiosk.cli import output
from kiosk.cli.inputs import Found, Input, InputError
from kiosk.cli.picture_files import PictureFileError, PicturePath, numbered, save_png

inputs_argument = click.argument(
    "paths", metavar="INPUT...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
views_option = click.option("--views", "as_views", is_flag=True, help="The photos are all views of one koan.")
show_option = click.option(
    "--show", metavar="OUT.png", type=PicturePath(".png"), help="Draw the pieces over the photo, with koan and graph."
)


class Answer(NamedTuple):
    """One answer as JSON fields and as text, and the way to write its picture."""

    fields: dict[str, object]
    text: str
    save: Callable[[Path], None]


def answer_each(inputs: Sequence[Input], answer: Callable[[Found], Answer], as_json: bool, out: Path | None) -> None:
    """Exits with status 1 at the end if any input failed."""
    failed = False
    for number, (each, printing) in enumerate(_with_progress(inputs), 1):
        try:
            line = _line(each, answer, as_json, out and numbered(out, number, len(inputs)))
        except (InputError, PictureFileError) as error:
            failed = True
            with printing():
                output.print_error(f"{each.name}: {error}", as_json)
        else:
            with printing():
                click.echo(line)
    if failed:
        raise SystemExit(1)


def save_sheet(found: Found, caption: str, path: Path) -> None:
    from kiosk.drawing.sheet import reading_sheet

    save_png(reading_sheet(found.photos, found.reading, caption), path)


def _line(each: Input, answer: Callable[[Found], Answer], as_json: bool, out: Path | None) -> str:
    """Apart from the loop, so that one input's photos are freed before the next are decoded."""
    fields, text, save = answer(each.find())
    if out:
        save(out)
    return json.dumps({"input": each.name, **fields}) if as_json else f"{each.name}: {text}"


def _with_progress(inputs: Sequence[Input]) -> Iterator[tuple[Input, Callable[[], AbstractContextManager[object]]]]:
    """Each input, and a context in which printing does not break the bar."""
    if len(inputs) < 2 or not output.on_a_terminal():
        return ((each, nullcontext) for each in inputs)
    from tqdm import tqdm

    return ((each, tqdm.external_write_mode) for each in tqdm(inputs, unit="koan", leave=False))
