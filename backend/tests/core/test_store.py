from studio.core.model import Model
from studio.core.store import Store


class Reading(Model):
    word: int = 0
    title: str = ""


def test_a_tick_reaches_only_those_who_watch_everything():
    store, every, beyond = Store(), [], []
    reading = store.add("reading", Reading(), ticking=["word"])
    store.watch(lambda _: every.append(reading.value.word))
    store.watch_beyond_ticks(lambda _: beyond.append(reading.value.word))
    reading.update(word=1)
    reading.update(word=2, title="Talk")
    reading.update(word=2)
    reading.update(word=3)
    assert (every, beyond) == ([1, 2, 3], [2])
