"""Where pictures are written, without ever replacing a photo."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kiosk.drawing.picture import Picture
from kiosk.drawing.svg import to_svg

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_SIZE = 800

_SIGNATURE = "koan-referee"


class PictureFileError(ValueError):
    """A picture cannot be written where it was asked for."""


class PicturePath(click.Path):
    def __init__(self, *suffixes: str) -> None:
        super().__init__(dir_okay=False, path_type=Path)
        self._suffixes = suffixes

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(value))
        if path.suffix.lower() not in self._suffixes:
            self.fail(f"the name must end in {' or '.join(self._suffixes)}", param, ctx)
        super().convert(path, param, ctx)
        return path


def numbered(path: Path, number: int, total: int) -> Path:
    """With several inputs, out.png becomes out-1.png, out-2.png and so on."""
    return path if total == 1 else path.with_stem(f"{path.stem}-{number:0{len(str(total))}}")


def save_png(image: "Image", path: Path, dpi: float | None = None) -> None:
    """`--show a.png b.png` is an easy slip, so only a picture that was written here may be replaced."""
    from PIL.PngImagePlugin import PngInfo

    info = PngInfo()
    info.add_text("Software", _SIGNATURE)
    with _writing(path):
        if path.exists() and path.stat().st_size and not _was_written_here(path):
            raise PictureFileError(f"{click.format_filename(path)} exists and may be a photo; choose another name")
        image.save(path, "PNG", pnginfo=info, dpi=dpi and (dpi, dpi))


def save_pdf(image: "Image", path: Path, dpi: float) -> None:
    with _writing(path):
        if path.exists() and path.stat().st_size and _SIGNATURE.encode("utf-16-be") not in path.read_bytes():
            raise PictureFileError(f"{click.format_filename(path)} exists and is not a mat; choose another name")
        image.save(path, "PDF", resolution=dpi, quality=98, creator=_SIGNATURE)


def save_picture(picture: Picture, path: Path, size: int = PICTURE_SIZE) -> None:
    """As SVG or as PNG, by the name. `size` is a PNG's longer side."""
    if path.suffix.lower() == ".svg":
        with _writing(path):
            path.write_text(to_svg(picture), encoding="utf-8")
        return
    from kiosk.drawing.raster import to_image

    _, _, width, height = picture.bounds
    scale = size / max(width, height)
    save_png(to_image(picture, max(1, round(width * scale)), max(1, round(height * scale))), path)


def _was_written_here(path: Path) -> bool:
    from PIL import Image, UnidentifiedImageError

    try:
        with Image.open(path, formats=["PNG"]) as image:
            return image.info.get("Software") == _SIGNATURE
    except UnidentifiedImageError:
        return False


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PictureFileError(f"cannot write {click.format_filename(path)}: {error.strerror}") from None
