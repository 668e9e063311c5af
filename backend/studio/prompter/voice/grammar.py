"""A language model of what the speaker is likely to say next: above all, the text near the reading line."""

import io
from collections.abc import Sequence
from pathlib import Path

BEHIND_WORDS = 15
AHEAD_WORDS = 65
# A skip further than this is heard only if it lands on the start of a section.
REACH_WORDS = 600
SECTION_WORDS = 15
NEAR_SHARE = 3
DISCOUNT = 0.05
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


def write_grammar(path: Path, said: Sequence[str], sections: Sequence[int], word: int, others: Sequence[str]) -> None:
    """`said` has the spoken form of each written word, ending in a line feed where a sentence ends."""
    from pocketsphinx.lm import ArpaBoLM

    def passage(start: int, end: int) -> str:
        # Once as sentences, and once run together for those who take no breath between them.
        text = " ".join(said[max(0, start) : end])
        return f"{text}\n{' '.join(text.split())}\n"

    far = passage(word - REACH_WORDS, word + REACH_WORDS)
    far += "".join(passage(start, start + SECTION_WORDS) for start in sections if abs(start - word) > REACH_WORDS)
    near = passage(word - BEHIND_WORDS, word + AHEAD_WORDS)
    repeats = NEAR_SHARE * len(far) // len(near)
    model = ArpaBoLM(io.StringIO(far + near * repeats + "the"), add_start=True, discount_mass=DISCOUNT)
    tokens = sum(model.grams_1.values())
    for other in others:
        model.grams_1[other] += max(1, tokens // 1000)
    model.compute()
    with path.open("w") as file:
        model.write(file)
