"""`koan judge`: white or black."""

from functools import partial
from pathlib import Path
from time import perf_counter

import click

from kiosk.cli.batch import Answer, answer_each, inputs_argument, save_sheet, show_option, views_option
from kiosk.cli.box_option import box_option, chosen_box
from kiosk.cli.inputs import Finder, Found
from kiosk.cli.output import fail, json_option
from kiosk.reading_json import reading_to_dict
from kiosk.reading_text import headline, report
from referee.rules import Rule, RuleError, explain, read_back, rule_from


@click.command("judge")
@click.option("--rule", "rule_text", required=True, metavar="TEXT", help="The rule, in plain English.")
@inputs_argument
@views_option
@box_option
@show_option
@json_option
def command(
    rule_text: str, paths: tuple[Path, ...], as_views: bool, box_name: str | None, show: Path | None, as_json: bool
) -> None:
    """Say whether koans are white (they follow the rule) or black.

    An INPUT is a photo, a folder of views of one koan, a koan .json, or a .jsonl of koans.
    """
    box = chosen_box(box_name, as_json)
    try:
        rule = rule_from(rule_text, box)
    except RuleError as error:
        fail(str(error), as_json)
    if not as_json:
        click.echo(f"Rule: {read_back(rule)}")
    answer_each(Finder(box.colours).inputs(paths, as_views), partial(_answer, rule), as_json, show)


def _answer(rule: Rule, found: Found) -> Answer:
    reading = found.reading
    started = perf_counter()
    explanation = reading.koan and explain(rule, reading.koan)
    seconds = found.seconds + perf_counter() - started

    verdict = explanation and ("white" if explanation.white else "black")
    fields: dict[str, object] = {"verdict": verdict, "reason": explanation and explanation.reason}
    caption = f"{verdict}. {explanation.reason}" if explanation else ""
    if not found.photos:
        return Answer(fields, caption, partial(save_sheet, found, caption))
    fields |= {**reading_to_dict(reading), "ms": round(seconds * 1000)}
    text = f"{caption}\n{headline(reading)}".lstrip() + report(reading)
    return Answer(fields, text, partial(save_sheet, found, caption))
