"""Renders fresh labelled koans for measuring the reader."""

from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from vision.training.portraits import random_sitting, write_set


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--count", default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--mat", is_flag=True, help="Stand them on the printed mat.")
def main(folder: Path, count: int, seed: int, mat: bool) -> None:
    rng = np.random.default_rng(seed)
    sittings = (random_sitting(rng, f"{number:04}", mat) for number in range(count))
    write_set(folder, tqdm(sittings, total=count, disable=None), seed)


if __name__ == "__main__":
    main()
