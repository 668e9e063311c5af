import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from rig import clips, media
from rig.obs import MIC_INPUT
from rig.process import wait_for
from studio.features.takes.model import MAX_MARKERS

SCRIPT = "".join(f"## {title}\n\n{'word ' * 12}\n\n" for title in ("One", "Two", "Three"))


def load_script(studio, wpm):
    (studio.data / "scripts").mkdir(parents=True, exist_ok=True)
    (studio.data / "scripts/talk.md").write_text(SCRIPT)
    studio.do("prompter.load", script="talk")
    studio.do("prompter.set_speed", wpm=wpm)


def changes_of_scene_s(path, fps):
    levels = np.frombuffer(media.ffmpeg("-i", path, "-vf", "scale=1:1,format=gray", "-f", "rawvideo", "-"), np.uint8)
    return [(frame + 1) / fps for frame in np.flatnonzero(np.abs(np.diff(levels.astype(int))) > 20)]


def test_marks_keep_the_files_time_through_pauses_and_a_crash_of_studio(ready, obs, listed, record_for):
    obs("SetCurrentSceneTransition", transitionName="Cut")

    def mark_a_change_to(scene):
        record_for(0.7)
        ready.do("take.mark", title="before")
        obs("SetCurrentProgramScene", sceneName=scene)
        ready.do("take.mark", title="after")
        record_for(0.7)

    ready.do("take.start")
    mark_a_change_to("Break")
    ready.do("take.pause")
    assert ready.face("take-start")["tone"] == "attention"
    time.sleep(3)  # The pause itself, which must not count.
    ready.do("take.resume")
    mark_a_change_to("Talk")
    ready.kill()
    ready.start("obs").until(lambda state: len(state["take"]["markers"]) == 4)
    mark_a_change_to("Break")
    ready.do("take.stop")

    (take,) = listed()
    marks = [marker["at_s"] for marker in take["markers"]]
    changes = changes_of_scene_s(Path(take["path"]), obs.fps)
    assert len(changes) == 3
    for before_s, change_s, after_s in zip(marks[::2], changes, marks[1::2], strict=True):
        assert before_s - 1 < change_s < after_s + 1, (marks, changes)


def test_while_a_take_lasts_the_verdict_is_for_a_recording(ready, obs):
    def verdict_on_obs_mic(purpose, status):
        def agrees(state):
            (found,) = (one for one in state["readiness"]["findings"] if one["id"] == "obs.mic")
            return (state["readiness"]["purpose"], found["status"]) == (purpose, status)

        return ready.until(agrees)["readiness"]

    ready.do("take.start")
    verdict_on_obs_mic("recording", "ok")
    obs("SetInputMute", inputName=MIC_INPUT, inputMuted=True)
    assert not verdict_on_obs_mic("recording", "fail")["ready"]
    obs("StopRecord")
    verdict_on_obs_mic("call", "skipped")

    # It may be a call that is recorded.
    ready.until(lambda state: state["obs"]["record"]["status"] == "off")
    ready.do("obs.start_record")
    assert ready.until(lambda state: state["take"]["status"] == "recording")["readiness"]["purpose"] == "call"
    ready.do("obs.stop_record")


@pytest.mark.slow
def test_a_take_that_is_full_of_markers_refuses_another_and_keeps_them_all(ready, listed, record_for):
    ready.do("take.start")
    record_for(1)
    for _ in range(MAX_MARKERS):
        ready.do("take.mark")
    refused = ready.attempt("take.mark")
    assert (refused.status_code, "500 markers" in refused.json()["detail"]) == (409, True)
    ready.do("take.stop")
    (take,) = listed()
    assert len(take["markers"]) == MAX_MARKERS


@pytest.mark.slow
def test_it_pauses_at_each_section_and_a_retake_goes_back_to_the_one_just_read(ready, obs, listed):
    load_script(ready, wpm=600)
    ready.do("take.configure", pause_at_sections=True)

    def held_at(word):
        state = ready.until(lambda state: state["take"]["status"] == "paused" and state["prompter"]["word"] == word)
        assert obs("GetRecordStatus")["outputPaused"]
        assert state["prompter"]["status"] != "playing"

    ready.http.post("/api/keys/take-start/press").raise_for_status()
    held_at(12)
    ready.do("take.toggle")
    held_at(24)
    ready.http.post("/api/keys/retake/press", json={"long": True}).raise_for_status()
    held_at(12)
    # Resumed within a frame or two of pausing, OBS never pauses again. studio's own actions wait; this one must too.
    frames = obs("GetStats")["renderTotalFrames"]
    wait_for(lambda: obs("GetStats")["renderTotalFrames"] > frames + obs.fps)
    obs("ResumeRecord")
    held_at(24)
    ready.do("take.stop")

    one, two, retake = listed()[0]["markers"]
    assert [marker["title"] for marker in (one, two, retake)] == ["One", "Two", "Two"]
    assert retake["at_s"] == two["at_s"]
    assert retake["until_s"] - retake["at_s"] > 2


@pytest.mark.slow
def test_a_second_take_of_a_script_that_was_read_to_its_end_starts_from_the_top(ready):
    load_script(ready, wpm=60)
    ready.do("prompter.seek", word=35.9)
    ready.do("prompter.play", countdown_s=0)
    ready.until(lambda state: state["prompter"]["status"] == "ended")
    ready.do("take.configure", countdown_s=1)
    ready.do("take.start", check=False)
    state = ready.state()
    assert (state["prompter"]["status"], state["take"]["markers"][0]["title"]) == ("playing", "One")


@pytest.mark.slow
def test_a_take_that_is_stopped_the_moment_it_pauses_ends(ready, obs, listed, record_for):
    """Left to itself, OBS hangs in some such stops."""
    for number in range(12):
        ready.do("take.start", check=False)
        record_for(1)
        ready.do("take.pause")
        time.sleep(number / 12 / obs.fps)  # Each part of the frame in turn.
        ready.do("take.stop")
    assert {take["status"] for take in listed(12)} == {"complete"}


@pytest.mark.slow
def test_markers_that_cannot_be_saved_are_said_to_be_and_follow_later(ready, listed):
    def alerted(state):
        return any(alert["id"] == "take.unsaved" for alert in state["alerts"]["alerts"])

    ready.do("take.start")
    folder = ready.data / "takes"
    away = folder.rename(folder.with_name("away"))
    folder.touch()
    revision = ready.state()["recordings"]["revision"]
    assert ready.attempt("take.mark", title="Kept").status_code == 507
    state = ready.until(alerted)
    assert state["take"]["status"] == "recording"
    assert state["recordings"]["revision"] == revision, "the list has not changed"

    folder.unlink()
    away.rename(folder)
    ready.until(lambda state: not alerted(state))
    ready.kill()
    ready.start("obs").until(lambda state: state["take"]["markers"])
    revision = ready.state()["recordings"]["revision"]
    ready.do("take.stop")
    assert ready.state()["recordings"]["revision"] > revision
    assert [marker["title"] for marker in listed()[0]["markers"]] == ["Kept"]


@pytest.mark.slow
def test_a_crash_of_obs_stops_the_text_and_what_it_wrote_is_finished(ready, obs, pulseaudio, listed, tmp_path):
    load_script(ready, wpm=20)
    ready.do("take.start")
    ready.do("take.mark", title="Kept")
    # OBS writes in large blocks, which silence would take long to fill.
    with pulseaudio.playing(media.write_sound(tmp_path / "hiss.wav", media.noise(5, -30))):
        wait_for(lambda: any(path.stat().st_size > 5000 for path in obs.recordings.iterdir()), "OBS to write", 90)
    obs.kill()
    state = ready.until(lambda state: state["take"]["status"] == "idle")
    assert state["prompter"]["status"] == "paused"
    assert "OBS went away during the recording." in [alert["message"] for alert in state["alerts"]["alerts"]]
    (take,) = listed()
    assert take["status"] == "interrupted"

    ready.stop()
    renamed = shutil.move(take["path"], obs.recordings / "renamed.mkv")
    result = json.loads(ready.cli("finish", renamed, "--json").stdout)
    assert "cut short" in result["notes"][0]
    assert [title for title, _ in clips.chapters(Path(result["output"]))] == ["One"]
    assert "Kept" in Path(result["timeline"]).read_text()


def test_a_take_that_should_not_start_says_why_and_records_nothing(ready, obs):
    for action in ("take.mark", "take.retake", "take.pause", "take.stop"):
        assert ready.attempt(action).json()["detail"] == "Nothing is being recorded."

    ready.do("mic.set_mute", muted=True)
    assert "muted" in ready.attempt("take.start").json()["detail"]
    ready.do("mic.set_mute", muted=False)

    obs.recordings.rmdir()
    assert "is missing" in ready.attempt("take.start").json()["detail"]
    obs.recordings.mkdir()

    obs("SetProfileParameter", parameterCategory="SimpleOutput", parameterName="RecQuality", parameterValue="Stream")
    assert "cannot pause" in ready.attempt("take.start").json()["detail"]
    assert [alert["fix"]["action"] for alert in ready.state()["alerts"]["alerts"]] == ["obs.enable_pause"]

    ready.do("take.configure", countdown_s=10)
    with ThreadPoolExecutor() as presses:
        second_press = presses.submit(ready.attempt, "take.start")
        ready.until(lambda state: state["take"]["countdown_until"])
        ready.do("take.stop")
        assert "called off" in second_press.result().json()["detail"]
        # With a remote's one button, calling it off is no failure.
        obs("SetProfileParameter", parameterCategory="SimpleOutput", parameterName="RecQuality", parameterValue="Small")
        first_press = presses.submit(ready.attempt, "take.toggle")
        ready.until(lambda state: state["take"]["countdown_until"])
        ready.do("take.toggle")
        assert first_press.result().is_success
    assert list(obs.recordings.iterdir()) == []


@pytest.mark.slow
def test_finishing_waits_for_obs_and_a_plain_recording_takes_retakes_too(ready, obs, listed, tmp_path, record_for):
    ready.do("take.configure", finish_on_stop=True)
    obs("StartRecord")
    ready.until(lambda state: state["take"]["status"] == "recording")
    others = [clips.write(tmp_path / f"{name}.mkv", clips.numbered(30)) for name in ("kept", "cancelled")]
    kept, cancelled = (ready.do("recording.finish", file=str(path))["id"] for path in others)
    assert ready.attempt("recording.finish", file=str(others[0])).status_code == 409
    ready.do("job.cancel", job=cancelled)
    for action in ("take.start_section", "take.mark", "take.retake"):
        record_for(0.8)
        ready.do(action)
    record_for(0.8)
    waiting = next(job for job in ready.state()["jobs"]["jobs"] if job["id"] == kept)
    assert (waiting["status"], waiting["message"]) == ("running", "Waiting while OBS records or streams")
    assert not list(tmp_path.glob("*.mp4"))
    obs("StopRecord")

    ready.until(lambda state: [job["status"] for job in state["jobs"]["jobs"]] == ["done", "cancelled", "done"], 120)
    assert [path.name for path in tmp_path.glob("*.mp4")] == ["kept.mp4"]
    take = next(take for take in listed(3) if take["markers"])
    _, mark, retake = take["markers"]
    assert retake["at_s"] == mark["at_s"]
    made = take["finished"]
    removed_s = media.duration_s(made["output"]) - media.duration_s(made["clean"])
    assert removed_s == pytest.approx(retake["until_s"] - retake["at_s"], abs=0.25)
    assert ready.http.get(f"/api/recordings/{take['id']}/video?clean=true").content == Path(made["clean"]).read_bytes()
    assert ready.http.get(f"/api/recordings/{take['id']}/thumbnail").content.startswith(b"\xff\xd8")

    ready.do("recording.remove_marker", take=take["id"], kind="retake", at_s=retake["at_s"])
    copy = shutil.copy(take["path"], tmp_path)
    assert json.loads(ready.cli("finish", copy, "--json").stdout)["clean"] is None
    assert take["path"] in [one["path"] for one in listed(3)]
    ready.do("history.undo")
    assert next(one["markers"] for one in listed(3) if one["id"] == take["id"]) == take["markers"]
