"""`koan mat`: the sheet to print."""

from pathlib import Path

import click
from PIL import Image

from calibration.mat import MARKER_MM, PAPERS_MM, sheet
from kiosk.cli.picture_files import PictureFileError, PicturePath, save_pdf, save_png

_PX_PER_MM = 10  # every edge of the print then falls between pixels


@click.command("mat")
@click.argument("out", metavar="[FILE]", type=PicturePath(".pdf", ".png"), default="koan-mat.pdf")
@click.option("--paper", type=click.Choice(list(PAPERS_MM), case_sensitive=False), default="a4", show_default=True)
def command(out: Path, paper: str) -> None:
    """Write the mat to FILE, a .pdf or a .png; by default koan-mat.pdf. Print it on matt paper, at actual size."""
    save = save_pdf if out.suffix.lower() == ".pdf" else save_png
    try:
        save(Image.fromarray(sheet(_PX_PER_MM, paper)), out, dpi=_PX_PER_MM * 25.4)
    except PictureFileError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Wrote {click.format_filename(out)}. Print it at actual size: a marker is {MARKER_MM:g} mm, 3 studs.")
