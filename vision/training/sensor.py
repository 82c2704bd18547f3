"""What a camera does to light: exposure, white balance, tone, blur, noise, sharpening and JPEG."""

import cv2
import numpy as np
from numpy.random import Generator
from scipy.special import expit, logit

from calibration.arrays import LINEAR
from calibration.contrast import contrast_of
from calibration.mat import STAGE_GREY
from calibration.white import unclipped
from vision.arrays import Floats
from vision.on_mat import in_usual_light
from vision.training.staging import log_uniform

_GREY = LINEAR[STAGE_GREY]


def _toned(rng: Generator, light: Floats, rough: float) -> Floats:
    level = float(light[::4, ::4].mean()) ** rng.uniform(0.2, 0.8)
    gain = 0.51 / level * np.exp(rng.normal(-0.14, 0.3 * rough) - (rng.random() < 0.07 * rough) * rng.uniform(0, 1.2))
    if rng.random() < 0.2 * rough:  # the meter makes a white table grey, and burns out bricks on a dark one
        gain = min(3.5, log_uniform(rng, 0.15, 0.36) / float(light[::4, ::4].mean()))
    cast = rng.choice([0.04, 0.1, 0.22]) * rough
    balance = np.exp(rng.normal(0.25 * cast, cast) * np.array([0.8, 0, -1.2]) + rng.normal(0, cast / 4, 3))
    ramps = [np.exp(np.linspace(-1, 1, n, dtype=np.float32) * np.float32(rng.normal(0, 0.1))) for n in light.shape[:2]]
    vivid = float(np.exp(rng.normal(0, 0.16 * rough)))
    mixing = (vivid * np.eye(3) + (1 - vivid) / 3 + rng.normal(0, 0.012 * rough, (3, 3))) * gain * balance
    exposed = cv2.transform(light * np.outer(*ramps)[..., None], mixing)
    exposed = np.maximum(exposed + np.float32(rng.uniform(-0.004, 0.03) * rng.random() ** 2), 1e-5)
    shoulder = np.float32(rng.choice([0, rng.uniform(0, 0.8)]))
    compressed = exposed * (1 + shoulder / 3) / (1 + shoulder * exposed)
    return np.asarray(np.minimum(cv2.pow(compressed, float(np.exp(rng.normal(0, 0.11 * rough))) / 2.2), 1))


def _jpeg(picture: Floats, quality: int) -> Floats:
    _, data = cv2.imencode(
        ".jpg", cv2.convertScaleAbs(picture[..., ::-1], alpha=255), [cv2.IMWRITE_JPEG_QUALITY, quality]
    )
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB), np.float32) / 255


def photographed(rng: Generator, light: Floats, rough: float = 1.0) -> Floats:
    """From linear RGB to sRGB in 0-1. `rough` scales how far the camera strays from a good one."""
    picture, size = _toned(rng, light, rough), light.shape[1::-1]
    if rng.random() < 0.45 * rough:
        picture = cv2.GaussianBlur(picture, (0, 0), log_uniform(rng, 0.4, 1.3), sigmaY=log_uniform(rng, 0.4, 1.3))
    if rng.random() < 0.28 * rough:  # a small or distant koan, which the reader enlarges
        scale = log_uniform(rng, 0.28, 0.85)
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grain = rng.standard_normal((*picture.shape[:2], rng.choice([1, 3])), dtype=np.float32)
    picture = picture + grain * np.float32(log_uniform(rng, 0.0008, 0.007 if rng.random() < 0.8 else 0.03))
    if rng.random() < 0.4 * rough:  # a phone's noise reduction leaves soft blotches
        coarse = rng.standard_normal((*(np.array(picture.shape[:2]) / rng.uniform(1.3, 4)).astype(int), 3), np.float32)
        coarse = (0.5 * coarse + coarse[..., :1]) * np.float32(log_uniform(rng, 0.0015, 0.009))
        picture = picture + cv2.resize(coarse, picture.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.35:
        sharpening = rng.uniform(0.2, 1.3)
        picture = cv2.addWeighted(picture, 1 + sharpening, cv2.GaussianBlur(picture, (0, 0), 1.1), -sharpening, 0)
    picture = np.clip(picture, 0, 1)
    if picture.shape[1::-1] != size or rng.random() < 0.3:
        picture = _jpeg(picture, int(rng.integers(55, 98)))
    return np.clip(cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC), 0, 1)


def _with_contrast(rng: Generator, picture: Floats) -> Floats:
    """Phones and the Pi's cameras bend sRGB into an S. That makes dark colours more vivid, and tints what is shaded."""
    steepness, pivot = rng.uniform(1, 1.6), logit(rng.uniform(0.3, 0.55))
    return np.asarray(expit(pivot + steepness * (logit(picture) - pivot)))


def photographed_on_mat(rng: Generator, light: Floats, paper: Floats) -> Floats:
    """As the reader hands it to the mat's network: balanced by what the same camera made of the paper."""
    rows, columns = light.shape[:2]
    if rng.random() < 0.35:  # shot noise, which the blur and the noise reduction below turn into mottling
        grain = rng.standard_normal((rows, columns, 1), np.float32) * np.float32(log_uniform(rng, 0.006, 0.05))
        light = light + grain * np.sqrt(np.abs(light))
    light = cv2.GaussianBlur(light, (0, 0), rng.uniform(0.1, 0.75))  # the whole mat is seldom in focus
    swatches = np.repeat([paper, paper * _GREY], columns // 2, axis=0)
    picture = photographed(rng, np.vstack([light, light[-4:], [swatches] * 12], dtype=np.float32), rng.uniform(0.3, 1))
    levels = np.rint(255 * (_with_contrast(rng, picture) if rng.random() < 0.5 else picture)).astype(np.uint8)
    if rng.random() < 0.25:  # a camera quietens its noise, and faint seams with it
        levels = cv2.bilateralFilter(levels, 5, rng.uniform(3, 12), 1.5)
    white, grey = np.median(LINEAR[levels[-6:]].reshape(6, 2, -1, 3), axis=(0, 2))
    white = unclipped(white, grey / _GREY)
    contrast = contrast_of((grey[None] + 1e-3) / (white + 1e-3), ink=log_uniform(rng, 0.01, 0.07))
    return np.asarray(in_usual_light(levels[:rows], white, 0, contrast) / np.float32(255))
