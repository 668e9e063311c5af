"""Finds the reading position again in a text that has been edited."""

from collections import defaultdict
from collections.abc import Sequence

from studio.core.model import Model

REACH_WORDS = 80
PHRASE_WORDS = 3


class Anchor(Model):
    word: float = 0
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """From the word on the reading line onwards."""


def anchor_at(words: Sequence[str], word: float) -> Anchor:
    here = int(word)
    before, after = words[max(0, here - REACH_WORDS) : here], words[here : here + REACH_WORDS]
    return Anchor(word=word, before=tuple(before), after=tuple(after))


def find(anchor: Anchor, words: Sequence[str]) -> float:
    """Phrases from round the old place vote for the new one; the nearest and rarest count most."""
    here, around = len(anchor.before), anchor.before + anchor.after
    if anchor.word == 0 or anchor == anchor_at(words, anchor.word):
        return min(anchor.word, len(words))
    phrases = [around[start : start + PHRASE_WORDS] for start in range(len(around) - PHRASE_WORDS + 1)]
    places: dict[tuple[str, ...], list[int]] = {phrase: [] for phrase in phrases}
    for start in range(len(words)):
        if (phrase := tuple(words[start : start + PHRASE_WORDS])) in places:
            places[phrase].append(start)
    votes: defaultdict[int, float] = defaultdict(float)
    nearest: dict[int, int] = {}
    for offset, phrase in sorted(enumerate(phrases, -here), key=lambda pair: abs(pair[0] + 1)):
        for start in places[phrase]:
            votes[start - offset] += 1 / (1 + abs(offset + 1)) ** 2 / len(places[phrase])
            nearest.setdefault(start - offset, offset)
    if not votes:
        return min(anchor.word, len(words))
    best = max(votes, key=lambda place: (round(votes[place], 9), -abs(place - anchor.word)))
    # Where the word itself is gone, stand at the edge of the text that is left.
    slip = min(0, nearest[best] + PHRASE_WORDS) or (nearest[best] if nearest[best] > PHRASE_WORDS else 0)
    return max(0, min(best + slip + anchor.word % 1, len(words)))


def carry_over(old: Sequence[str], new: Sequence[str], word: float) -> float:
    """Exact, even in a text that repeats itself, if the edit is wholly after the word or wholly before it."""
    here = int(word)
    if word == 0 or old[: here + 1] == new[: here + 1]:
        return word
    grown = len(new) - len(old)
    if here + grown >= 0 and old[here:] == new[here + grown :]:
        return word + grown
    return find(anchor_at(old, word), new)
