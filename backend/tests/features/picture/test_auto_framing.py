"""Real OBS, photographs of real faces moved about, and what comes out of OBS."""

import contextlib

import pytest
from PIL import ImageFilter

from rig import portraits
from rig.obs_remote import Refused
from rig.portraits import Person, lit, output, room, show
from rig.process import wait_for
from rig.sony import SonyCamera
from studio.media.faces import find_faces

needs_model = pytest.mark.skipif(not portraits.models_folder(), reason=portraits.NO_MODEL)
ME, ASIDE = Person(0.35, 0.45, 0.16), Person(0.68, 0.35, 0.16)
CHILD = Person(0.85, 0.55, 0.1, "astronaut")


@pytest.fixture
def studio(obs, service):
    portraits.provide_model(service)
    service.start("obs", "audio").until(lambda state: state["framing"]["framing"])
    return service


def seat(obs, *people, **options):
    """Returns once OBS shows them."""

    def picture():
        # A source that is changing its file has none for a moment.
        with contextlib.suppress(Refused):
            return obs("GetSourceScreenshot", sourceName="Camera", imageFormat="bmp")
        return None

    before = wait_for(picture, "the camera's picture")
    show(obs, room(*people, **options))
    wait_for(lambda: picture() not in (None, before), "the new picture")


def is_shown(obs, x, y, size):
    faces = find_faces(portraits.models_folder() / portraits.MODEL, output(obs, "Talk"))
    return any((one.x, one.eye_line, one.height) == pytest.approx((x, y, size), abs=0.04) for one in faces)


def is_framed(obs, size=0.3):
    return is_shown(obs, 0.5, 1 / 3, size)


def workers(studio):
    return studio.workers("studio.core.capped")


@pytest.mark.slow
def test_without_the_model_it_says_what_to_download_and_checks_nothing(obs, service):
    service.start("obs").until(lambda state: state["framing"]["framing"])
    for action in ("camera.frame_me", "camera.follow"):
        refusal = service.attempt(action)
        assert (refusal.status_code, refusal.json()["detail"]) == (
            503,
            "This needs the face detector, a download of 233 kB.",
        )
    found = service.findings("camera")
    assert [found[f"camera.{check}"]["status"] for check in ("lighting", "face", "focus")] == [
        "ok",
        "skipped",
        "skipped",
    ]
    assert workers(service) == []


@needs_model
def test_frame_me_the_check_and_following(obs, studio):
    seat(obs)
    assert studio.attempt("camera.frame_me").json()["detail"] == "studio sees no face."
    assert studio.state()["framing"]["framing"]["zoom"] == 1
    seat(obs, CHILD, ME._replace(x=0.28))
    off_centre = studio.findings("camera.face")["camera.face"]
    assert off_centre["status"] == "warn"
    assert studio.do(off_centre["fix"]["action"])["message"] == "You are framed."
    wait_for(lambda: is_framed(obs), "the eyes on the upper third")
    found = studio.findings("camera")
    assert [found[f"camera.{check}"]["status"] for check in ("lighting", "face", "focus")] == ["ok"] * 3
    studio.do("camera.save_preset", name="Me")

    studio.do("camera.follow")
    assert studio.state()["auto_framing"]["reason"] == "The camera is not in use."
    obs("StartRecord")
    studio.until(lambda state: state["auto_framing"]["status"] == "following")
    seat(obs, CHILD, ASIDE)
    wait_for(lambda: is_framed(obs), "the move")
    studio.do("camera.recall_preset", name="Me")
    state = studio.state()
    assert (state["auto_framing"]["status"], state["framing"]["active"]) == ("off", ["Me"])


@needs_model
@pytest.mark.slow
def test_tightness_resolution_and_the_light(obs, studio):
    seat(obs, ME)
    for tightness, size in (("close", 0.38), ("wide", 0.23)):
        studio.do("camera.frame_me", tightness=tightness)
        wait_for(lambda size=size: is_framed(obs, size), tightness)
    seat(obs, ME._replace(x=0.5), size=(480, 270))
    framed = studio.do("camera.frame_me", tightness="close")
    assert (framed["framing"]["zoom"], "480×270" in framed["message"]) == (1.5, True)
    wait_for(lambda: is_framed(obs, 0.23), "no closer than the picture bears")

    studio.do("camera.set_zoom", factor=1)
    good = room(Person())
    for picture, check, status, said in (
        (lit(good, 5), "lighting", "warn", "blown out"),
        (good.filter(ImageFilter.GaussianBlur(6)), "focus", "warn", "out of focus"),
        (room(Person(y=0.1)), "face", "warn", "cut off"),
        (room(), "lighting", "skipped", "no face"),
        (room(), "face", "skipped", "no face"),
    ):
        show(obs, picture)
        found = wait_for(
            lambda check=f"camera.{check}", said=said: (
                said in (one := studio.findings(check)[check])["message"] and one
            ),
            said,
        )
        assert found["status"] == status


@needs_model
@pytest.mark.slow
def test_following_goes_wide_finds_me_and_costs_nothing_while_unused(obs, studio):
    seat(obs, ME)
    studio.do("camera.follow")
    assert workers(studio) == []
    obs("StartRecord")
    wait_for(lambda: is_framed(obs), "the first move")
    seat(obs, CHILD)
    wait_for(lambda: is_shown(obs, *CHILD[:3]), "the whole room, and not the child")
    seat(obs, CHILD, ASIDE)
    wait_for(lambda: is_framed(obs), "the return")

    seat(obs, ME._replace(y=0.06))
    found = studio.findings("camera.face")["camera.face"]
    assert (found["message"], found["fix"]) == ("The top of your head is cut off.", None)
    seat(obs)
    wait_for(lambda: studio.state()["framing"]["framing"]["zoom"] == 1, "the whole room")
    seat(obs, Person(0.3, 0.4, 0.1))
    studio.do("camera.frame_me")
    seat(obs, Person(0.7, 0.4, 0.1))
    wait_for(lambda: is_framed(obs, 0.3), "somebody further back, once Frame me has named them")

    workers(studio)[0].kill()
    seat(obs, ME)
    wait_for(lambda: is_framed(obs), "a new detector")
    studio.stop()
    seat(obs, ASIDE)
    studio.start("obs")
    wait_for(lambda: is_framed(obs), "following after a restart")

    studio.do("camera.set_shot", scene="Board", left=0.5, bottom=0.5)
    studio.do("obs.set_scene", scene="Board")
    studio.until(lambda state: state["auto_framing"]["status"] == "resting")
    assert studio.do("camera.frame_me")["message"] == "You are framed, but “Board” has its own shot."
    studio.do("obs.set_scene", scene="Talk")
    studio.until(lambda state: state["auto_framing"]["status"] == "following")
    obs("StopRecord")
    wait_for(lambda: not workers(studio), "the detector to end")


@needs_model
@pytest.mark.slow
def test_frame_me_and_a_shot_drive_a_sony_lens_which_cannot_follow(obs, home, service):
    portraits.provide_model(service)
    with SonyCamera(home) as sony:
        service.start("obs").do("camera.pair_sony")
        service.until(lambda state: state["sony"]["link"]["status"] == "ready")
        service.do("camera.calibrate_sony", tele_ms=300, factor=1.5, wide_ms=100)
        seat(obs, Person(0.5, 0.6, 0.2))
        framed = service.do("camera.frame_me")
        assert framed["framing"] == {"zoom": pytest.approx(1.55, abs=0.15), "pan": 0, "tilt": 0}
        assert "Tilt the camera down" in framed["remedy"]
        assert sony.commands[-2:] == ["02 45 10", "02 44 00"]
        assert "cannot follow" in service.attempt("camera.follow").json()["detail"]

        service.do("camera.set_shot", scene="Board", left=0.5, bottom=0.5)
        service.do("camera.set_zoom", factor=1)
        for scene, zoom in (("Board", framed["framing"]["zoom"]), ("Talk", 1)):
            sony.received.clear()
            service.do("obs.set_scene", scene=scene)
            service.until(lambda state, zoom=zoom: (state["framing"]["framing"] or {}).get("zoom") == zoom)
            assert len(sony.commands) == (2 if zoom == 1 else 4)
        items = obs("GetSceneItemList", sceneName="Board")["sceneItems"]
        assert [one["sceneItemTransform"]["cropLeft"] for one in items if one["sourceName"] == "Camera"] == [640]
