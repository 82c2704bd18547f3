"""Weighs measured colours against the palette, over every light under which the photo might have been taken.

One light falls on all the pieces and on the table, so each helps to name the others: the network sees only one spot.
"""

from itertools import product

import numpy as np

from referee.catalogue import COLOURS
from vision.arrays import Floats
from vision.palette import SHADES

_SHADES = np.concatenate([SHADES[name] for name in COLOURS])
_FIRST_SHADES = np.cumsum([0, *(len(SHADES[name]) for name in COLOURS)])[:-1]
_SHADE_SHARES = np.concatenate([(w := 0.7 ** np.arange(len(SHADES[name]))) / w.sum() for name in COLOURS])

# A light is a log level (of a white card, with 1 for the brightest pixel), a warmth and a tint.
_LIGHTS = np.array(list(product(np.linspace(-2.2, 0.8, 16), np.linspace(-0.35, 0.65, 11), (-0.1, 0, 0.1))))
_WHITES = np.exp(_LIGHTS[:, :1] + np.outer(_LIGHTS[:, 1], [0.8, 0, -1.2]) + np.outer(_LIGHTS[:, 2], [-0.5, 1, -0.5]))
_GLARE = 0.018
_DARK = 0.012  # below this, a channel is mostly noise


def _features(light: Floats) -> Floats:
    """Log brightness, and two axes of chroma that do not change with it."""
    root = np.sqrt(np.minimum(light, 1) + _DARK)
    r, g, b = np.moveaxis(root / root.mean(axis=-1, keepdims=True), -1, 0)
    return np.stack([2 * np.log(root.mean(axis=-1)), (r - g) / 2**0.5, (r + g - 2 * b) / 6**0.5], axis=-1)


_EXPECTED = _features(_WHITES[:, None] * (_SHADES + _GLARE))


def _heavy_tailed(square: Floats) -> Floats:
    return np.asarray((1 + square / 8) ** -5.5)


def _light_odds(table: Floats) -> Floats:
    """Cameras mostly get exposure and white nearly right, and tables are mostly pale, and grey or warm."""
    level, warmth, tint = _LIGHTS.T
    usual = _heavy_tailed(((level + 0.4) / 0.5) ** 2 + ((warmth - 0.04) / 0.13) ** 2 + (tint / 0.07) ** 2)
    albedo = table / _WHITES
    _, red, yellow = _features(albedo / albedo.max(axis=1, keepdims=True)).T
    brightest = albedo.max(axis=1)
    neutral = np.exp(-0.5 * ((red / 0.02) ** 2 + (yellow / 0.03) ** 2)) * (0.25 + 3 * np.minimum(brightest, 0.7) ** 2)
    wooden = np.exp(-0.5 * (((red - 0.9 * yellow) / 0.05) ** 2)) * (yellow > 0.02) * 0.3
    return np.asarray(usual * (0.06 + neutral + wooden) / (1 + (brightest / 0.92) ** 14))


def measured_odds(pieces: Floats, exposures: Floats, table: Floats, priors: Floats) -> Floats:
    """How well each colour name explains each piece, as (piece, colour).

    `pieces` and `table` are linear RGB. `exposures` is 1 for a piece in full light, down to 0 for one that may be in
    shadow. `priors` is what is believed of each piece already; it helps only to find the light.
    """
    misses = _features(pieces)[:, None, None] - _EXPECTED
    shadow = (1 - exposures)[:, None, None]
    brightness = (misses[..., 0] + 0.35 * shadow) / (0.2 + 0.2 * shadow)
    # A camera's saturation varies more than its hues do, and dark pieces take their hue from what they reflect.
    chroma = _EXPECTED[..., 1:]
    vividness = np.linalg.norm(chroma, axis=-1)
    along = (misses[..., 1:] * chroma).sum(axis=-1) / (vividness + 1e-6)
    across = np.sqrt(np.maximum((misses[..., 1:] ** 2).sum(axis=-1) - along**2, 0))
    base = 0.03 + 0.015 * shadow + 0.012 * np.maximum(0, -_EXPECTED[..., 0] - 1.2)
    spread_along, spread_across = base + 0.2 * vividness, base + 0.07 * vividness
    square = brightness**2 + (along / spread_along) ** 2 + (across / spread_across) ** 2
    by_shade = _heavy_tailed(square) / (spread_along * spread_across) * _SHADE_SHARES + 1e-6
    by_name = np.add.reduceat(by_shade, _FIRST_SHADES, axis=-1)
    # Pieces of one colour repeat one another's errors, so many count for less than their number.
    votes = np.log((by_name * priors[:, None]).sum(axis=-1)) * min(1, 2 / len(pieces) ** 0.7)
    others = np.log(_light_odds(table) + 1e-12) + votes.sum(axis=0) - votes
    return np.asarray(np.einsum("pl,plc->pc", np.exp(others - others.max(axis=1, keepdims=True)), by_name))
