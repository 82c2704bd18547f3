"""Renders fresh labelled koans for measuring the reader: python benchmarks/render_koans.py FOLDER [COUNT] [SEED]"""

from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from vision.training.portraits import random_sitting, write_set


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.argument("count", default=150)
@click.argument("seed", default=1)
def main(folder: Path, count: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    write_set(folder, (random_sitting(rng, f"{number:04}") for number in tqdm(range(count), disable=None)), seed)


if __name__ == "__main__":
    main()
