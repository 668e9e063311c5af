"""A key holds the mic open, and something happens to the service. `e2e/bench/mute.py` times how soon it closes."""

import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.obs import MIC_INPUT
from rig.process import wait_for
from rig.quick import quick_on
from rig.service import STUDIO, Service
from rig.sound import MIC
from rig.words import Word

OPEN, CLOSE = ({"action": "mic.set_mute", "params": {"muted": muted}} for muted in (False, True))
TALK = {"id": "talk", "kind": "momentary", "steps": [OPEN], "off_steps": [CLOSE]}


@pytest.fixture
def room(tmp_path):
    return Word(tmp_path, 3000, 120)


def prepare(sound, service, *keys):
    sound.add_mic("webcam", "Webcam")
    sound.set_default("source", MIC)
    service.start("audio").set_keys(TALK, *keys)
    service.do("mic.set_mute", muted=True)
    return service


def talk(desk):
    desk.http.post("/api/keys/talk/down", json={}).raise_for_status()


def both_muted(sound):
    return sound.muted() and sound.muted("webcam")


@quick_on("pipewire-1.6")
def test_the_mic_closes_when_the_service_is_frozen_or_killed(sound, service, room):
    desk = prepare(sound, service)
    assert desk.child.children() == []
    with sound.playing(room.file), sound.call() as call:
        for blow, recover in ((desk.child.freeze, desk.child.thaw), (desk.kill, lambda: desk.start("audio"))):
            wait_for(lambda: desk.http.post("/api/keys/talk/down", json={}).is_success, "the last hold to end")
            blow()
            wait_for(lambda: both_muted(sound), "the guard to mute the desk")
            wait_for(lambda: not any(call.hear()), "silence")
            recover()
            desk.until(lambda state: state["faces"]["faces"]["talk"]["label"] == "Muted")
            assert not any(call.hear())
        desk.do("mic.set_mute", muted=False)
        assert not sound.muted("webcam")
        wait_for(lambda: room.heard_s(call.hear()))


@pytest.mark.slow
def test_a_long_hold_stays_open_and_a_guard_that_dies_is_replaced_and_an_idle_one_ends(pulseaudio, service):
    desk = prepare(pulseaudio, service)
    lease = desk.http.post("/api/keys/talk/down", json={}).json()["lease"]

    def still_open():
        desk.http.post("/api/keys/talk/down", json={"lease": lease}).raise_for_status()
        return not pulseaudio.muted()

    (first,) = desk.child.children()
    desk.child.kill_children()
    wait_for(lambda: still_open() and desk.child.children() not in ([], [first]), "another guard")
    for _ in range(15):
        pulseaudio.hear(seconds=0.2)
        assert still_open()
    desk.http.post("/api/keys/talk/up", json={"lease": lease}).raise_for_status()
    wait_for(lambda: not desk.child.children(), "the guard to end")
    assert both_muted(pulseaudio)


def test_on_a_full_disk_the_next_start_closes_it_even_if_the_guard_died_too(pulseaudio, service, home, tmp_path):
    prepare(pulseaudio, service).stop()
    shutil.copytree(service.data, saved := tmp_path / "studio")
    fill = f'mount -t tmpfs -o size=1m tmpfs "$XDG_DATA_HOME" && cp -r "{saved}" "$XDG_DATA_HOME"'
    script = f'{fill}; cat /dev/zero >"$XDG_DATA_HOME/filler"; exec "{STUDIO}" serve'
    (command := tmp_path / "on-a-full-disk").write_text(f"#!/bin/sh\nexec unshare -r --mount sh -c '{script}'\n")
    command.chmod(0o755)
    with Service(home, command) as desk:
        talk(desk.start("audio"))
        desk.child.kill_with_children()
        desk.start("audio")
        wait_for(lambda: both_muted(pulseaudio))
        desk.do("mic.set_mute", muted=False)
        assert not pulseaudio.muted("webcam")
        assert "No space left" in desk.log.read_text()


def test_a_key_that_opens_the_mic_for_a_while_closes_it_wherever_it_stops(pulseaudio, service):
    failing = {"id": "fails", "steps": [OPEN, {"action": "obs.start_record"}, CLOSE]}
    desk = prepare(pulseaudio, service, failing, {"id": "while", "steps": [OPEN, CLOSE | {"wait_ms": 60_000}]})
    assert desk.http.post("/api/keys/fails/press").status_code == 503
    assert both_muted(pulseaudio)
    with ThreadPoolExecutor() as pool:
        pool.submit(desk.http.post, "/api/keys/while/press")
        wait_for(lambda: not pulseaudio.muted())
        desk.kill()
    wait_for(lambda: both_muted(pulseaudio))


@pytest.mark.slow
def test_the_guard_waits_for_a_sound_server_that_is_away(pulseaudio, service):
    talk(desk := prepare(pulseaudio, service))
    pulseaudio.server.freeze()
    desk.kill()
    pulseaudio.kill()
    pulseaudio.start()
    wait_for(pulseaudio.muted)


@pytest.mark.slow
def test_a_guard_that_is_told_to_end_closes_the_mic_first(pulseaudio, service):
    talk(desk := prepare(pulseaudio, service))
    (guard,) = desk.child.children()
    os.kill(guard, signal.SIGSTOP)
    desk.kill()
    os.kill(guard, signal.SIGTERM)
    os.kill(guard, signal.SIGCONT)
    wait_for(lambda: both_muted(pulseaudio))


def test_no_mute_waits_for_the_disk(pulseaudio, service):
    desk = prepare(pulseaudio, service)
    saved = desk.data / "mute.json"
    wait_for(lambda: saved.exists() and json.loads(saved.read_text())["data"]["seen_muted"], "the last save")
    # A save begins by opening its draft, and a pipe that nobody reads never opens.
    for name in ("mute", "holds"):
        desk.take_draft(f"{name}.last-good.json", os.mkfifo)
    for _ in range(2):
        talk(desk)
        assert not pulseaudio.muted()
        desk.http.post("/api/keys/talk/up", json={}).raise_for_status()
        assert both_muted(pulseaudio)
        desk.do("mic.set_mute", muted=False)
        desk.do("mic.set_mute", muted=True)
    pulseaudio.add_mic("late", "Late")
    wait_for(lambda: pulseaudio.muted("late"))


def test_a_held_key_that_opens_only_a_source_in_obs_leaves_the_desk_live(pulseaudio, obs, studio):
    def muted_in_obs():
        return obs("GetInputMute", inputName=MIC_INPUT)["inputMuted"]

    down, up = ({"action": "obs.set_input_mute", "params": {"source": MIC_INPUT, "muted": on}} for on in (False, True))
    studio.set_keys(TALK | {"steps": [down], "off_steps": [up]})
    studio.do(up["action"], **up["params"])
    talk(studio)
    assert not muted_in_obs()
    owed = studio.data / "holds.json"
    wait_for(owed.exists, "the hold to be noted")
    studio.kill()
    studio.start("obs", "audio")
    wait_for(muted_in_obs)
    assert not pulseaudio.muted()
