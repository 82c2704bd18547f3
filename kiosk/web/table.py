"""One game being played: its actions in single file, its screens, and its questions to the solver."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from pydantic_core import to_json

from kiosk.web.public_view import public_view
from kiosk.workers.pool import Runner, WorkerError
from kiosk.workers.solving import Deal, Solved
from referee.game import events as ev
from referee.game.actions import Action, Reveal, Start
from referee.game.history import History, Step
from referee.game.ledger import GameRow, Ledger, LedgerError
from referee.game.play import decide, with_follow_ups
from referee.game.questions import Question, open_question, unanswered
from referee.game.state import Game
from referee.game.values import SOLVER, Actor, Refused

# How long the work takes depends on the secret rule, so its results go public only on a beat.
VERDICT_BEAT_SECONDS = 0.005
SOLVER_BEAT_SECONDS = 3.0
PHONE_SILENT_SECONDS = 30
MAX_STREAMS = 16
# All of an open game is kept in memory for Undo, and is replayed at each start.
MAX_ACTIONS = 20_000

_log = logging.getLogger(__name__)


class MovedOn(Refused):
    def __init__(self) -> None:
        super().__init__("The game moved on just before that. Have another look.")


class Table:
    def __init__(self, row: GameRow, ledger: Ledger, solver: Runner[Question | Deal, Solved], beat: float) -> None:
        self.row = row
        self.history = History()
        self.revision = 0  # counts secret steps too, so it is for the Master only
        self.closed = False
        self.last_active = time.monotonic()
        self.reading = asyncio.Lock()
        self.dealing = asyncio.Lock()
        self.computing = defaultdict[Actor, asyncio.Lock](asyncio.Lock)
        self._ledger, self._solver, self._beat = ledger, solver, beat
        self._done: set[tuple[Actor, str]] = set()
        self._heard: dict[int, float] = {}
        self._loaded_at = time.monotonic()
        self._streams = defaultdict[Actor, list[object]](list)
        self._writing = asyncio.Lock()
        self._changed = asyncio.Event()
        self._asking: asyncio.Task[None] | None = None
        self._public: bytes | None = None
        for step, history in ledger.replay(row.id):
            self._take(step, history)

    @property
    def game(self) -> Game:
        return self.history.game

    @property
    def public(self) -> bytes:
        """What every screen at the table is shown, as JSON."""
        if self._public is None:
            self._public = to_json(public_view(self.row, self.history, reading=self.reading.locked()))
        return self._public

    @property
    def changed(self) -> asyncio.Event:
        """Is set at the next change."""
        return self._changed

    def announce(self) -> None:
        self._public = None
        self._wake_streams()

    @contextmanager
    def followed_by(self, actor: Actor) -> Iterator[Callable[[], bool]]:
        """Gives a test of whether the stream may go on. The oldest makes way, as it is the likeliest to be dead."""
        streams, stream = self._streams[actor], object()
        streams.append(stream)
        if len(streams) > MAX_STREAMS:
            del streams[0]
            self._wake_streams()
        try:
            yield lambda: stream in streams
        finally:
            if stream in streams:
                streams.remove(stream)

    def has_done(self, actor: Actor, key: str) -> bool:
        return (actor, key) in self._done

    def hear_from(self, seat: int) -> None:
        self._heard[seat] = self.last_active = time.monotonic()

    def phone_is_awake(self, seat: int) -> bool:
        """A restart is no sign that a phone has died: it would be the kiosk's chance to take the Master's seat."""
        return time.monotonic() - self._heard.get(seat, self._loaded_at) < PHONE_SILENT_SECONDS

    async def act(self, actor: Actor, key: str, action: Action, seen: int | None = None) -> None:
        """Returns once the action is on disk. A `key` acts once; `seen` is the moment that the actor was shown."""
        async with self._writing:
            if self.has_done(actor, key):
                return
            if self.closed or seen not in (None, self.history.moment):
                raise MovedOn
            self._check_room_for(action)
            await self._commit(actor, key, partial(decide, self.history, actor, action))
        self.wake_solver()

    async def record(self, *events: ev.Event) -> None:
        """Adds what no player did."""
        async with self._writing:
            await self._commit(SOLVER, "", partial(with_follow_ups, self.game, events))

    def wake_solver(self) -> None:
        if (self._asking is None or self._asking.done()) and open_question(self.game):
            self._asking = asyncio.create_task(self._ask_solver())

    async def close(self) -> None:
        async with self._writing:
            self.closed = True
            if self._asking:
                self._asking.cancel()
        self.announce()

    def _check_room_for(self, action: Action) -> None:
        """A round starts only with room to be played out, and can always be ended."""
        is_full = self.history.moment >= MAX_ACTIONS // 2 if isinstance(action, Start) else self.revision >= MAX_ACTIONS
        if is_full and not isinstance(action, Reveal):
            raise Refused("This game has grown too long. Start a new game at the kiosk.")

    async def _commit(self, actor: Actor, key: str, happen: Callable[[], tuple[ev.Event, ...]]) -> None:
        def write() -> tuple[Step, History] | None:
            started = time.monotonic()
            if not (events := happen()):
                return None
            step = Step(actor=actor, key=key, events=events)
            history = self.history.then(step)  # first, so that no step is stored that could not be replayed
            if any(isinstance(event, ev.KoanMarked | ev.CorrectionJudged) for event in events):
                time.sleep(_until_next_beat(started, VERDICT_BEAT_SECONDS))
            self._ledger.append(self.row.id, step)
            return step, history

        if written := await asyncio.to_thread(write):
            self._take(*written)
            self.announce()

    def _wake_streams(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _take(self, step: Step, history: History) -> None:
        self.history = history
        self.revision += 1
        self.last_active = time.monotonic()
        self._done.add((step.actor, step.key))

    async def _ask_solver(self) -> None:
        while question := open_question(self.game):
            started = time.monotonic()
            try:
                answer = (await self._solver.run(question)).events
            except WorkerError as error:
                _log.warning("the solver gave no answer at table %d: %s", self.row.table, error)
                answer = ()
            for_the_master_only = self.game.master and answer and isinstance(answer[0], ev.Offered | ev.Advised)
            if not for_the_master_only:
                await asyncio.sleep(_until_next_beat(started, self._beat))
            try:
                async with self._writing:
                    if open_question(self.game) == question:
                        events = answer or unanswered(self.game, question)
                        await self._commit(SOLVER, "", partial(with_follow_ups, self.game, events))
            except LedgerError as error:
                _log.error("%s", error)
                await asyncio.sleep(SOLVER_BEAT_SECONDS)


def _until_next_beat(started: float, beat: float) -> float:
    return beat - (time.monotonic() - started) % beat
