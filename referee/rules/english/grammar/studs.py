"""Studs that show and studs that are covered: "no red studs show", "every stud of a plate is covered"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import (
    predicate,
)
from referee.rules.english.phrases import Noun, Said

_OTHERWISE: dict[str, t.Measure] = {"exposed": "covered", "covered": "exposed"}


PRODUCTIONS = [
    P("CLAUSE", "you can? see AMOUNT stud", lambda amount: b.has(t.Total("exposed", b.ANY), amount.check)),
    P("CLAUSE", "all|every _OFTHE? stud STUDSTATE", lambda state: b.has(t.Total(_OTHERWISE[state], b.ANY), b.NONE)),
    P(
        "CLAUSE",
        "all|every _OFTHE? stud of|on PHRASE STUDSTATE",
        lambda p, state: predicate(p, Said(b.measured(_OTHERWISE[state], b.NONE), has_verb=True)),
    ),
    P(
        "CLAUSE",
        "AMOUNT stud of|on PHRASE STUDSTATE",
        lambda a, p, state: predicate(p, Said(b.measured(state, a.check), has_verb=True)),
    ),
    P(
        "CLAUSE",
        "no stud of|on PHRASE STUDSTATE",
        lambda p, state: predicate(p, Said(b.measured(state, b.SOME), denial="never")),
    ),
    P("STUDSTATE", "be? exposed", lambda: "exposed"),
    P("STUDSTATE", "be? covered|attached|engaged", lambda: "covered"),
    P("THING", "AMOUNT stud be? attached|engaged", lambda amount: b.has(t.Total("covered", b.ANY), amount.check)),
    P(
        "THING",
        "MORE stud STUDSTATE than|as STUDSTATE",
        lambda op, x, y: b.compare(t.Total(x, b.ANY), op, t.Total(y, b.ANY)),
        -1,
    ),
    P(
        "CLAUSE",
        "you|i never|not see some|an|the? SORT? stud",
        lambda sort: b.has(t.Total("exposed", (sort or Noun()).trait), b.NONE),
    ),
]
