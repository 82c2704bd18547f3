"""Mends small slips of the thumb, and only those."""

from collections.abc import Collection
from functools import cache

from referee.rules.english.lexicon import NOT_TYPOS
from referee.rules.english.words import is_filler

_SHORTEST_MENDED = 2
_SHORT = 3
_MOST_MENDINGS = 5
_LENGTH_FOR_TWO_SLIPS = 8
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUND_ALIKE = ("aeiouy", "ckq", "csz")


def mendings(word: str, vocabulary: Collection[str]) -> list[tuple[str, ...]]:
    """What an unknown word may have been meant as: a known word a slip away, or two known words run together."""
    from rapidfuzz import process  # loaded only for a sentence that has a typo
    from rapidfuzz.distance import OSA

    if word in NOT_TYPOS or len(word) < _SHORTEST_MENDED or not word.isalpha():
        return []
    slips = 2 if len(word) >= _LENGTH_FOR_TWO_SLIPS else 1
    near = process.extract(word, sorted(vocabulary), scorer=OSA.distance, score_cutoff=slips, limit=None)
    plausible = [(known, distance) for known, distance, _ in near if _could_slip(known, word, distance)]
    if len(word) <= _SHORT:  # "teh" is "the" before it is "ten"
        plausible = [option for option in plausible if sorted(word) == sorted(option[0])] or plausible
    fewest = min((distance for _, distance in plausible), default=0)
    halves = [(word[:at], word[at:]) for at in range(2, len(word) - 1)]
    run_together = [pair for pair in halves if all(half in vocabulary for half in pair) and len(word) > 4]
    # A letter left out is the commonest slip.
    plausible.sort(key=lambda option: (-len(option[0]), not option[0].startswith(word)))
    found = [*((known,) for known, distance in plausible if distance == fewest), *run_together]
    # To mend a word into one that is passed over would drop it unseen, so that is the last resort.
    telling = [option for option in found if not all(map(is_filler, option))]
    return (telling or (found if len(word) > _SHORT + 1 else []))[:_MOST_MENDINGS]


def _could_slip(known: str, typed: str, distance: float) -> bool:
    if sorted(known) == sorted(typed):
        return True
    if len(known) == len(typed) >= _SHORT:
        misses = [(meant, hit) for meant, hit in zip(known, typed, strict=True) if meant != hit]
        may_sound_alike = len(typed) > _SHORT and known[0] == typed[0]
        if len(misses) == distance:
            return all(_are_neighbours(*miss) or (may_sound_alike and _sound_alike(*miss)) for miss in misses)
    if len(typed) <= _SHORT:  # most short words are one slip from another
        return len(known) > len(typed) and (known[0] == typed[0] or len(typed) == _SHORT)
    # A changed start is more often another word ("unstacked", "mellow") than a slip.
    if known[0] != typed[0]:
        return known[1:] == typed or (known == typed[1:] and _are_neighbours(*typed[:2]))
    return len(typed) - len(known) < 2 or known[:2] == typed[:2]


def _sound_alike(first: str, second: str) -> bool:
    return any({first, second} <= set(letters) for letters in _SOUND_ALIKE)


@cache
def _keys() -> dict[str, complex]:
    return {key: complex(at + row / 2, row) for row, keys in enumerate(_KEYBOARD) for at, key in enumerate(keys)}


def _are_neighbours(first: str, second: str) -> bool:
    keys = _keys()
    return first in keys and second in keys and abs(keys[first] - keys[second]) < 1.2
