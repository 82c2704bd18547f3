"""`python -m vision.training` renders, trains and exports the networks, then fits the worths of their clues."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
from numpy.random import Generator
from tqdm import tqdm

from vision.evidence import MAT_WEIGHTS, WEIGHTS, Network
from vision.training import learning, samples
from vision.training.crops import Crop, random_crop, write_shard
from vision.training.deciders import write_deciders
from vision.training.mat_crops import mat_crop
from vision.training.portraits import write_set
from vision.training.weighing import write_worths
from vision.worths import WORTHS_FILE


def _trained(folder: Path, crop: Callable[[Generator], Crop], shards: int, steps: int, after: Path | None) -> Path:
    if after and not steps:
        return after
    (folder / "crops").mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        written = pool.map(partial(write_shard, folder / "crops", crop=crop), range(shards))
        list(tqdm(written, "rendering", shards, disable=None))
    return learning.train(folder, steps, after)


@click.command(help="Repeat the reader's training. An interrupted run goes on where it stopped.")
@click.option("--folder", type=Path, default="runs", show_default=True, help="For the crops and the checkpoints.")
@click.option("--shards", default=400, show_default=True, help="Of 250 crops and 46 MB each.")
@click.option("--steps", default=36000, show_default=True)
@click.option("--mat-shards", default=130, show_default=True)
@click.option("--mat-steps", default=15000, show_default=True)
@click.option("--contests", default=900, show_default=True, help="Koans on which to fit the worths.")
@click.option("--specimens", default=30000, show_default=True, help="Koans on which to learn seams, ties and colours.")
@click.option("--first-specimen", default=0, show_default=True, help="The seed of the first of those koans.")
@click.option("--further", is_flag=True, help="Go on from the shipped weights. A network with 0 steps stays as it is.")
@click.option("--into", type=Path, default=WEIGHTS.parent, help="For the networks and the worths.  [default: vision/]")
@click.option("--sample-images", type=Path, help="Also render the sample pictures into this folder.")
def main(
    folder: Path,
    shards: int,
    steps: int,
    mat_shards: int,
    mat_steps: int,
    contests: int,
    specimens: int,
    first_specimen: int,
    further: bool,
    into: Path,
    sample_images: Path | None,
) -> None:
    into.mkdir(parents=True, exist_ok=True)
    first = _trained(folder, random_crop, shards, steps, WEIGHTS if further else None)
    mats = _trained(folder / "mat", mat_crop, mat_shards, mat_steps, MAT_WEIGHTS if further else first)
    for trained, shipped in ((first, WEIGHTS), (mats, MAT_WEIGHTS)):
        (into / shipped.name).write_bytes(trained.read_bytes())  # the two may be one file
    eye = Network(first)
    write_deciders(eye, Network(mats), range(first_specimen, first_specimen + specimens), into, further)
    write_worths(eye, contests, into / WORTHS_FILE.name)
    if sample_images:
        write_set(sample_images, samples.SITTINGS, samples.SEED)


if __name__ == "__main__":
    main()
