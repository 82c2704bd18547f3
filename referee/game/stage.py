"""What the game does with a koan that the camera sees unasked. All of it rests on public state."""

from referee.game import actions as act
from referee.game.drafts import seen_clusters
from referee.game.state import Game
from referee.game.values import Draft, Sighting


def wants_koan(game: Game) -> bool:
    return game.phase in ("opening", "build", "answer")


def last_shown(game: Game) -> Draft | None:
    """The koan that may still be standing on the stage."""
    now = game.round
    return now.bench or (now.koans[-1].draft if now.koans else None)


def response(game: Game, sighting: Sighting, *, was_emptied: bool) -> act.Show | act.AddView | None:
    """A sighting with several photos is a new side of `last_shown`. `was_emptied`: that koan was taken away."""
    now, last = game.round, last_shown(game)
    if sighting.koan is None:
        return None
    if now.bench and now.bench.sighting.source != "camera" and (now.bench.koan or now.bench.photo_only):
        return None  # someone is at work on a phone, or by hand
    if last is None or was_emptied:
        return act.Show(sighting=sighting)
    is_same = any(koan and koan.same_as(sighting.koan) for koan in (last.koan, last.sighting.koan))
    if len(sighting.photos) == 1:
        return None if is_same else act.Show(sighting=sighting)
    if last.mended or last.photo_only or len(last.clusters) < len(seen_clusters(last.sighting)):
        return None  # the table's word stands
    is_surer = len(sighting.doubts) < len(last.sighting.doubts)
    if now.bench:
        # When a view must go to make room, it could be the only one of the far side.
        has_room = len(sighting.photos) > len(last.sighting.photos)
        return act.Show(sighting=sighting) if has_room or is_surer or not is_same else None
    if now.mode == "judge" and game.phase == "build" and now.koans[-1].role == "master":
        return act.AddView(sighting=sighting) if is_surer or not is_same else None
    return None if is_same else act.Show(sighting=sighting)
