"""Brings any pixel format and colour space to opaque 8-bit sRGB."""

from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import Literal

import numpy as np
from PIL import Image, ImageCms

Profile = bytes | Literal["Display P3"] | None
"""An ICC profile, or the name that a HEIC file can give in place of one."""

# Display P3 differs from sRGB in its primaries alone. This acts on linear light.
_P3_TO_SRGB = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]], np.float32)


def opaque(image: Image.Image) -> Image.Image:
    """8-bit grey, RGB or CMYK, with white behind anything transparent."""
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def srgb_converter(profile: Profile, mode: str) -> Callable[[Image.Image], Image.Image]:
    if isinstance(profile, bytes):
        with suppress(ImageCms.PyCMSError):  # as in a browser, a broken profile counts as none
            return ImageCms.buildTransform(BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB").apply
    return _from_display_p3 if profile == "Display P3" else _untagged


def _untagged(image: Image.Image) -> Image.Image:
    return image.convert("RGB")


def _from_display_p3(image: Image.Image) -> Image.Image:
    coded = np.asarray(image.convert("RGB"), np.float32) / 255
    light = np.where(coded < 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    light = np.clip(light @ _P3_TO_SRGB.T, 0, 1)
    coded = np.where(light < 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return Image.fromarray(np.rint(coded * 255).astype(np.uint8))
