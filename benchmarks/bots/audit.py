"""Sets what the bots were told beside what is in the database."""

from collections import Counter
from contextlib import closing
from pathlib import Path

from bots.screen import Record
from kiosk.storage.folder import DATABASE
from referee.game.ledger import Ledger


def audit(data: Path, record: Record) -> dict[str, int]:
    """Counts of faults, all of which should be 0."""
    with closing(Ledger(data / DATABASE, read_only=True)) as ledger:
        ledger.check_every_page()
        games = [row.id for row in ledger.games(before=2**62, count=-1)]
        stored, photos_lost = Counter[str](), 0
        for game in games:
            stored.update(step.key for step, _ in ledger.replay(game) if step.key.startswith("bot-"))
            koans = (koan for played in ledger.history(game).game.rounds for koan in played.koans)
            photos_lost += sum(not ledger.photo(game, name) for koan in koans for name in koan.draft.sighting.photos)
    return {
        "acknowledged actions lost": len(record.acknowledged - stored.keys()),
        "actions done twice": sum(times > 1 for times in stored.values()),
        "refused actions done": len(record.refused & stored.keys()),
        "photos lost": photos_lost,
        "databases set aside": len(list(data.glob("set-aside/*"))),
    }
