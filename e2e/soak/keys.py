"""The deck that is pressed all day, and what OBS and the sound server themselves say that each key should show."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from rig.obs import CAMERA_INPUT, MIC_INPUT, SCENES, Obs
from rig.sound import SoundServer

COUNTED = "counted"


@dataclass(frozen=True)
class Key:
    saved: dict[str, Any]
    truth: Callable[[Obs, SoundServer], dict[str, object]] = field(default=lambda *_: {})
    """Fields of its face."""
    weight: float = 1


def _step(action: str, **params: object) -> list[dict[str, Any]]:
    return [{"action": action, "params": params}]


def _switch(action: str, flag: str, **params: object) -> dict[str, Any]:
    on, off = (_step(action, **params, **{flag: value}) for value in (True, False))
    return {"kind": "toggle", "steps": on, "off_steps": off}


def _scene(name: str) -> Key:
    return Key({"steps": _step("obs.set_scene", scene=name)}, lambda obs, _: {"active": obs.scene() == name})


def _delay(delay_ms: int) -> Key:
    def truth(obs: Obs, _: SoundServer) -> dict[str, object]:
        return {"level": obs("GetInputAudioSyncOffset", inputName=MIC_INPUT)["inputAudioSyncOffset"]}

    return Key({"steps": _step("obs.set_audio_delay", delay_ms=delay_ms)}, truth, 0.3)


def _gain(gain_db: int) -> Key:
    return Key({"steps": _step("mic.set_gain", gain_db=gain_db)}, lambda _, sound: {"level": round(sound.gain_db(), 1)})


def _inset_shows(obs: Obs, _: SoundServer) -> dict[str, object]:
    items = obs("GetSceneItemList", sceneName="Slides")["sceneItems"]
    return {"active": next(item["sceneItemEnabled"] for item in items if item["sourceName"] == CAMERA_INPUT)}


def announcement(tag: str) -> dict[str, Any]:
    """Parameters of `obs.request` that make OBS tell its other clients, once for each time that it is run."""
    return {"request": "BroadcastCustomEvent", "data": {"eventData": {"tag": tag}}}


KEYS = {
    **{f"scene-{name.lower()}": _scene(name) for name in SCENES},
    "mute": Key(_switch("mic.set_mute", "muted"), lambda _, sound: {"active": sound.muted()}, 2),
    "quiet": _gain(-12),
    "loud": _gain(-3),
    "early": _delay(100),
    "late": _delay(300),
    "inset": Key(_switch("obs.set_visible", "visible", scene="Slides", source=CAMERA_INPUT), _inset_shows),
    "obs-mute": Key(
        _switch("obs.set_input_mute", "muted"),
        lambda obs, _: {"active": obs("GetInputMute", inputName=MIC_INPUT)["inputMuted"]},
    ),
    "record": Key(
        {"kind": "toggle", "steps": _step("obs.start_record"), "off_steps": _step("obs.stop_record")},
        lambda obs, _: {"active": obs("GetRecordStatus")["outputActive"]},
        0.05,
    ),
    COUNTED: Key({"steps": _step("obs.request", **announcement(COUNTED))}),
}


def true_faces(obs: Obs, sound: SoundServer) -> dict[str, dict[str, object]]:
    return {name: {"unavailable": None} | key.truth(obs, sound) for name, key in KEYS.items()}
