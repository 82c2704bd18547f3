"""`python -m vision.training` renders, trains and exports the network, then renders the sample pictures."""

import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
from tqdm import tqdm

from vision.evidence import WEIGHTS
from vision.training import learning, samples
from vision.training.crops import write_shard
from vision.training.portraits import write_set


@click.command(help="Repeat the network's training. An interrupted run goes on where it stopped.")
@click.option("--folder", type=Path, default="runs", show_default=True, help="For the crops and the checkpoint.")
@click.option("--shards", default=240, show_default=True, help="Of 250 crops and 46 MB each.")
@click.option("--steps", default=16500, show_default=True)
@click.option("--weights", type=Path, default=WEIGHTS, help="Where the network goes.  [default: the package's own]")
@click.option("--sample-images", type=Path, help="Also render the sample pictures into this folder.")
def main(folder: Path, shards: int, steps: int, weights: Path, sample_images: Path | None) -> None:
    crops = folder / "crops"
    crops.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(tqdm(pool.map(partial(write_shard, crops), range(shards)), "rendering", shards, disable=None))
    shutil.copy(learning.train(folder, steps), weights)
    if sample_images:
        write_set(sample_images, samples.SITTINGS, samples.SEED)


if __name__ == "__main__":
    main()
