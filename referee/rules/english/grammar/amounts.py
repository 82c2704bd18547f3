"""How many: "at least two", "an even number of", "more than half"."""

from collections.abc import Iterable
from fractions import Fraction

from referee.rules import build as b
from referee.rules.english.chart import Production as P
from referee.rules.english.phrases import Amount, Share
from referee.rules.english.words import LARGEST_NUMBER
from referee.rules.tree import Check, Operator


def bounded(operator: Operator, number: int) -> Amount | None:
    match operator:
        case ">":
            return Amount(b.at_least(number + 1), strict=True)
        case "<":
            return Amount(b.at_most(number - 1), strict=True) if number else None
        case ">=":
            return Amount(b.at_least(number))
        case "<=":
            return Amount(b.at_most(number))
    return Amount(b.exactly(number), denied=operator == "!=")


def bounded_after(amount: Amount, operator: Operator) -> Amount | None:
    """ "Two reds or more": the bound comes after the noun."""
    return bounded(operator, amount.check.numbers[0]) if amount.hedge else None


def _multiple(number: int) -> Check | None:
    return Check("multiple", (number,)) if number else None


def _fraction(numerator: int, denominator: int) -> Fraction | None:
    return Fraction(numerator, denominator) if 0 < numerator < denominator else None


def _both(first: Amount, second: Amount) -> Amount | None:
    checks = {first.check.kind: first.check.numbers, second.check.kind: second.check.numbers}
    if checks.keys() != {"at least", "at most"} or checks["at least"] > checks["at most"]:
        return None
    return Amount(b.between(*checks["at least"], *checks["at most"]))


def _among(numbers: Iterable[int]) -> Amount:
    return Amount(b.exactly(*(number for number in numbers if number <= LARGEST_NUMBER)))


PRODUCTIONS = [
    P("NUMBER", "NUMERAL"),
    P("NUMBER", "one", lambda: 1),
    P("NUMBER", "an dozen", lambda: 12),
    P("NUMBER", "an|one hundred", lambda: 100),
    P("BOUND", "atleast|more_than_or_equal_to|equal_to_or_more_than|more_than_or_equal", lambda: ">="),
    P(
        "BOUND",
        "atmost|less_than_or_equal_to|equal_to_or_less_than|less_than_or_equal|not_over|not_above",
        lambda: "<=",
    ),
    P("BOUND", "more_than|over", lambda: ">"),
    P("BOUND", "less_than", lambda: "<"),
    P("BOUND", "under", lambda: "<", 3),
    P("BOUND", "exactly|only_exactly|exactly_only", lambda: "=="),
    P("AFTERBOUND", "or_more|atleast|or_over|or_above|or_greater|and_up|or_up|and_above|or_higher", lambda: ">="),
    P("AFTERBOUND", "or_less|atmost|or_under|or_below|or_lower", lambda: "<="),
    P(
        "AFTERBOUND",
        "exactly|no_more_no_less|no_more_,_no_less|no_more_and_no_less|no_more_or_less|not_more_,_not_less|not_more_not_less|not_more_or_less|not_more_and_not_less",
        lambda: "==",
    ),
    P("AFTERBOUND", "and? no_more|not_more|only_one|exactly_one|one_only", lambda: "==", 1),
    P("NUMBERS", "NUMBER , NUMBER", lambda a, c: (a, c)),
    P("NUMBERS", "NUMBERS , NUMBER", lambda some, n: (*some, n)),
    P("CHOICE", "NUMBER or exactly? NUMBER", lambda a, c: (a, c)),
    P("CHOICE", "NUMBERS ,? or NUMBER", lambda some, n: (*some, n)),
    P("CHOICE", "CHOICE or NUMBER", lambda some, n: (*some, n)),
    P("PARITY", "even", lambda: b.EVEN),
    P("PARITY", "odd", lambda: b.ODD),
    P("PARITY", "prime", lambda: b.PRIME),
    P("AMOUNT", "NUMBER", lambda n: Amount(b.exactly(n), "bare")),
    P("AMOUNT", "an? pair of?", lambda: Amount(b.exactly(2), "bare")),
    P("AMOUNT", "only NUMBER", lambda n: Amount(b.exactly(n), "only")),
    P("AMOUNT", "single", lambda: Amount(b.exactly(1))),
    P("AMOUNT", "BOUND NUMBER", bounded),
    P("AMOUNT", "atleast an", lambda: Amount(b.SOME)),
    P("AMOUNT", "atleast exactly one", lambda: Amount(b.SOME)),
    P("AMOUNT", "NUMBER AFTERBOUND", lambda n, operator: bounded(operator, n)),
    P("AMOUNT", "NUMBER +", lambda n: bounded(">=", n)),
    P("AMOUNT", "either? exactly|only? CHOICE", lambda numbers: Amount(b.exactly(*numbers))),
    P("AMOUNT", "between NUMBER and|to NUMBER", lambda low, high: Amount(b.between(low, high))),
    P("AMOUNT", "from? NUMBER to|through NUMBER", lambda low, high: Amount(b.between(low, high))),
    P("AMOUNT", "AMOUNT ,? and|but AMOUNT", _both),
    P("AMOUNT", "multiple|an_multitude_of", lambda: Amount(b.at_least(2))),
    P("AMOUNT", "several|an_few|many|lots_of|an_lot_of", lambda: [Amount(b.at_least(n)) for n in (2, 3, 4)]),
    P("AMOUNT", "an? PARITY total? number|count of?", Amount),
    P("AMOUNT", "PARITY", Amount, 2),
    P("AMOUNT", "an? multiple of NUMBER", lambda n: _multiple(n) and Amount(Check("multiple", (n,)))),
    # What is said of a number: "the number of reds is ...".
    P("VERDICT", "equal_to|equal|to|exactly_equal_to? AMOUNT"),
    P("VERDICT", "an? PARITY", Amount),
    P("VERDICT", "evenly? divisible by NUMBER", lambda n: _multiple(n) and Amount(Check("multiple", (n,)))),
    P("VERDICT", "above|higher_than|bigger_than|exceed NUMBER", lambda n: bounded(">", n)),
    P("VERDICT", "below|under|lower_than|smaller_than NUMBER", lambda n: bounded("<", n)),
    P("VERDICT", "not|never be? VERDICT", lambda amount: amount._replace(denied=not amount.denied)),
    P("FRACTION", "an|one? half", lambda: Fraction(1, 2)),
    P("FRACTION", "an|one? third", lambda: Fraction(1, 3)),
    P("FRACTION", "an|one? quarter|fourth", lambda: Fraction(1, 4)),
    P("FRACTION", "NUMERAL third", lambda n: _fraction(n, 3)),
    P("FRACTION", "NUMERAL quarter", lambda n: _fraction(n, 4)),
    P("FRACTION", "NUMBER percent", lambda n: _fraction(n, 100)),
    P("FRACTION", "NUMBER slash NUMERAL", _fraction),
    P("SHARE", "BOUND? FRACTION", lambda operator, f: Share(operator or "==", f.numerator, f.denominator)),
    P("SHARE", "FRACTION AFTERBOUND", lambda f, operator: Share(operator, f.numerator, f.denominator)),
    P("SHARE", "most|majority|the_majority|an_majority", lambda: Share(">", 1, 2)),
    P("SHARE", "minority|the_minority|an_minority", lambda: Share("<", 1, 2)),
    P("TIMES", "once", lambda: Amount(b.exactly(1), "bare")),
    P("TIMES", "twice", lambda: Amount(b.exactly(2), "bare")),
    P("TIMES", "AMOUNT times"),
    P("TIMES", "BOUND TIMES", lambda operator, amount: bounded_after(amount, operator)),
    P("TIMES", "TIMES AFTERBOUND", bounded_after),
    P("TIMES", "only TIMES", lambda amount: bounded_after(amount, "==")),
    P("FACTOR", "twice|double", lambda: 2),
    P("FACTOR", "NUMERAL times", lambda n: n or None),
    P("AMOUNT", "permitted NUMBER", lambda n: [Amount(b.exactly(n)), Amount(b.at_most(n))]),
    P("AMOUNT", "atleast one|an pair of?", lambda: Amount(b.at_least(2))),
    P("AMOUNT", "BOUND an pair of?", lambda operator: bounded(operator, 2), 1),
    P("VERDICT", "an power of NUMERAL", lambda n: _among(n**power for power in range(10)) if n > 1 else None),
    P("VERDICT", "an square_number|perfect_square", lambda: _among(root * root for root in range(32))),
    P("VERDICT", "anything|any_number but|except VERDICT", lambda amount: amount._replace(denied=not amount.denied)),
]
