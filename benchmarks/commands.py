"""Start-up time and peak memory of the `koan` command. Linux only: `python benchmarks/commands.py [PHOTO...]`."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from kiosk.samples import SAMPLES

KOAN = Path(sys.executable).with_name("koan")
SAMPLE = SAMPLES / "red-on-blue.jpg"
JUDGE = ("judge", "--rule", "a red brick on a blue one")
STARTS = 7
LARGE_PHOTOS = {
    "12MP.jpg": (4032, 3024),
    "200MP.jpg": (16320, 12240),
    "12MP.png": (4032, 3024),
    "48MP.png": (8064, 6048),
    "12MP.webp": (4032, 3024),
}


def cost(*arguments: str | Path) -> tuple[float, float]:
    """CPU seconds, which other work on the machine changes little, and peak resident megabytes."""
    process = subprocess.Popen([KOAN, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"koan {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def write_large_photos(folder: Path) -> None:
    from PIL import Image

    with Image.open(SAMPLE) as sample:
        for name, size in LARGE_PHOTOS.items():
            sample.resize(size, Image.Resampling.BILINEAR).save(folder / name, quality=90, compress_level=1, method=0)


@click.command(help=__doc__)
@click.argument("photos", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(photos: tuple[Path, ...]) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        koan_file = folder / "koan.json"
        koan_file.write_bytes(subprocess.check_output([KOAN, "read", SAMPLE, "--json"]))  # also fills numba's cache
        starts: dict[str, tuple[str | Path, ...]] = {
            "--help": ("--help",),
            "draw, to SVG": ("draw", koan_file, "-o", folder / "koan.svg"),
            "judge, a koan file": (*JUDGE, koan_file),
        }
        for name, arguments in starts.items():
            click.echo(f"{name:20} {median(cost(*arguments)[0] for _ in range(STARTS)):.2f} s")

        with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts from its parent's, so stay small
            pool.submit(write_large_photos, folder).result()
        for photo in (SAMPLE, *(folder / name for name in LARGE_PHOTOS), *photos):
            (seconds, alone), (_, later) = cost(*JUDGE, photo), cost(*JUDGE, SAMPLE, photo)
            click.echo(f"{photo.name:20} {seconds:.2f} s, {alone:.0f} MB alone, {later:.0f} MB later in a batch")


if __name__ == "__main__":
    main()
