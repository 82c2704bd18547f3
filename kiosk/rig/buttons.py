"""The buttons and lamps at the camera's table. They do and show only what its kiosk screen does."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import closing

from hardware.panel import LAMP_PINS, Panel, PanelError
from kiosk.web.table import Table
from kiosk.web.venue import CAMERA_TABLE, Venue, new_code
from referee.game import actions as act
from referee.game.ledger import LedgerError
from referee.game.permissions import open_actions
from referee.game.state import Game
from referee.game.values import KIOSK, Refused

_FLASH_SECONDS = 0.15
_log = logging.getLogger(__name__)


def action_for(button: str, game: Game) -> act.Request:
    """Raises `Refused` if the button means nothing just now."""
    if button == "undo":
        return act.Undo()
    meanings: Sequence[act.Request]
    if button == "master":
        # For a human Master, `Accept` would mark an offer that the table has not been shown.
        meanings = act.CallMaster(), act.Accept() if game.playing and game.round.plan else act.Present()
    elif game.playing and game.round.mode == "judge" and game.round.bench is None:
        meanings = act.OpenFists(), act.Hold(holding=not game.round.holding)
    else:
        meanings = act.OpenFists(), act.CallMondo()
    offered = open_actions(game, KIOSK)
    if (action := next((action for action in meanings if action.type in offered), None)) is None:
        raise Refused("That cannot be done just now.")
    return action


def lamps_for(game: Game) -> set[str]:
    """The stone that the screen says to put down, and green for a Mondo that someone got right or a round won."""
    if not game.rounds:
        return set()
    now = game.round
    if now.ending == "won":
        return {"green"}
    if now.news is None or now.news.about not in ("koan", "correction"):
        return set()
    koan = now.koan(now.news.number)
    return {koan.verdict.stone, "green"} if koan.awarded else {koan.verdict.stone}


async def run_panel(venue: Venue) -> None:
    """Pins that cannot be had are logged, and the game goes on without them."""
    loop, presses = asyncio.get_running_loop(), asyncio.Queue[tuple[str, int]]()

    def pressed(button: str) -> None:
        presses.put_nowait((button, venue.tables[CAMERA_TABLE].history.moment))

    try:
        panel = Panel(lambda button: loop.call_soon_threadsafe(pressed, button))
    except PanelError as error:
        venue.rig.panel_trouble = str(error)
        return _log.error("%s", error)
    venue.rig.panel_trouble = ""
    with closing(panel):
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(_follow(venue, panel))
            while True:
                if not await _press(venue.tables[CAMERA_TABLE], *await presses.get()):
                    panel.light(LAMP_PINS)
                    await asyncio.sleep(_FLASH_SECONDS)
                    panel.light(lamps_for(venue.tables[CAMERA_TABLE].game))


async def _follow(venue: Venue, panel: Panel) -> None:
    while True:
        table = venue.tables[CAMERA_TABLE]
        panel.light(lamps_for(table.game))
        await table.changed.wait()


async def _press(table: Table, button: str, moment: int) -> bool:
    if table.reading.locked():  # the call would be on a koan that the screen is about to replace
        return False
    try:
        await table.act(KIOSK, new_code(), action_for(button, table.game), moment)
    except (Refused, LedgerError):
        return False
    return True
