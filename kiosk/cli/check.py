"""`koan check`: whether a rule is fit to play."""

from random import Random

import click

from kiosk.cli.box_option import box_option, chosen_box
from kiosk.cli.output import fail, json_option, print_json
from kiosk.cli.rule_argument import chosen_rule, koan_in_words, seconds_option, seed_option
from referee.koan_file import koan_to_dict
from referee.rules import read_back
from referee.solver.master import check_rule


@click.command("check")
@click.argument("text")
@box_option
@seconds_option
@seed_option
@json_option
def command(text: str, box_name: str | None, seconds: float, seed: int | None, as_json: bool) -> None:
    """Rate a Master's rule for a box (the default one unless given), and propose its two opening koans."""
    box = chosen_box(box_name or "default", as_json)
    rule = chosen_rule(text, box, as_json)
    checked = check_rule(rule, box, seconds=seconds, rng=Random(seed))
    if checked.white is None or checked.black is None:
        fail(str(checked.problem), as_json)
    openings = {"white": checked.white, "black": checked.black}
    if as_json:
        rating = {"difficulty": checked.difficulty, "koans_needed": checked.koans_needed}
        print_json({"rule": read_back(rule), **rating, **{stone: koan_to_dict(k) for stone, k in openings.items()}})
        return
    needed = checked.koans_needed
    why = (
        f"a simulated student wins after about {needed:.0f} koans"
        if needed
        else "nearly every koan gets the same stone"
    )
    click.echo(f"Rule: {read_back(rule)}\nDifficulty: {checked.difficulty}; {why}.")
    for stone, koan in openings.items():
        click.echo(f"\nA {stone} koan to open with:\n{koan_in_words(koan)}")
