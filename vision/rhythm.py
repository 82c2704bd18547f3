"""Measures the studs of a koan seen from the side, as a ripple along its outline in the photo's own pixels.

Side-on, two bricks with a fine seam look just like one of twice the size, and the studs may barely show. Their
spacing still gives the scale, and the side that they are on gives "up".
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Mask
from vision.evidence import Evidence

_PERIODS = np.exp(np.linspace(np.log(0.36), np.log(2.3), 70))  # as multiples of the pitch that the network reports
_NEAR = np.array([0.0, 0.05, 0.1, 0.16, 0.24])  # outside the outline, likewise
_FAR = np.array([0.5, 0.65, 0.8])  # where a patterned table shows its own ripple
_SAMPLES_PER_PITCH = 24
_LEAST_NOISE = 0.5
_CHANCE = 0.36  # the share of a strip's variance that some ripple explains by luck
_FUNDAMENTAL = 0.1
_LEAST_MERIT = 0.55


@dataclass(frozen=True)
class Rhythm:
    pitch_px: float  # in the photo
    up: Floats  # a unit vector in the photo


def _sides(mask: Mask, pitch: float) -> Iterator[tuple[Floats, Floats]]:
    """The ends of each straight run of the outline, with the outside on the right as the picture shows it."""
    contour = max(cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    points, corners = contour.reshape(-1, 2), cv2.approxPolyDP(contour, 2.0, True).reshape(-1, 2)
    places = np.sort([np.abs(points - corner).sum(axis=1).argmin() for corner in corners])
    for first, last in zip(places, [*places[1:], places[0] + len(points)], strict=True):
        run = points[np.arange(first, last + 1) % len(points)] + 0.5
        if np.linalg.norm(run[-1] - run[0]) > 1.2 * pitch and len(run) > 8:
            line = cv2.fitLine(run[2:-2].astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).ravel()
            start, end = (line[2:] + line[:2] * ((point - line[2:]) @ line[:2]) for point in (run[0], run[-1]))
            yield start, end


def _detrended(strips: Floats) -> Floats:
    trend = np.linalg.qr(np.vander(np.linspace(0, 1, strips.shape[1]), 4))[0]
    return np.asarray(strips - trend @ (trend.T @ strips))


def _merits(strips: Floats, noise: float) -> Floats:
    """For each period, how well and for how many cycles a ripple explains the best strip of (strip, sample, RGB)."""
    count, wavelengths = strips.shape[1], _PERIODS * _SAMPLES_PER_PITCH
    waves = np.exp(2j * np.pi * np.arange(count) / wavelengths[:, None])
    power = (np.abs(waves @ strips) ** 2).sum(axis=-1) * 2 / count
    shares = power / ((strips**2).sum(axis=(1, 2)) + count * noise)[:, None]
    return np.asarray(np.maximum(0, shares.max(axis=0) - _CHANCE) * np.maximum(0, count / wavelengths - 1.2))


def stud_rhythm(evidence: Evidence, mask: Mask, pitch: float) -> Rhythm | None:
    """`pitch` is the network's, in pixels of the evidence."""
    zoom = _SAMPLES_PER_PITCH / pitch
    pixels = cv2.GaussianBlur(evidence.pixels(zoom).astype(np.float32), (0, 0), 0.8)
    outwards, near, far = [], [], []
    for start, end in _sides(mask, pitch):
        length = float(np.linalg.norm(end - start))
        way = (end - start) / length
        outwards.append(np.array([-way[1], way[0]]))
        line = start + np.outer(np.arange(1, length * zoom - 1) / zoom, way)
        spots = (line + np.outer(np.concatenate([_NEAR, _FAR]) * pitch + 0.5, outwards[-1])[:, None]) * zoom - 0.5
        x, y = np.moveaxis(spots, -1, 0).astype(np.float32)
        strips = _detrended(cv2.remap(pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
        near.append(strips[: len(_NEAR)])
        far.append((strips[len(_NEAR) :] ** 2).sum(axis=2).mean(axis=1).max())
    if not near:
        return None
    noise = _LEAST_NOISE + 2.5 * float(np.percentile(far, 35))
    pooled = (np.array(outwards) @ np.array(outwards).T > 0.95) @ np.array([_merits(strips, noise) for strips in near])
    side, period = np.unravel_index(pooled.argmax(), pooled.shape)
    if pooled[side, period] < _LEAST_MERIT:
        return None
    # A stud's two shaded flanks also ripple at half its spacing.
    doubles = pooled[side] * (np.abs(_PERIODS / _PERIODS[period] - 2) < 0.1)
    if doubles.max() > _FUNDAMENTAL * pooled[side, period]:
        period = doubles.argmax()
    return Rhythm(float(_PERIODS[period] * pitch / evidence.scale[0]), outwards[side])
