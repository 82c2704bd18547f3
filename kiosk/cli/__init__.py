"""The `koan` command. A subcommand's module is imported only when that subcommand runs."""

from importlib import import_module

import click

# `koan NAME` runs the click command `command` of `kiosk.cli.NAME`. The summaries live here so that
# `koan --help` imports none of those modules.
SUMMARIES = {
    "serve": "Run the game for a kiosk screen and the players' phones.",
    "read": "Find the pieces in photos.",
    "judge": "Say whether koans are white or black under a rule.",
    "rule": "Read a rule back as the referee understands it.",
    "compare": "Prove a guess right, or build a koan that refutes it.",
    "check": "Say whether a rule can be played, how hard it is, and how to open.",
    "deck": "List the house's rules for a box, easiest first.",
    "draw": "Print a koan file, or draw it as a picture.",
    "mat": "Write the mat, to print.",
    "calibrate": "Aim the camera, and measure its lens and the bricks' colours.",
    "doctor": "Check the rig, and say what to do about each fault.",
    "backup": "Copy the games, photos and settings to a new folder.",
    "restore": "Go back to a backup.",
    "pin": "Make up a new owner's PIN.",
}


class LazyGroup(click.Group):
    """Its `commands` are bare names, from which click suggests one for a mistyped command."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUMMARIES:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUMMARIES.items()))


@click.group(
    "koan",
    cls=LazyGroup,
    commands=[click.Command(name) for name in SUMMARIES],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="koan-referee")
def main() -> None:
    """A camera referee for the game Zendo, played with building bricks."""
