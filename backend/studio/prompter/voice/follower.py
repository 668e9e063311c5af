"""From the last few words that were heard to a place in the script. The further a move, the more proof it needs."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence

HEARD_WORDS = 10
NEAR_WORDS = 30
FAR_PLACES = 8
# What one word that is misheard, added or left out takes from a run of matches.
SLIP = 0.45
LONGEST_SLIP_WORDS = 4


def _stem(word: str) -> str:
    """Endings are what a recogniser gets wrong most."""
    return word.replace("'", "").removesuffix("s")[:6] if len(word) > 3 else word


def _weight(word: str) -> float:
    return 0.5 if len(word) <= 3 else 1 if len(word) <= 5 else 1.25


def _proof_needed(move: int) -> float:
    if 0 <= move <= 2:
        return 1.75
    if -2 <= move <= 6:
        return 2.75
    if 0 < move <= 15:
        return 3.25
    return 4 if abs(move) <= NEAR_WORDS else 5


class Follower:
    def __init__(self, said: Sequence[Sequence[str]], unknown: Collection[str] = ()) -> None:
        """`said` has the spoken form of each written word. What the recogniser does not know is stepped over."""
        tokens = [(token, index) for index, parts in enumerate(said) for token in parts if token not in unknown]
        self._stems = [_stem(token) for token, _ in tokens]
        # The written word that is next after so many tokens.
        self._words = [*(index for _, index in tokens), len(said)]
        self._phrases: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for end in range(3, len(tokens) + 1):
            self._phrases[tuple(self._stems[end - 3 : end])].append(end)
        self._place = 0

    def move_to(self, word: float) -> None:
        self._place = bisect_left(self._words, int(word))

    def hear(self, words: Sequence[str]) -> int | None:
        """How many written words have now been said, or None if these words do not show it."""
        heard = words[-HEARD_WORDS:]
        far = sorted(self._phrases.get(tuple(map(_stem, heard[-3:])), ()), key=lambda end: abs(end - self._place))
        places = set(range(self._place - NEAR_WORDS - HEARD_WORDS, self._place + NEAR_WORDS))
        places.update(place for end in far[:FAR_PLACES] for place in range(end - 2 * HEARD_WORDS, end))
        margins = {
            end: (score - needed, -abs(end - self._place))
            for end, score in self._align(heard, places).items()
            if score >= (needed := _proof_needed(end - self._place))
        }
        if not margins:
            return None
        best = max(margins, key=margins.__getitem__)
        # A recogniser often takes its last word back.
        if not -2 <= best - self._place < 0:
            self._place = best
        return self._words[self._place]

    def _align(self, heard: Sequence[str], places: set[int]) -> dict[int, float]:
        """For each place, the score of the best run of matches that ends there with one of the last two words."""
        occurrences = defaultdict(list)
        for place in places:
            if 0 <= place < len(self._stems):
                occurrences[self._stems[place]].append(place + 1)
        rows: list[dict[int, float]] = []
        for number, word in enumerate(heard, 1):
            # A short word is often the start of a longer one, so it cannot yet carry the text over a gap.
            longest = LONGEST_SLIP_WORDS if number < len(heard) or len(word) > 4 else 1
            row = {}
            for end in occurrences.get(_stem(word), ()):
                runs = (
                    score - SLIP * (max(back, end - earlier) - 1)
                    for back, before in enumerate(reversed(rows[-LONGEST_SLIP_WORDS:]), 1)
                    for earlier, score in before.items()
                    if 0 < end - earlier <= max(longest, min(back, 2))
                )
                row[end] = _weight(word) + max([0, *runs])
            rows.append(row)
        # The last word may be misheard or unfinished.
        before_last = {end: score - SLIP for row in rows[-2:-1] for end, score in row.items()}
        return before_last | {
            end: score for row in rows[-1:] for end, score in row.items() if score > before_last.get(end, 0)
        }
