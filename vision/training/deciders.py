"""Trains the three small networks that come after the search, on the same specimens."""

from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from vision.differences import Differences
from vision.evidence import Eye
from vision.mat_colour import COLOUR_WEIGHTS
from vision.seams import SEAM_WEIGHTS
from vision.tiebreak import TIEBREAK_WEIGHTS
from vision.training import colour_learning, seam_learning, tiebreak_learning
from vision.training.specimens import specimen


def write_deciders(eye: Eye, mat_eye: Eye, seeds: Iterable[int], folder: Path, further: bool = False) -> None:
    """Half the koans are cut up. Those do not teach the tie-break, which also learns how common each koan is.

    With `further`, each network goes on from the weights that ship.
    """
    seams: list[seam_learning.Lesson] = []
    ties: list[Differences] = []
    colourings: list[colour_learning.Lesson] = []
    for seed in tqdm(seeds, disable=None):
        cut_up, one_view_too = seed % 2 == 1, seed % 3 == 0
        fit, colours = specimen(eye, mat_eye, seed, cut_up)
        if fit.sights:
            seams.append(seam_learning.lesson(fit))
            ties += [] if cut_up else tiebreak_learning.lessons_from(fit, one_view_too)
            colourings += colour_learning.lessons_from(fit, colours, one_view_too) if fit.on_print else []
    seam_network = seam_learning.trained(seams, after=SEAM_WEIGHTS if further else None)
    seam_learning.export_seams(seam_network, folder / SEAM_WEIGHTS.name)
    tiebreak_network = tiebreak_learning.trained(ties, after=TIEBREAK_WEIGHTS if further else None)
    tiebreak_learning.export_tiebreak(tiebreak_network, ties[0], folder / TIEBREAK_WEIGHTS.name)
    colour_network = colour_learning.trained(colourings, after=COLOUR_WEIGHTS if further else None)
    colour_learning.export_colours(colour_network, colourings[0], folder / COLOUR_WEIGHTS.name)
