"""The solver beside sampling 12,100 random koans, for time and wrong answers: `python benchmarks/solver.py [PAIRS]`.

PAIRS is a .jsonl of {"a": rule, "b": guess, "same": bool, "fewest_pieces": n}; solver_pairs.jsonl unless given.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from rule_speed import command_milliseconds

from referee.box import load_box
from referee.koan import Koan
from referee.rules import Rule, judge, rule_from
from referee.solver.compare import REACH_SECONDS, compare
from referee.solver.edits import random_koan

SAMPLED = 12_100
BOX = load_box()

Method = Callable[[Rule, Rule], tuple[bool | None, Koan | None]]


def solving(rule: Rule, guess: Rule) -> tuple[bool | None, Koan | None]:
    found = compare(rule, guess, BOX, rng=Random(0))
    return found.same, found.koan


def sampling() -> Method:
    """At its best: the koans are made beforehand and tried smallest first, and it stops at the first that differs."""
    rng = Random(0)
    koans = [random_koan(BOX, rng.randint(1, BOX.most_pieces), rng) for _ in range(SAMPLED)]
    koans.sort(key=lambda koan: len(koan.pieces))

    def method(rule: Rule, guess: Rule) -> tuple[bool, Koan | None]:
        koan = next((koan for koan in koans if judge(rule, koan) != judge(guess, koan)), None)
        return koan is None, koan

    return method


def main() -> None:
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("solver_pairs.jsonl")
    pairs = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines()]
    rules = [(rule_from(pair["a"], BOX), rule_from(pair["b"], BOX)) for pair in pairs]
    print(f"{len(pairs)} pairs, {sum(pair['same'] for pair in pairs)} of them the same. CPU time.")
    for name, method in {"solver": solving, "sampling": sampling()}.items():
        times, wrong, undecided, not_smallest = [], 0, 0, 0
        for pair, (rule, guess) in zip(pairs, rules, strict=True):
            started = process_time()
            same, koan = method(rule, guess)
            times.append((process_time() - started) * 1000)
            undecided += same is None
            wrong += same is not None and same != pair["same"]
            not_smallest += koan is not None and len(koan.pieces) > pair.get("fewest_pieces", 0)
        times.sort()
        print(
            f"{name:9} wrong {wrong}, undecided {undecided}, not smallest {not_smallest}; "
            f"median {median(times):.0f} ms, 95th {times[int(len(times) * 0.95)]:.0f} ms, worst {times[-1]:.0f} ms"
        )
    commands = [command_milliseconds("compare", pair["a"], pair["b"], "--json") for pair in pairs]
    print(f"koan compare, whole command: median {median(commands):.0f} ms")
    alike = [both for pair, both in zip(pairs, rules, strict=True) if pair["same"]]
    bounds = sorted(compare(*both, BOX, reach_seconds=REACH_SECONDS).bound for both in alike)
    print(f"Pieces reached in {REACH_SECONDS:.0f} more seconds, where they are the same: {bounds}")


if __name__ == "__main__":
    main()
