"""pocketsphinx, with a language model made from the script. It runs as a process of its own.

That keeps its memory, and any crash, out of the service. The first line of input is the script's sentences as
JSON, and the rest is samples. The first line of output lists the words that it cannot pronounce; each one after
that lists the last words heard. No sound is kept.
"""

import array
import io
import json
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from studio.prompter.voice import CHUNK_MS, RATE_HZ

WORDS_REPORTED = 12
PAUSE_MS = 700
LONGEST_UTTERANCE_MS = 20_000
TARGET_PEAK = 0.4
MAX_GAIN = 30
PEAK_DECAY = 0.997
# Without other words to choose from, any speech would be heard as the script.
EVERYDAY = """
a about actually after again all also always am an and another any anyway are around as ask at away back bad be
because been before being better big bit both bring but by call came can can't car child close cold come could day
did didn't different do does doing don't done door down each eat end enough even ever every family far feel few find
fine first five food for four friend from game get give go going gone good got great had half hand happy hard has
have he hear hello help her here high him his hold home hot hour house how i i'll i'm i've if in into is isn't it
it's just keep kind know last late later leave left let let's life like little live long look lot love made make
man many may maybe me mean might minute moment money more morning most move much must my name need never new next
nice night no not nothing now of off oh okay old on once one only open or other our out over own part people phone
place play please point pretty put question quite rather really right room run said same saw say school second see
she should show side since six small so some someone something soon sorry sort start still stop such sure take talk
tell ten than thank thanks that that's the their them then there these they thing think this those though thought
three through time to today together told tomorrow too took try turn two uh um under until up us use very wait walk
want was watch water way we we'll we're week well went were what when where which while who why will with without
won't word work world would year yeah yes yesterday yet you you're your
"""


class Recogniser:
    def __init__(self, sentences: Sequence[str]) -> None:
        from pocketsphinx import Decoder, get_model_path
        from pocketsphinx.lm import ArpaBoLM

        wanted = {word for sentence in sentences for word in sentence.split()}
        vocabulary = wanted | set(EVERYDAY.split())
        with open(get_model_path("en-us/cmudict-en-us.dict"), encoding="utf-8") as dictionary:
            entries = [line for line in dictionary if line.partition(" ")[0].partition("(")[0] in vocabulary]
        known = {re.split("[ (]", line, maxsplit=1)[0] for line in entries}
        self.unknown = sorted(wanted - known)
        lines = [" ".join(word for word in sentence.split() if word in known) for sentence in sentences]
        # Once as sentences, and once run together for those who take no breath between them.
        model = ArpaBoLM(io.StringIO("\n".join([*lines, " ".join(lines), "the"])), add_start=True)
        for word in known - wanted:
            model.grams_1[word] += max(1, len(wanted) // 200)
        model.compute()
        with tempfile.TemporaryDirectory() as folder:
            words, grammar = Path(folder, "words"), Path(folder, "grammar")
            words.write_text("".join(entries))
            model.write_file(str(grammar))
            self._decoder: Any = Decoder(
                lm=str(grammar), dict=str(words), fwdflat=False, bestpath=False, loglevel="FATAL", maxhmmpf=3000
            )
        self._decoder.start_utt()
        self._earlier: list[str] = []
        self._current: list[str] = []
        self._utterance_ms = self._unchanged_ms = 0
        self._peak = 0.0

    def hear(self, samples: Sequence[float]) -> list[str] | None:
        """The last words heard, if they have changed."""
        # The model wants speech at a usual level, and a mic may be 20 dB from that.
        self._peak = max(self._peak * PEAK_DECAY, max(samples), -min(samples))
        gain = 32767 * TARGET_PEAK / max(self._peak, TARGET_PEAK / MAX_GAIN)
        self._decoder.process_raw(array.array("h", [int(sample * gain) for sample in samples]).tobytes())
        guess = self._decoder.hyp()
        words = guess.hypstr.split() if guess else []
        changed, self._current = words != self._current, words
        self._utterance_ms += CHUNK_MS
        self._unchanged_ms = 0 if changed else self._unchanged_ms + CHUNK_MS
        heard = (self._earlier + words)[-WORDS_REPORTED:]
        if (words and self._unchanged_ms >= PAUSE_MS) or self._utterance_ms >= LONGEST_UTTERANCE_MS:
            self._decoder.end_utt()
            self._decoder.start_utt()
            self._earlier, self._current, self._utterance_ms = heard, [], 0
        return heard if changed else None


def main() -> None:
    source = sys.stdin.buffer
    recogniser = Recogniser(json.loads(source.readline()))
    print(json.dumps(recogniser.unknown), flush=True)
    size = RATE_HZ * CHUNK_MS // 1000 * 4
    while len(chunk := source.read(size)) == size:
        if heard := recogniser.hear(array.array("f", chunk)):
            print(json.dumps(heard), flush=True)


if __name__ == "__main__":
    main()
