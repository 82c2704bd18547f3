"""`koan rule`: a rule as the referee understands it."""

import click

from kiosk.cli.box_option import box_option, chosen_box
from kiosk.cli.output import json_option, print_json
from referee.rules import Parsed, parse


@click.command("rule")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@box_option
@json_option
def command(words: tuple[str, ...], box_name: str | None, as_json: bool) -> None:
    """Read a rule back as one unambiguous sentence, or say what is unclear in it.

    The exit status is 0 only if the rule has exactly one reading.
    """
    text = " ".join(words)
    parsed = parse(text, chosen_box(box_name, as_json))
    if as_json:
        print_json(
            {
                "status": parsed.status,
                "readings": [reading.text for reading in parsed.readings],
                "message": parsed.message,
                "marked": parsed.marked,
                "suggestions": [reading.text for reading in parsed.suggestions],
            }
        )
    else:
        click.echo("\n".join(_lines(text, parsed)))
    raise SystemExit(parsed.status != "ok")


def _lines(text: str, parsed: Parsed) -> list[str]:
    if parsed.status == "ok":
        return [parsed.readings[0].text]
    lines = [parsed.message]
    if parsed.marked:
        carets = "".join(
            "^" if any(start <= at < end for start, end in parsed.marked) else " " for at in range(len(text))
        )
        lines += ["  " + "".join(c if c.isprintable() else " " for c in text), "  " + carets.rstrip()]
    if parsed.suggestions:
        lines.append("The nearest rules that I understand:")
    return lines + [f"  {n}. {reading.text}" for n, reading in enumerate(parsed.readings or parsed.suggestions, 1)]
