import array

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig import media
from studio.devices.audio.capture import measure
from studio.devices.audio.model import Level
from studio.devices.audio.speech import hear


@pytest.fixture(scope="module")
def voice(tmp_path_factory):
    return media.read_sound(media.voice(tmp_path_factory.mktemp("voice")))


def levels(samples):
    return [measure(array.array("f", samples[at : at + 2400])) for at in range(0, len(samples) - 2399, 2400)]


def glances(samples):
    whole = levels(samples)
    return [whole[at : at + 30] for at in range(0, len(whole) - 30, 3)]


@pytest.mark.parametrize(("gain_db", "kind"), [(0, "good"), (-6, "good"), (-20, "quiet")])
def test_any_glance_at_speech_gives_its_level(voice, gain_db, kind):
    heard = [hear(glance) for glance in glances(voice * 10 ** (gain_db / 20) + media.noise(20, -70)[: len(voice)])]
    assert {one.kind for one in heard} == {kind}


def test_very_faint_speech_is_found_in_a_whole_sentence(voice):
    assert hear(levels(voice * 10 ** (-35 / 20) + media.noise(20, -70)[: len(voice)])).kind == "quiet"


def test_clipping_is_found_even_behind_a_gain_that_is_turned_down(voice):
    overloaded = np.clip(voice * 12, -1, 1)
    assert hear(levels(overloaded)).kind == "clipping"
    assert hear(levels(overloaded * 0.25), ceiling_dbfs=-12).kind == "clipping"
    assert hear(levels(voice), ceiling_dbfs=-20).kind == "good"


def test_fans_hum_typing_and_one_bang_are_the_room():
    room = media.noise(6, -60)
    click = media.noise(0.008, -25, seed=2) * np.linspace(1, 0, 384)
    typing, bang = room.copy(), room.copy()
    for at in np.random.default_rng(3).integers(0, len(room) - 384, 40):
        typing[at : at + 384] += click
    bang[48_000:52_000] += media.noise(1, -20)[:4000]
    for sound in (room, media.noise(6, -35), room + media.tone(6, -30, 50), typing, bang):
        assert {hear(glance).kind for glance in glances(sound)} == {"room"}
    assert hear(levels(room * 0)).kind == "silence"


@given(st.lists(st.tuples(st.integers(-40, -15), st.integers(3, 25)), min_size=1, max_size=60), st.integers(-10, 10))
def test_gain_moves_the_speech_level_by_as_much(readings, gain_db):
    def heard(shift):
        return hear([Level(peak_dbfs=peak + shift, rms_dbfs=peak - crest + shift) for peak, crest in readings])

    before = heard(0).speech_dbfs
    assert heard(gain_db).speech_dbfs == (None if before is None else before + gain_db)
