"""`python -m vision.training` renders, trains and exports the network, then fits the worths of its clues."""

import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
from tqdm import tqdm

from vision.evidence import WEIGHTS, Network
from vision.training import learning, samples
from vision.training.crops import write_shard
from vision.training.portraits import write_set
from vision.training.weighing import write_worths
from vision.worths import WORTHS_FILE


@click.command(help="Repeat the reader's training. An interrupted run goes on where it stopped.")
@click.option("--folder", type=Path, default="runs", show_default=True, help="For the crops and the checkpoint.")
@click.option("--shards", default=400, show_default=True, help="Of 250 crops and 46 MB each.")
@click.option("--steps", default=36000, show_default=True)
@click.option("--contests", default=900, show_default=True, help="Koans on which to fit the worths.")
@click.option("--into", type=Path, default=WEIGHTS.parent, help="For the network and the worths.  [default: vision/]")
@click.option("--sample-images", type=Path, help="Also render the sample pictures into this folder.")
def main(folder: Path, shards: int, steps: int, contests: int, into: Path, sample_images: Path | None) -> None:
    crops = folder / "crops"
    for each in (crops, into):
        each.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(tqdm(pool.map(partial(write_shard, crops), range(shards)), "rendering", shards, disable=None))
    shutil.copy(learning.train(folder, steps), into / WEIGHTS.name)
    write_worths(Network(into / WEIGHTS.name), contests, into / WORTHS_FILE.name)
    if sample_images:
        write_set(sample_images, samples.SITTINGS, samples.SEED)


if __name__ == "__main__":
    main()
