"""Reproduces docs/figures.md. WORK keeps the renders for the next run.

Each of the LABELLED folders holds more photos to read, with a `labels.jsonl` like that of the sample pictures.
"""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from commands import KOAN
from grading import Json, doubts_a_wrong_piece, is_right, shows_koan
from retouched import CAMERAS
from scipy.stats import binomtest

_HERE = Path(__file__).parent
# Nothing was trained or tuned on these seeds.
_FRESH = {
    "mat": ("render_koans", "--mat", "--count", "300", "--seed", "14"),
    "path-traced": ("path_traced", "--count", "110", "--seed", "5"),
    "table": ("render_koans", "--count", "150", "--seed", "12"),
}
_OTHERS = ("commands", "pages", "long_round", "tables", "years", "evening", "fuzz_api", "fuzz_files")


def run(script: str, *arguments: str | Path) -> None:
    click.echo(f"\n== {script} {' '.join(map(str, arguments))}")
    subprocess.run([sys.executable, _HERE / f"{script}.py", *arguments], check=True)


def read(folder: Path, labels: Sequence[Json], views: int) -> list[Json]:
    with TemporaryDirectory() as scratch:
        koans = [Path(scratch, str(number)) for number in range(len(labels))]
        for koan, label in zip(koans, labels, strict=True):
            koan.mkdir()
            for view, name in enumerate(label["photos"][:views]):
                (koan / str(view)).symlink_to((folder / name).resolve())
        return list(map(json.loads, subprocess.check_output([KOAN, "read", *koans, "--json"]).splitlines()))


def show(name: str, outcomes: Sequence[bool]) -> None:
    if outcomes:
        low, high = binomtest(sum(outcomes), len(outcomes)).proportion_ci()
        share = f"{np.mean(outcomes):.1%} (95%: {low:.1%} to {high:.1%})"
        click.echo(f"  {name:40}{sum(outcomes):4} of {len(outcomes):3}, {share}")


def report(folder: Path, labels: Sequence[Json], views: int) -> None:
    click.echo(f"\n== {folder.name}, {views} view{'s' * (views > 1)}")
    answers, rows = read(folder, labels, views), defaultdict[str, list[bool]](list)
    for label, answer in zip(labels, answers, strict=True):
        right, sure = is_right(label, answer), answer["status"] == "sure"
        settled = label.get("both_suffice" if views > 1 else "first_photo_suffices", True)
        rows["right: " + ("no koan" if not shows_koan(label) else "koans" if settled else "partly hidden")] += [right]
        rows["wrong among the sure"] += [not right] * sure
        if shows_koan(label) and settled and (source := label.get("tags", {}).get("source")):
            rows[f"source {source}"] += [right]
        if label.get("check", "koan") == "koan" and settled:
            rows["sure"] += [sure]
            rows["wrong, with a doubt on a wrong piece"] += [] if right else [doubts_a_wrong_piece(label, answer)]
    for name, outcomes in sorted(rows.items()):
        show(name, outcomes)
    median, slow = np.percentile([answer["ms"] for answer in answers], [50, 95])
    click.echo(f"  median {median:.0f} ms, 95th percentile {slow:.0f} ms")


@click.command(help=__doc__)
@click.argument("work", type=Path)
@click.argument("labelled", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--reader-only", is_flag=True, help="Leave out the commands, the rig, the pages and the server.")
def main(work: Path, labelled: tuple[Path, ...], reader_only: bool) -> None:
    sets = _FRESH | {camera: ("retouched", str(work / "path-traced"), camera) for camera in CAMERAS}
    for name, (script, *options) in sets.items():
        if not (work / f"{name}.done").exists():
            run(script, work / name, *options)
            (work / f"{name}.done").touch()
    for folder in (*labelled, *(work / name for name in sets)):
        labels = list(map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines()))
        for views in range(min(2, max(len(label["photos"]) for label in labels)), 0, -1):
            report(folder, labels, views)
    if not reader_only:
        for step in ("render", "sort", "time"):
            run("hands_free", step, work / "rig")
        for script in _OTHERS:
            run(script)


if __name__ == "__main__":
    main()
