"""How every subcommand answers: text for people, or one JSON object a line."""

import json
import sys
from collections.abc import Mapping
from typing import NoReturn

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def on_a_terminal() -> bool:
    return sys.stderr.isatty()


def print_json(line: Mapping[str, object]) -> None:
    click.echo(json.dumps(line))


def print_error(message: str, as_json: bool) -> None:
    if as_json:
        print_json({"error": message})
    else:
        click.echo(f"Error: {message}", err=True)


def fail(message: str, as_json: bool) -> NoReturn:
    print_error(message, as_json)
    raise SystemExit(1)
