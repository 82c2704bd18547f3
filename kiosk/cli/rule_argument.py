"""What the subcommands that put a rule to the solver share."""

from textwrap import indent

import click

from kiosk.cli.output import fail
from referee.box import Box
from referee.describe import piece_list
from referee.koan import Koan
from referee.rules import Rule, RuleError, rule_from
from referee.text_art import side_view

_MOST_SECONDS = 3600


def _a_number(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
    if not 0 < seconds <= _MOST_SECONDS:  # also false for "nan", which click's FloatRange lets through
        raise click.BadParameter(f"must be more than 0 and at most {_MOST_SECONDS}")
    return seconds


seconds_option = click.option(
    "--seconds", default=10.0, show_default=True, callback=_a_number, help="Give up, undecided, after this long."
)
seed_option = click.option("--seed", type=int, help="Repeat the same choice among equally good koans.")


def chosen_rule(text: str, box: Box, as_json: bool, role: str = "rule") -> Rule:
    try:
        return rule_from(text, box)
    except RuleError as error:
        fail(f"the {role} cannot be used. {error}", as_json)


def koan_in_words(koan: Koan) -> str:
    return f"{piece_list(koan)}\n\n{indent(side_view(koan), '    ')}"
