"""Reads one photo's blobs as clusters, each with a lattice and a camera of its own."""

from dataclasses import replace

import numpy as np

from vision.baseplates import as_table, baseplate_in
from vision.blobs import Blob
from vision.evidence import Eye
from vision.finding import closer_look
from vision.lattice.first_fit import best_fit, stretch_of
from vision.lattice.search import Fit
from vision.parting import LEAST_SCORE, parted, patches, standing_apart
from vision.view import View

_WRONG_ZOOM = 0.28


def _view(blob: Blob) -> View:
    return View(blob.evidence, blob.mask, blob.pitch, blob.rhythm, blob.mat)


def clusters_in(eye: Eye, blob: Blob) -> list[Fit]:
    whole = best_fit(_view(blob))
    if whole and not blob.rhythm and abs(np.log(stretch_of(whole))) > _WRONG_ZOOM:
        blob = closer_look(eye, blob, stretch_of(whole))
        whole = best_fit(_view(blob))
    wholes = [(blob, whole)]
    if whole and (baseplate := baseplate_in(whole)) is not None:
        bare = as_table(blob.evidence, baseplate)
        standing = [replace(blob, evidence=bare, mask=part) for part in patches(blob.mask & ~baseplate, blob.pitch)]
        wholes = [(part, best_fit(_view(part))) for part in standing]
    fits = [fit for part, whole in wholes if whole for fit in parted(part, whole)]
    return [part for fit in fits for part in standing_apart(fit) if part.score > LEAST_SCORE]
