"""pocketsphinx, listening for the script. It runs as a process of its own.

That keeps its memory, and any crash, out of the service. The first line of input is the script as JSON. The rest is
chunks of floats: the reading position, then the samples. The first line of output lists the words that it cannot
pronounce; each one after that lists the last words heard. No sound is kept.
"""

import array
import json
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from studio.prompter.voice import CHUNK_MS, RATE_HZ
from studio.prompter.voice.grammar import AHEAD_WORDS, BEHIND_WORDS, EVERYDAY, write_grammar

WORDS_REPORTED = 12
BREATH_MS = 550
PAUSE_MS = 2000
LONGEST_UTTERANCE_MS = 20_000
REFOCUS_WORDS = 25
# The decoder would otherwise take eight seconds to get used to the mic and the room.
ADAPT_FOR_MS = 10_000
ADAPT_EVERY_MS = 500
TARGET_PEAK = 0.4
MAX_GAIN = 10
SETTINGS = {"lm": None, "fwdflat": False, "bestpath": False, "loglevel": "FATAL", "maxhmmpf": 3000, "lw": 9, "wip": 50}


class Recogniser:
    def __init__(self, said: Sequence[str], sections: Sequence[int], word: int) -> None:
        from pocketsphinx import Decoder, get_model_path

        wanted = set(" ".join(said).split())
        vocabulary = wanted | set(EVERYDAY.split())
        with open(get_model_path("en-us/cmudict-en-us.dict"), encoding="utf-8") as dictionary:
            entries = [line for line in dictionary if line.partition(" ")[0].partition("(")[0] in vocabulary]
        known = {re.split("[ (]", line, maxsplit=1)[0] for line in entries}
        self.unknown = sorted(wanted - known)
        self._said = [re.sub(r"\S+", lambda part: part[0] * (part[0] in known), one) for one in said]
        self._sections = sections
        self._others = sorted(known & set(EVERYDAY.split()))
        with tempfile.NamedTemporaryFile("w") as words:
            words.writelines(entries)
            words.flush()
            self._decoder: Any = Decoder(dict=words.name, **SETTINGS)
        self._earlier: list[str] = []
        self._current: list[str] = []
        self._heard_ms = self._utterance_ms = self._unchanged_ms = 0
        self._peak = TARGET_PEAK / MAX_GAIN
        self._focus_on(word)
        self._decoder.start_utt()

    def hear(self, samples: Sequence[float], word: int) -> list[str] | None:
        """The last words heard, if they have changed. `word` is the reading position."""
        # The gain only ever falls: one that follows the speech undoes the decoder's noise removal.
        self._peak = max(self._peak, max(samples), -min(samples))
        gain = 32767 * TARGET_PEAK / self._peak
        self._decoder.process_raw(array.array("h", [int(sample * gain) for sample in samples]).tobytes())
        self._heard_ms += CHUNK_MS
        if ADAPT_EVERY_MS < self._heard_ms < ADAPT_FOR_MS and self._heard_ms % ADAPT_EVERY_MS == 0:
            self._decoder.get_cmn(update=True)
        guess = self._decoder.hyp()
        words = guess.hypstr.split() if guess else []
        changed, self._current = words != self._current, words
        self._utterance_ms += CHUNK_MS
        self._unchanged_ms = 0 if changed else self._unchanged_ms + CHUNK_MS
        heard = (self._earlier + words)[-WORDS_REPORTED:]

        # The grammar can change only between utterances, so that waits for a breath if it can.
        moved = word - self._focus
        outside = not -BEHIND_WORDS <= moved <= AHEAD_WORDS - 5
        refocus = outside or (moved >= REFOCUS_WORDS and self._unchanged_ms >= BREATH_MS)
        if refocus or (words and self._unchanged_ms >= PAUSE_MS) or self._utterance_ms >= LONGEST_UTTERANCE_MS:
            self._decoder.end_utt()
            if refocus:
                self._focus_on(word)
            self._decoder.start_utt()
            self._earlier, self._current, self._utterance_ms = heard, [], 0
        return heard if changed else None

    def _focus_on(self, word: int) -> None:
        self._focus = word
        with tempfile.NamedTemporaryFile() as grammar:
            write_grammar(Path(grammar.name), self._said, self._sections, word, self._others)
            self._decoder.add_lm_file("script", grammar.name)
        self._decoder.activate_search("script")


def main() -> None:
    source = sys.stdin.buffer
    recogniser = Recogniser(**json.loads(source.readline()))
    print(json.dumps(recogniser.unknown), flush=True)
    size = (1 + RATE_HZ * CHUNK_MS // 1000) * 4
    while len(chunk := source.read(size)) == size:
        floats = array.array("f", chunk)
        if heard := recogniser.hear(floats[1:], int(floats[0])):
            print(json.dumps(heard), flush=True)


if __name__ == "__main__":
    main()
