"""Turns a photo file, as any camera or editor saves it, into the one form that the reader takes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import SEEK_END, BytesIO
from math import ceil, floor
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pi_heif  # type: ignore[import-untyped, unused-ignore]
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, JpegImagePlugin, UnidentifiedImageError

from vision.srgb import Profile, opaque, srgb_converter

LONG_SIDE = 2048
MAX_BYTES = 100_000_000
MAX_SIDE = 30_000

_MEGABYTES_AT_LIMIT = 240
# What each decoder can do in about that much. Only a baseline JPEG can be decoded at a fraction of its size.
MAX_MEGAPIXELS = {"JPEG": 250, "progressive JPEG": 70, "PNG": 52, "HEIC": 52, "WebP": 14}

# Pillow's own limit would refuse a 200 MP phone photo; the limits above take its place.
Image.MAX_IMAGE_PIXELS = None

_LEAST_DRAFT_SIDE = 1500  # a JPEG is halved while decoding, for as long as this much is left
_STRIP_ROWS = 64
_FILTER_REACH = 2  # of bicubic resampling, in output pixels


class PhotoError(ValueError):
    """The file cannot be used as a photo."""


class _Decoded(NamedTuple):
    size: tuple[int, int]
    rows: Callable[[int, int], Image.Image]
    profile: Profile
    orientation: int


class _Header(NamedTuple):
    """`weight` is the memory that a pixel of this file takes, against the usual for its kind."""

    kind: str
    size: tuple[int, int]
    weight: float
    decode: Callable[[], _Decoded]

    @property
    def share_of_limit(self) -> float:
        return self.size[0] * self.size[1] * self.weight / (MAX_MEGAPIXELS[self.kind] * 1e6)


def load_photo(source: Path | str | bytes) -> NDArray[np.uint8]:
    """An upright sRGB array, height x width x RGB, at most `LONG_SIDE` long. The format is told from the bytes."""
    with _opened(source) as file:
        image = _shrunk(_header(file).decode())
    return np.array(image)


def decoding_megabytes(source: Path) -> float:
    """About how much memory `load_photo` takes beyond that of its result, told from the header."""
    with _opened(source) as file:
        header = _header(file)
    return 0 if header.kind == "JPEG" else header.share_of_limit * _MEGABYTES_AT_LIMIT


@contextmanager
def _opened(source: Path | str | bytes) -> Iterator[BinaryIO]:
    try:
        with BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
            yield file
    except PhotoError:
        raise
    except UnidentifiedImageError:
        raise PhotoError("not a JPEG, PNG, WebP or HEIC picture") from None
    except Exception as error:  # on damaged bytes the decoders raise anything from SyntaxError to IndexError
        raise PhotoError(getattr(error, "strerror", None) or "the picture is damaged or cut short") from error


def _header(file: BinaryIO) -> _Header:
    """Refuses what is over a limit, before any pixel is decoded."""
    length = file.seek(0, SEEK_END)
    if length == 0:
        raise PhotoError("the file is empty")
    if length > MAX_BYTES:
        raise PhotoError(f"the file is {length / 1e6:.0f} MB; the limit is {MAX_BYTES // 10**6} MB")
    file.seek(0)
    header = _heic_header(file) if pi_heif.is_supported(file) else _pillow_header(file)
    if header.share_of_limit > 1 or max(header.size) > MAX_SIDE:
        kind, (width, height), weight, _ = header
        raise PhotoError(
            f"{width} x {height} pixels is too large; the limit for this {kind} is"
            f" {MAX_MEGAPIXELS[kind] / weight:.0f} megapixels and {MAX_SIDE:,} pixels a side"
        )
    return header


def _pillow_header(file: BinaryIO) -> _Header:
    image = Image.open(file, formats=["JPEG", "PNG", "WEBP"])
    decode = partial(_decode_with_pillow, image)
    if not isinstance(image, JpegImagePlugin.JpegImageFile):
        return _Header("PNG" if image.format == "PNG" else "WebP", image.size, 1, decode)
    if not image.info.get("progressive"):
        return _Header("JPEG", image.size, 1, decode)
    samples = [across * down for _, across, down, _ in image.layer]
    usual_samples_a_pixel = 1.5  # memory goes by samples, and full-resolution colour has twice as many
    weight = max(1, sum(samples) / max(1, *samples) / usual_samples_a_pixel)
    return _Header("progressive JPEG", image.size, weight, decode)


def _decode_with_pillow(image: Image.Image) -> _Decoded:
    share = _LEAST_DRAFT_SIDE / max(image.size)
    image.draft(None, (max(1, floor(image.width * share)), max(1, floor(image.height * share))))
    image.load()
    return _Decoded(
        image.size,
        lambda top, bottom: image.crop((0, top, image.width, bottom)),
        image.info.get("icc_profile"),
        image.getexif().get(ExifTags.Base.Orientation, 1),
    )


def _heic_header(file: BinaryIO) -> _Header:
    heif = pi_heif.open_heif(file)
    return _Header("HEIC", heif.size, 2 if heif.info["bit_depth"] > 8 else 1, partial(_decode_heic, heif))


def _decode_heic(heif: Any) -> _Decoded:
    """Reads rows straight from libheif's buffer, where Pillow's plug-in would copy the whole picture."""
    stride = heif.stride  # this decodes the picture

    def rows(top: int, bottom: int) -> Image.Image:
        pixels = bytes(heif.data[top * stride : bottom * stride])  # a copy: the buffer dies with `heif`
        return Image.frombytes(heif.mode, (heif.size[0], bottom - top), pixels, "raw", heif.mode, stride)

    tagged_p3 = heif.info.get("nclx_profile", {}).get("color_primaries") == pi_heif.HeifColorPrimaries.SMPTE_EG_432_1
    profile: Profile = heif.info.get("icc_profile") or ("Display P3" if tagged_p3 else None)
    return _Decoded(heif.size, rows, profile, orientation=1)  # libheif has turned it already


def _shrunk(decoded: _Decoded) -> Image.Image:
    """Converts and shrinks a strip at a time, so that no second full-size picture is ever held."""
    share = min(1, LONG_SIDE / max(decoded.size))
    width, height = (max(1, round(side * share)) for side in decoded.size)
    source_width, source_height = decoded.size
    to_srgb = srgb_converter(decoded.profile, opaque(decoded.rows(0, 1)).mode)
    image = Image.new("RGB", (width, height))
    for top in range(0, height, _STRIP_ROWS):
        bottom = min(top + _STRIP_ROWS, height)
        first = max(0, floor((top - _FILTER_REACH) * source_height / height))
        last = min(source_height, ceil((bottom + _FILTER_REACH) * source_height / height))
        box = (0, top * source_height / height - first, source_width, bottom * source_height / height - first)
        strip = opaque(decoded.rows(first, last)).resize((width, bottom - top), Image.Resampling.BICUBIC, box)
        image.paste(to_srgb(strip), (0, top))
    image.getexif()[ExifTags.Base.Orientation] = decoded.orientation
    del decoded
    ImageOps.exif_transpose(image, in_place=True)
    return image
