"""Mends small slips of the thumb, and only those."""

from collections.abc import Collection

from referee.rules.english.lexicon import NOT_TYPOS

_SHORTEST_MENDED = 3
_MOST_MENDINGS = 4
_LENGTH_FOR_TWO_SLIPS = 8


def mendings(word: str, vocabulary: Collection[str]) -> list[tuple[str, ...]]:
    """What an unknown word may have been meant as: a known word a slip away, or two known words run together."""
    from rapidfuzz import process  # loaded only for a sentence that has a typo
    from rapidfuzz.distance import OSA

    if word in NOT_TYPOS or len(word) < _SHORTEST_MENDED or not word.isalpha():
        return []
    slips = 2 if len(word) >= _LENGTH_FOR_TWO_SLIPS else 1
    near = process.extract(word, sorted(vocabulary), scorer=OSA.distance, score_cutoff=slips, limit=None)
    plausible = [(known, distance) for known, distance, _ in near if _could_slip(known, word)]
    fewest = min((distance for _, distance in plausible), default=0)
    halves = [(word[:at], word[at:]) for at in range(2, len(word) - 1)]
    run_together = [pair for pair in halves if all(half in vocabulary for half in pair) and len(word) > 4]
    # A letter left out is the commonest slip.
    plausible.sort(key=lambda option: (-len(option[0]), not option[0].startswith(word)))
    return [*((known,) for known, distance in plausible if distance == fewest), *run_together][:_MOST_MENDINGS]


def _could_slip(known: str, typed: str) -> bool:
    if sorted(known) == sorted(typed):
        return True
    if len(typed) == _SHORTEST_MENDED:  # most three-letter words are one slip from another, so only a lost letter
        return len(known) > len(typed) and known[0] == typed[0]
    # A changed start is more often another word ("unstacked", "mellow") than a slip.
    return known[0] == typed[0] and (len(typed) - len(known) < 2 or known[:2] == typed[:2])
