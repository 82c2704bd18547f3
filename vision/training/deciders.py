"""Trains the two small networks that come after the search, on the same specimens."""

from pathlib import Path

from tqdm import trange

from vision.differences import Differences
from vision.evidence import Eye
from vision.seams import SEAM_WEIGHTS
from vision.tiebreak import TIEBREAK_WEIGHTS
from vision.training import seam_learning, tiebreak_learning
from vision.training.specimens import specimen


def write_deciders(eye: Eye, mat_eye: Eye, koans: int, folder: Path) -> None:
    """Half the koans are cut up. Those teach only seams, as the tie-break also learns how common each koan is."""
    seams: list[seam_learning.Lesson] = []
    ties: list[Differences] = []
    for seed in trange(koans, disable=None):
        cut_up = seed % 2 == 1
        fit = specimen(eye, mat_eye, seed, cut_up)
        if fit.sights:
            seams.append(seam_learning.lesson(fit))
            ties += [] if cut_up else tiebreak_learning.lessons_from(fit, one_view_too=seed % 3 == 0)
    seam_learning.export_seams(seam_learning.trained(seams), folder / SEAM_WEIGHTS.name)
    tiebreak_learning.export_tiebreak(tiebreak_learning.trained(ties), ties[0], folder / TIEBREAK_WEIGHTS.name)
