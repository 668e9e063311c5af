"""Secrets are planted at the desk, and then everything that a phone can get is searched for them."""

import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.process import wait_for
from rig.service import LAN
from studio.api.screening import without_folders
from studio.app import build
from studio.core.config import Config

SECRET = "live_81263_hunter2"
CLIENT = "Acme Merger"
FULL_PATH = re.compile(r"(?<![\w/…])/(?:tmp|home|root|usr|etc|dev|run|var|opt)/")
SETTINGS = {
    "obs.set_audio_delay": {"delay_ms": 170},
    "obs.set_noise_filter": {"preset": "strong"},
    "obs.enable_noise_filter": {"enabled": False},
    "obs.tune_noise_filter": {"gate_db": -20},
    "obs.set_filter": {"source": "Mic/Aux", "filter": "studio: gate", "enabled": False},
    "obs.set_profile": {"profile": "Practice"},
    "obs.set_collection": {"collection": "Practice"},
    "sync.nudge": {"by_ms": 10},
    "sync.measure": {},
    "callmic.enable": {"delay_ms": 300},
    "mic.lock_gain": {},
    "camera.set_control": {"control": "brightness", "value": 1},
    "check.restore": {},
}


def step(action, **params):
    return {"action": action, "params": params}


def plant(obs, service):
    folder = service.home.folder / CLIENT / "raw"
    folder.mkdir(parents=True)
    obs("SetProfileParameter", parameterCategory="SimpleOutput", parameterName="FilePath", parameterValue=str(folder))
    stream = {"streamServiceType": "rtmp_custom", "streamServiceSettings": {"server": "", "key": SECRET}}
    obs("SetStreamServiceSettings", **stream)
    raw = step("obs.request", request="SetStreamServiceSettings", data=stream)
    harmless = step("prompter.pause")
    keys = {
        "raw": {"steps": [raw]},
        "later": {"steps": [step("take.mark", title=SECRET), raw]},
        "off": {"kind": "toggle", "steps": [harmless], "off_steps": [raw]},
        "shown": {"steps": [harmless], "feedback": raw},
        "named": {"steps": [step("obs.set_profile", profile=SECRET)]},
        "file": {"steps": [step("recording.finish", file=str(folder / "talk.mkv"))]},
        "broken": {"steps": [step("obs.request", **{SECRET: 1})]},
        "unknown": {"steps": [step("from.the_future", key=SECRET)]},
        "open": {"steps": [step("obs.set_scene", scene="Break")]},
    }
    layout = {"keys": [{"id": name, "page": "main", "slot": at} | key for at, (name, key) in enumerate(keys.items())]}
    service.data.mkdir(parents=True)
    (service.data / "deck.json").write_text(json.dumps({"version": 1, "data": {"layout": layout, "edited": True}}))
    (service.data / "remotes.json").write_text("damaged")
    service.configure(LAN + "no_such_key = 1\n")
    service.start("obs", "audio")
    (folder / "talk.mkv").write_text("not a video")
    service.attempt("recording.finish", file=str(folder / "talk.mkv"))
    return keys


def test_a_phone_finds_no_secret_and_changes_no_setting(obs, service, tmp_path):
    keys = plant(obs, service)
    phone = service.phone()
    text = "Edit /etc/ssh/sshd_config now. [key: raw] [key: named] [key: broken]\n"
    script = phone.post("/api/scripts", json={"name": "Talk", "text": text}).json()["id"]
    got = {}

    def ask(method, path, **body):
        got[f"{method} {path} {len(got)}"] = (reply := phone.request(method, path, json=body or None)).text
        return reply

    with service.live("obs.meters", "obs.stats", "mic.level", "camera.preview", phone=phone) as socket:
        for ref, key in enumerate(keys):
            for manner in ("press", "down", "up"):
                ask("POST", f"/api/keys/{key}/{manner}")
            socket.send(json.dumps({"press": {"ref": ref, "key": key}}))
        ask("POST", "/api/actions/obs.start_record")
        wait_for(lambda: obs("GetRecordStatus")["outputDuration"] > 0)
        assert ask("POST", "/api/actions/obs.stop_record").json()["path"].endswith(".mkv")
        ask("POST", "/api/actions/check.run", purpose="recording")
        ask("POST", "/api/actions/prompter.load", script=script)

        # Saving now fails, with a path in its reason.
        service.take_draft("prompter.last-good.json", os.mkdir)
        ask("POST", "/api/actions/prompter.set_countdown", countdown_s=7)

        studio = build(Config(), tmp_path / "other")
        for route in studio.api.routes:
            if "GET" in getattr(route, "methods", ()) and route.path.startswith("/api/"):
                ask("GET", re.sub(r"\{.*?\}", script, route.path))
        for name in studio.desk.catalogue.choices:
            ask("GET", f"/api/choices/{name}")
        with phone.stream("GET", "/api/live/events", headers={"accept": "text/event-stream"}) as events:
            got["events"] = next(events.iter_lines())
        socket.send(json.dumps({"press": {"ref": 99, "key": "no such key"}}))
        while '"ref":99' not in (message := socket.recv()):
            got[f"socket {len(got)}"] = message

    at_the_desk = json.dumps(service.state())
    assert all(planted in at_the_desk for planted in (SECRET, CLIENT, str(service.data), str(service.config)))
    for source, body in got.items():
        body = body.replace("/etc/ssh/sshd_config", "")
        for leak in (SECRET, CLIENT, service.home.folder.parent.name, obs.password, *FULL_PATH.findall(body)):
            assert leak not in body, (source, body[max(0, body.index(leak) - 200) :][:400])

    assert phone.get(f"/api/scripts/{script}").json()["text"] == text, "the user's own words stay whole"
    state = phone.get("/api/state").json()
    assert [name for name, face in state["faces"]["faces"].items() if not face["desk_only"]] == ["shown", "open"]
    assert state["deck"]["layout"]["keys"][-1]["steps"][0]["params"] == {"scene": "Break"}
    assert obs.scene() == "Break"

    service.do("obs.set_noise_filter", preset="light")
    filters = obs("GetSourceFilterList", sourceName="Mic/Aux")
    assert SETTINGS["obs.set_filter"]["filter"] in [one["filterName"] for one in filters["filters"]]
    service.set_keys({"id": "delay", "steps": [step("obs.set_audio_delay", delay_ms=170)]})

    def delay_ms():
        return obs("GetInputAudioSyncOffset", inputName="Mic/Aux")["inputAudioSyncOffset"]

    def key_is_dimmed():
        return phone.get("/api/state").json()["faces"]["faces"]["delay"]["desk_only"]

    refused = {name: phone.post(f"/api/actions/{name}", json=params).status_code for name, params in SETTINGS.items()}
    assert refused == dict.fromkeys(SETTINGS, 403)
    assert (phone.post("/api/keys/delay/press").status_code, key_is_dimmed()) == (403, True)
    assert (obs("GetSourceFilterList", sourceName="Mic/Aux"), delay_ms()) == (filters, 0)

    phone_id = service.state()["phones"]["phones"][0]["id"]
    service.do("phone.allow_settings", phone=phone_id)
    assert (phone.post("/api/keys/delay/press").status_code, key_is_dimmed(), delay_ms()) == (200, False, 170)
    assert phone.post("/api/actions/obs.request", json={"request": "GetVersion"}).status_code == 403
    service.do("phone.allow_settings", phone=phone_id, allowed=False)
    assert phone.post("/api/actions/sync.nudge").status_code == 403

    # Scanning the code under Lip sync lends the leave.
    phone.post("/api/pair", json={"secret": service.do("phone.invite", page="sync")["code"]}).raise_for_status()
    assert (phone.post("/api/actions/sync.nudge").status_code, delay_ms()) == (200, 180)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Could not save /home/ann/.local/share/studio/deck.json: No space.", "Could not save …/deck.json: No space."),
        ("“/run/media/ann/My Disk/Q3 plan/a.mkv” is gone.", "“…/a.mkv” is gone."),
        ("Cannot move /srv/a/b.mkv to /mnt/c/d.mkv.", "Cannot move …/b.mkv to …/d.mkv."),
        ("/home/ann/Dr. Who/a.mkv is cut short", "…/a.mkv is cut short"),
        ("OBS records to /home/ann.", "OBS records to ~."),
        ("See ~/Videos/a.mkv, file:///srv/a/b and file:/srv/a/c", "See …/a.mkv, …/b and file:…/c"),
        (r"OBS records to C:\Users\ann\Videos or D:/Talks/Q3", "OBS records to …/Videos or …/Q3"),
        ("Mic/Aux at 5 MB/s, 1/2/2026, a / b / c, ws://127.0.0.1:4455, https://obsproject.com/kb/a", None),
    ],
)
def test_paths_in_sentences(text, shown):
    assert without_folders(text, "/home/ann") == (shown or text)


WORDS = st.text("aZ9é影.'&()[]+=-_", min_size=1, max_size=6)
NAMES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@given(st.lists(NAMES, min_size=1, max_size=5), st.sampled_from(["{}", "Cannot read {}: gone.", "In “{}”", "a={}"]))
def test_only_the_last_part_of_any_path_is_left(folders, sentence):
    assert without_folders(sentence.format(f"/{'/'.join(folders)}/a.mkv"), "/") == sentence.format("…/a.mkv")
