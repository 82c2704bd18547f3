"""`koan deck`: the house's rules."""

import click

from kiosk.cli.box_option import box_option, chosen_box
from kiosk.cli.output import json_option, print_json
from referee.solver.deck import deck
from referee.solver.student import DIFFICULTIES


@click.command("deck")
@click.option("--difficulty", type=click.Choice(DIFFICULTIES), help="List only these.")
@box_option
@json_option
def command(difficulty: str | None, box_name: str | None, as_json: bool) -> None:
    """List the rules that the house plays with a box (the default one unless given), easiest first."""
    for card in deck(chosen_box(box_name or "default", as_json)):
        if difficulty not in (None, card.difficulty):
            continue
        if as_json:
            print_json({"rule": card.text, "difficulty": card.difficulty, "koans_needed": round(card.koans_needed, 1)})
        else:
            click.echo(f"{card.difficulty:7} {card.text}")
