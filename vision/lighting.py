"""Weighs measured colours against the palette, over every light under which the photo might have been taken.

One light falls on all the pieces and on the table, so each helps to name the others: the network sees only one spot.
"""

from functools import lru_cache
from itertools import product

import numpy as np

from referee.catalogue import COLOURS
from vision.arrays import Floats, compiled, inlined
from vision.palette import SHADES

RealColours = tuple[tuple[str, tuple[float, float, float]], ...]
"""Names, and the linear RGB that calibration measured for them with paper as 1."""

_REAL_SHARE = 0.8  # a box may hold other shades than the brick that was measured
_SHADES = np.concatenate([SHADES[name] for name in COLOURS])
_NAMES = np.repeat(np.arange(len(COLOURS)), [len(SHADES[name]) for name in COLOURS])
_SHADE_SHARES = np.concatenate([(w := 0.7 ** np.arange(len(SHADES[name]))) / w.sum() for name in COLOURS])
# What a face mirrors of the room adds white to it: from next to nothing, up to a window.
_GLARES, _GLARE_SHARES = np.array([0.003, 0.02, 0.07, 0.2]), np.array([0.3, 0.5, 0.14, 0.06])

# A light is a log level (of a white card, with 1 for the brightest pixel), a warmth and a tint.
_LIGHTS = np.array(list(product(np.linspace(-2.2, 0.8, 13), np.linspace(-0.35, 0.65, 9), (-0.1, 0, 0.1))))
_WHITES = np.exp(_LIGHTS[:, :1] + np.outer(_LIGHTS[:, 1], [0.8, 0, -1.2]) + np.outer(_LIGHTS[:, 2], [-0.5, 1, -0.5]))
_PAPER = np.array([0.82, 0.82, 0.83])
_UNLIKELY_LIGHT = 3e-4  # of the likeliest: leaving these out saves most of the time
_DARK = 0.012  # below this, a channel is mostly noise


def tone_features(light: Floats) -> Floats:
    """Log brightness, and two axes of chroma that do not change with it."""
    root = np.sqrt(np.minimum(light, 1) + _DARK)
    r, g, b = np.moveaxis(root / root.mean(axis=-1, keepdims=True), -1, 0)
    return np.stack([2 * np.log(root.mean(axis=-1)), (r - g) / 2**0.5, (r + g - 2 * b) / 6**0.5], axis=-1)


@lru_cache(maxsize=4)
def _palette(real: RealColours) -> tuple[Floats, Floats, Floats]:
    """The features (feature, shade and glare, light); each shade's share of its name; and that name."""
    names = np.array([COLOURS.index(name) for name, _ in real], int)
    measured = np.reshape([colour for _, colour in real], (-1, 3)) * _PAPER
    shades = np.concatenate([_SHADES, np.maximum(measured - _GLARES[1], _GLARES[0])])
    shares = np.append(_SHADE_SHARES * (1 - _REAL_SHARE * np.isin(_NAMES, names)), [_REAL_SHARE] * len(real))
    expected = tone_features(_WHITES[:, None] * (shades[:, None] + _GLARES[:, None]).reshape(-1, 3)).T
    return expected, np.outer(shares, _GLARE_SHARES).ravel(), np.append(_NAMES, names).repeat(len(_GLARES))


@inlined
def _heavy_tailed(square: Floats) -> Floats:
    return 1 / (1 + square / 8) ** 5


def lights_by_table(table: Floats) -> Floats:
    """Cameras mostly get exposure and white nearly right, and tables are mostly pale, and grey or warm."""
    level, warmth, tint = _LIGHTS.T
    usual = _heavy_tailed(
        ((level + 0.4) / np.where(level < -0.4, 0.75, 0.5)) ** 2 + ((warmth - 0.04) / 0.13) ** 2 + (tint / 0.07) ** 2
    )
    albedo = table / _WHITES
    _, red, yellow = tone_features(albedo / albedo.max(axis=1, keepdims=True)).T
    brightest = albedo.max(axis=1)
    neutral = np.exp(-0.5 * ((red / 0.02) ** 2 + (yellow / 0.03) ** 2)) * (0.25 + 3 * np.minimum(brightest, 0.7) ** 2)
    wooden = np.exp(-0.5 * (((red - 0.9 * yellow) / 0.05) ** 2)) * (yellow > 0.02) * 0.3
    return np.asarray(usual * (0.06 + neutral + wooden) / (1 + (brightest / 0.92) ** 14))


def lights_by_paper(paper: Floats, level: bool = True) -> Floats:
    """Where the linear RGB of white paper is known. An upright face mostly gets less light than a level one."""
    red, green, blue = np.log(paper / _PAPER + 1e-4)
    warmth = (red - blue) / 2
    tint = (green - red + 0.8 * warmth) / 1.5
    dimming, spreads = (0.0, (0.25, 0.07, 0.06)) if level else (0.75, (0.8, 0.09, 0.08))
    misses = (_LIGHTS - (green - tint - dimming, warmth, tint)) / spreads
    return _heavy_tailed((misses**2).sum(axis=1))


@compiled
def _add_likelihoods(
    seen: Floats, shadow: float, expected: Floats, shares: Floats, names: Floats, odds: Floats
) -> None:
    """Of one face's features, into `odds` (colour name, light)."""
    for shade in range(len(shares)):
        levels, reds, yellows, named = expected[0, shade], expected[1, shade], expected[2, shade], odds[names[shade]]
        for light in range(len(named)):
            level, red, yellow = levels[light], reds[light], yellows[light]
            darker = level - 0.35 * shadow - seen[0]
            brightness = darker / (0.2 + 0.2 * shadow + 0.1 * (darker > 0))
            # A camera's saturation varies more than its hues do, and dark pieces take their hue from what they reflect.
            vividness = np.sqrt(red * red + yellow * yellow) + 1e-6
            along = (seen[1] * red + seen[2] * yellow) / vividness - vividness
            across = (seen[1] * yellow - seen[2] * red) / vividness
            base = 0.028 + 0.015 * shadow + 0.01 * max(0.0, -level - 1.2)
            spread_along, spread_across = base + 0.14 * vividness, base + 0.06 * vividness
            square = brightness**2 + (along / spread_along) ** 2 + (across / spread_across) ** 2
            named[light] += shares[shade] * _heavy_tailed(square) / (spread_along * spread_across)


def measured_odds(faces: Floats, exposures: Floats, lights: Floats, priors: Floats, real: RealColours = ()) -> Floats:
    """How well each colour name explains each face, as (face, colour).

    `faces` are linear RGB, and `lights` the odds of each light. `exposures` is 1 for a face in full light, down
    to 0 for one that may be in shadow. `priors` is what is believed of each face already; it helps only to
    find the light.
    """
    likely = lights > _UNLIKELY_LIGHT * lights.max()
    lights, (expected, shares, names) = lights[likely], _palette(real)
    expected, by_name = expected.compress(likely, axis=2), np.full((len(faces), len(COLOURS), len(lights)), 1e-5)
    for seen, exposure, odds in zip(tone_features(faces), exposures, by_name, strict=True):
        _add_likelihoods(seen, 1.0 - exposure, expected, shares, names, odds)
    # Faces of one colour repeat one another's errors, so many count for less than their number.
    votes = np.log((by_name * priors[..., None]).sum(axis=1)) * min(1, 2 / len(faces) ** 0.7)
    others = np.log(lights + 1e-12) + votes.sum(axis=0) - votes
    return np.asarray(np.einsum("pl,pcl->pc", np.exp(others - others.max(axis=1, keepdims=True)), by_name))


def likeness(faces: Floats) -> Floats:
    """For each two faces in one photo, how much likelier their colours are if they have one name than if not."""
    apart = ((tone_features(faces)[:, None] - tone_features(faces)) / np.array([0.4, 0.04, 0.04])) ** 2
    return np.asarray(0.2 + 5 * _heavy_tailed(apart.sum(axis=-1)))
