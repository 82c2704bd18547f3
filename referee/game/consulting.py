"""Puts the game's questions to the solver. This is slow, so it runs in a worker, and nothing else here imports it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from random import Random

from referee.box import Box
from referee.game import events as ev
from referee.game.judging import explained, rule_in, wording_of
from referee.game.questions import AdviseTakingApart, AnswerGuess, CheckRule, DrawRule, FindOpening, Question
from referee.game.values import Difficulty, Offer, PieceKind, Refused, Wording
from referee.koan import Koan
from referee.solver.counter_examples import answer_guess
from referee.solver.deck import EmptyDeckError, draw
from referee.solver.master import RuleCheck, check_rule
from referee.solver.take_apart import advise_take_apart


def consult(question: Question, rng: Random) -> list[ev.Event]:
    """The answer as events, or none if the solver has no answer."""
    match question:
        case DrawRule():
            with suppress(EmptyDeckError):
                card = draw(question.box, question.difficulty, rng, played=[rule_in(tree) for tree in question.played])
                return _rule_set(wording_of(card.text, card.rule), check_rule(card.rule, question.box, rng=rng))
        case CheckRule(rule=Wording(tree=str(tree))):
            check = check_rule(rule_in(tree), question.box, rng=rng)
            return [ev.RuleRefused(why=check.problem)] if check.problem else _rule_set(question.rule, check)
        case FindOpening():
            for box in (_without(question.box, question.lacking), question.box):
                check = check_rule(rule_in(question.tree), box, rng=rng)
                if check.white and check.black:
                    return [_offered(question.tree, [check.white, check.black])]
        case AnswerGuess():
            return _answer(question, rng)
        case AdviseTakingApart():
            wanted = [(piece.colour, piece.shape) for piece in question.wanted]
            koans = [koan for _, koan in question.standing]
            if advice := advise_take_apart(rule_in(question.tree), koans, wanted, question.box):
                return [ev.Advised(koans=tuple(sorted(question.standing[i][0] for i in advice.koans)))]
    return []


def deal(box: Box, difficulty: Difficulty, rng: Random, count: int = 4) -> list[Wording]:
    """A few different rules from the deck, for a human Master to pick from."""
    try:
        cards = [draw(box, difficulty, rng)]
    except EmptyDeckError:
        raise Refused("No rule of the deck can be played with this box. Type one instead.") from None
    while len(cards) < count:
        cards.append(draw(box, difficulty, rng, played=[card.rule for card in cards]))
    return list(dict.fromkeys(wording_of(card.text, card.rule) for card in cards))


def _rule_set(rule: Wording, check: RuleCheck) -> list[ev.Event]:
    if not (rule.tree and check.white and check.black):
        return []
    return [ev.RuleSet(rule=rule, rating=check.difficulty), _offered(rule.tree, [check.white, check.black])]


def _answer(question: AnswerGuess, rng: Random) -> list[ev.Event]:
    free = _without(question.box.without(question.standing), question.lacking)
    rule, guess = rule_in(question.tree), rule_in(question.guess_tree)
    answer = answer_guess(rule, guess, question.box, table=question.standing, free=free, rng=rng)
    if answer.same:
        return [ev.GuessProved(bound=answer.bound)]
    found = {offer.koan.canonical(): offer.koan for offer in (answer.smallest, answer.nearest) if offer}
    return [_offered(question.tree, found.values())]


def _offered(tree: str, koans: Iterable[Koan]) -> ev.Offered:
    return ev.Offered(offers=tuple(Offer(koan=koan, verdict=explained(tree, koan)) for koan in koans))


def _without(box: Box, lacking: Iterable[PieceKind]) -> Box:
    return reduce(Box.lacking, [(piece.colour, piece.shape) for piece in lacking], box)
