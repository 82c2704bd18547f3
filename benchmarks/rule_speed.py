"""CPU time to parse a rule and to judge a koan: `python benchmarks/rule_speed.py`. Exits 1 if a target is missed."""

import resource
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import process_time

from referee.box import load_box
from referee.rules import judge, parse, rule_from
from referee.solver.cards import templates
from referee.solver.edits import random_koan

SENTENCES = Path(__file__).parents[1] / "tests" / "rules" / "sentences.txt"
KOAN = Path(sys.executable).with_name("koan")
STARTS = 9


def typed_sentences() -> list[str]:
    lines = SENTENCES.read_text(encoding="utf-8").splitlines()
    return [line.rsplit(" => ", 1)[0] for line in lines if line and not line.startswith("#")]


def milliseconds(work: Callable[[], object]) -> float:
    started = process_time()
    work()
    return (process_time() - started) * 1000


def command_milliseconds(*arguments: str) -> float:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    subprocess.run([KOAN, *arguments], check=True, stdout=subprocess.DEVNULL)
    return (spent() - before) * 1000


def report(name: str, measured: Iterable[float], target_ms: float) -> bool:
    times = sorted(measured)
    p99 = quantiles(times, n=100, method="inclusive")[98]
    print(f"{name:28} median {median(times):7.2f}  99th {p99:7.2f}  worst {times[-1]:7.2f}  target {target_ms} ms")
    return p99 < target_ms


def main() -> None:
    parse("a red brik")  # builds the grammar and loads the spelling library, as a running kiosk has
    met = [report("parse", (milliseconds(partial(parse, text)) for text in typed_sentences()), 20)]
    box, rng, rules = load_box(), Random(0), list(map(rule_from, templates()))
    for sizes in (range(1, 9), range(16, 17)):
        koans = [random_koan(box, rng.choice(sizes), rng) for _ in range(40)]
        times = (milliseconds(partial(judge, rule, koan)) for rule in rules for koan in koans)
        met.append(report(f"judge, up to {sizes[-1]} pieces", times, 1))
    starts = (command_milliseconds("rule", "a red brick on a blue one") for _ in range(STARTS))
    met.append(report("koan rule, whole command", starts, 300))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
