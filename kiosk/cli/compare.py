"""`koan compare`: a proof that a guess is right, or the smallest koan that refutes it."""

from pathlib import Path
from random import Random
from time import perf_counter

import click

from kiosk.cli.box_option import box_option, chosen_box
from kiosk.cli.output import fail, json_option, print_json
from kiosk.cli.picture_files import PictureFileError, PicturePath, save_picture
from kiosk.cli.rule_argument import chosen_rule, koan_in_words, seconds_option, seed_option
from kiosk.drawing.isometric import koan_picture
from referee.describe import counted
from referee.koan_file import koan_to_dict
from referee.rules import judge, read_back
from referee.solver.compare import REACH_SECONDS, Comparison, compare


@click.command("compare")
@click.argument("rule_text", metavar="RULE")
@click.argument("guess_text", metavar="GUESS")
@box_option
@seconds_option
@click.option("--further", is_flag=True, help="If they agree, go on towards 16 pieces for two seconds, as in play.")
@click.option("-o", "--out", metavar="OUT", type=PicturePath(".svg", ".png"), help="Draw the counter-example.")
@seed_option
@json_option
def command(
    rule_text: str,
    guess_text: str,
    box_name: str | None,
    seconds: float,
    further: bool,
    out: Path | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Prove that two rules agree on every koan of a box (the default one unless given), or show where they differ."""
    box = chosen_box(box_name or "default", as_json)
    started = perf_counter()
    rule, guess = chosen_rule(rule_text, box, as_json), chosen_rule(guess_text, box, as_json, "guess")
    found = compare(rule, guess, box, seconds=seconds, reach_seconds=REACH_SECONDS * further, rng=Random(seed))
    ms = round((perf_counter() - started) * 1000)
    verdict = ("white" if judge(rule, found.koan) else "black") if found.koan else None
    if out and found.koan:
        try:
            save_picture(koan_picture(found.koan, numbered=True), out)
        except PictureFileError as error:
            fail(str(error), as_json)
    if as_json:
        shown = {"koan": koan_to_dict(found.koan), "verdict": verdict} if found.koan else {}
        print_json({"same": found.same, **shown, "bound": found.bound, "ms": ms})
    else:
        click.echo(f"Rule:  {read_back(rule)}\nGuess: {read_back(guess)}\n{_outcome(found, verdict)}")


def _outcome(found: Comparison, verdict: str | None) -> str:
    none_up_to = f"no counter-example from this box with up to {counted(found.bound, 'piece')}"
    if found.koan:
        headline = f"Different: the rule makes this koan {verdict}, and the guess does not. No smaller koan shows it."
        return f"{headline}\n{koan_in_words(found.koan)}"
    return f"The same: {none_up_to}." if found.same else f"Undecided: time ran out, with {none_up_to}."
