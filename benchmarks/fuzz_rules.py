"""Feeds mangled text to the parser, and what it accepts to the judge and the solver.

`python benchmarks/fuzz_rules.py [SECONDS [SEED]]` exits 1 after a crash, a broken round trip or an overrun.
"""

import sys
import traceback
from collections import Counter
from random import Random
from time import process_time

from rule_speed import typed_sentences

from referee.box import load_box
from referee.rules import Rule, complete, explain, judge, parse, read_back, rule_from
from referee.rules.english.grammar import grammar
from referee.rules.english.words import spellings
from referee.rules.sampling import random_rule
from referee.solver.bank import sample_of
from referee.solver.compare import compare

BOX = load_box()
SENTENCES = typed_sentences()
WORDS = sorted({*spellings(), *grammar().words, "0", "1", "2", "16", "999", "0x2", "2x4", "48x48", "0th", "(", ")"})
CHARACTERS = "()[],.;:!?-+/*<>=%&#'\"\\\n\t\x00 0129xs\u00e9\u00b2\u00bd\u0663\u0130\u2019\u200b\ufb01\ud800\U0001f534"
SOLVER_SECONDS = 0.2
MOST_SECONDS = 2.0
SHARE_SOLVED = 0.3


def mangled(rng: Random) -> str:
    words = (read_back(random_rule(rng)) if rng.random() < 0.15 else rng.choice(SENTENCES)).split()
    for _ in range(rng.choice((1, 1, 1, 2, 3, 8))):
        at, other = rng.randint(0, len(words)), rng.choice(SENTENCES).split()
        match rng.choice(("drop", "insert", "swap", "splice", "join", "join", "repeat", "letter")):
            case "drop":
                del words[at : at + 1]
            case "insert":
                words.insert(at, rng.choice(WORDS))
            case "swap":
                words[at : at + 1] = [rng.choice((*other, rng.choice(WORDS)))]
            case "splice":
                words[at:] = other[rng.randint(0, len(other)) :]
            case "join":
                words += [rng.choice(("and", "or", ",", "but", "if", "that", "on", "unless")), *other]
            case "repeat":
                words[at:at] = words[max(0, at - rng.randint(1, 4)) : at] * rng.choice((1, 2, 5, 30))
            case "letter":
                text = " ".join(words)
                cut = rng.randint(0, len(text))
                words = (text[:cut] + rng.choice(CHARACTERS) + text[cut + rng.randint(0, 1) :]).split(" ")
    return " ".join(words)


def solve(rule: Rule, guess: Rule) -> str:
    found = compare(rule, guess, BOX, seconds=SOLVER_SECONDS)
    for koan in sample_of(BOX).koans[:60]:
        if len(koan.pieces) <= found.bound and judge(rule, koan) != judge(guess, koan):
            raise AssertionError(f"the solver missed {koan} against: {read_back(guess)}")
    return {True: "same", False: "different", None: "undecided"}[found.same]


def main() -> None:
    seconds, seed = map(int, [*sys.argv[1:], *("60", "0")[len(sys.argv) - 1 :]])
    rng, tally, slowest = Random(seed), Counter[str](), {"parse": 0.0, "solve": 0.0}
    while process_time() < seconds:
        text = mangled(rng)
        try:
            started = process_time()
            parsed = parse(text, rng.choice((BOX, BOX, None)))
            slowest["parse"] = max(slowest["parse"], spent := process_time() - started)
            if spent > MOST_SECONDS:
                raise AssertionError(f"parsing took {spent:.1f} s")
            tally[parsed.status] += 1
            for reading in (*parsed.readings, *parsed.suggestions):
                if rule_from(reading.text) != reading.rule:
                    raise AssertionError(f"no round trip: {reading.text}")
                explain(reading.rule, rng.choice(sample_of(BOX).koans))
            if parsed.readings and rng.random() < SHARE_SOLVED:
                complete(text, BOX)
                started, rule = process_time(), parsed.readings[0].rule
                tally[solve(rule, rng.choice((random_rule(rng), parsed.readings[-1].rule)))] += 1
                slowest["solve"] = max(slowest["solve"], process_time() - started)
        except Exception:  # finding these is the job
            tally["failed"] += 1
            print(ascii(text), traceback.format_exc(limit=-1), sep="\n")
    print(dict(tally), {f"slowest {step}": f"{spent:.2f} s" for step, spent in slowest.items()})
    sys.exit(tally["failed"] > 0 or max(slowest.values()) > MOST_SECONDS)


if __name__ == "__main__":
    main()
