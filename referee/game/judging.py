"""The round's use of the rule language: agreeing a wording, giving a stone, refuting a guess."""

import json
from functools import lru_cache

from referee.box import Box
from referee.game.state import Game, Marked
from referee.game.values import Refused, Stone, Verdict, Wording
from referee.koan import Koan
from referee.rules import Rule, RuleError, explain, judge, read_back, rule_from, rule_from_json, rule_to_json

BY_HAND = "The Master's own call."


def agreed(text: str, reading: str | None, box: Box) -> Wording:
    if reading is None:
        return Wording(text=text)
    try:
        return wording_of(text, rule_from(reading, box))
    except RuleError as error:
        raise Refused(f"Pick one of the referee's read-backs first: {error}") from None


def wording_of(text: str, rule: Rule) -> Wording:
    return Wording(text=text, reading=read_back(rule), tree=json.dumps(rule_to_json(rule)))


@lru_cache(maxsize=1024)
def rule_in(tree: str) -> Rule:
    return rule_from_json(json.loads(tree))


def stone_by(wording: Wording | None, koan: Koan | None) -> Stone | None:
    """None where only a person can tell."""
    if wording is None or wording.tree is None or koan is None:
        return None
    return "white" if judge(rule_in(wording.tree), koan) else "black"


def explained(tree: str, koan: Koan) -> Verdict:
    why = explain(rule_in(tree), koan)
    return Verdict(stone="white" if why.white else "black", reason=why.reason, pieces=tuple(why.pieces))


def verdict_on(rule: Wording | None, koan: Koan | None, chosen: Stone | None = None) -> Verdict | None:
    """The rule's verdict, unless the Master has chosen another. None if there is neither."""
    by_rule = explained(rule.tree, koan) if rule and rule.tree and koan else None
    if chosen is None or (by_rule and by_rule.stone == chosen):
        return by_rule
    return Verdict(stone=chosen, reason=BY_HAND)


def contradicts(guess: Wording, koan: Koan | None, stone: Stone) -> bool:
    return stone_by(guess, koan) not in (None, stone)


def can_refute(game: Game, koan: Marked) -> bool:
    return koan.standing or not game.standing_only


def refuter(game: Game, guess: Wording) -> int | None:
    """A marked koan that contradicts the guess: the latest of those standing, if any is."""
    found = [k for k in game.round.koans if can_refute(game, k) and contradicts(guess, k.draft.koan, k.verdict.stone)]
    return max(found, key=lambda koan: (koan.standing, koan.number)).number if found else None
