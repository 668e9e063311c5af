"""Reads OBS's state, a section at a time, and knows which events make which section stale."""

import re
import time
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from studio.core.levels import SILENCE_DBFS
from studio.devices.obs.client import ObsClient, Reply, Request
from studio.devices.obs.model import Filter, Item, ObsState, Output, Scene, Sound, Source
from studio.devices.obs.noise_chain import read_noise

Section = Literal["program", "scenes", "sources", "outputs", "setup"]
Changes = dict[str, Any]
CAMERA_KINDS = ("v4l2_input", "pipewire-camera-source")
MIC_KINDS = ("pulse_input_capture", "alsa_input_capture", "pipewire_audio_input_capture")
# OBS counts encoded frames, which lag the clock by the encoder's look-ahead.
CLOCK_SLACK_S = 3

_STALE: tuple[tuple[str, tuple[Section, ...]], ...] = (
    ("Current(Program|Preview)Scene|CurrentSceneTransition|SceneTransitionStarted|StudioMode", ("program",)),
    ("Scene(Created|Removed|NameChanged|ListChanged)", ("scenes", "program")),
    ("SceneItem(Created|Removed|ListReindexed|EnableState)", ("scenes",)),
    ("Input(Created|Removed|NameChanged)|SourceFilter", ("sources", "scenes")),
    ("Input(MuteState|VolumeChanged|AudioSyncOffset)", ("sources",)),
    ("(Record|Stream|Virtualcam|ReplayBuffer)State", ("outputs", "setup")),
    ("(Profile|SceneCollection)ListChanged", ("setup",)),
)


def sections_stale_after(event: str) -> tuple[Section, ...]:
    return next((sections for pattern, sections in _STALE if re.match(pattern, event)), ())


OUTPUT_EVENTS = {
    "RecordStateChanged": "record",
    "StreamStateChanged": "stream",
    "VirtualcamStateChanged": "virtual_camera",
    "ReplayBufferStateChanged": "replay_buffer",
}
_ANNOUNCED = {"STARTED": "on", "RESUMED": "on", "RECONNECTED": "on", "PAUSED": "paused", "STOPPED": "off"}


def announced_status(data: Reply) -> str | None:
    """What an output's event says that its status now is; None for a state on the way there."""
    return _ANNOUNCED.get(data["outputState"].removeprefix("OBS_WEBSOCKET_OUTPUT_"))


def _plain(*names: str) -> list[Request]:
    return [(name, {}) for name in names]


async def _program(client: ObsClient, _: ObsState) -> Changes:
    # The program scene is right as soon as a switch is accepted; its event waits for the transition's end.
    program, preview, transitions, transition = await client.batch(
        _plain(
            "GetCurrentProgramScene",
            "GetCurrentPreviewScene",
            "GetSceneTransitionList",
            "GetCurrentSceneTransition",
        )
    )
    return {
        "program": program.get("currentProgramSceneName"),
        "preview": preview.get("currentPreviewSceneName"),
        "studio_mode": bool(preview),
        "transitions": tuple(found["transitionName"] for found in transitions.get("transitions", ())),
        "transition": transition.get("transitionName"),
        "transition_ms": transition.get("transitionDuration"),
    }


async def _each(client: ObsClient, request: str, key: str, names: list[str]) -> dict[str, Reply]:
    replies = await client.batch([(request, {key: name}) for name in names]) if names else []
    return dict(zip(names, replies, strict=True))


def _filters(reply: Reply) -> tuple[Filter, ...]:
    return tuple(
        Filter(name=found["filterName"], kind=found["filterKind"], enabled=found["filterEnabled"])
        for found in reply.get("filters", ())
    )


async def _scenes(client: ObsClient, _: ObsState) -> Changes:
    # Replies run from the bottom of OBS's lists to the top.
    names = [scene["sceneName"] for scene in reversed((await client.request("GetSceneList"))["scenes"])]
    contents = await _each(client, "GetSceneItemList", "sceneName", names)
    filters = await _each(client, "GetSourceFilterList", "sourceName", names)
    every_item = (item for reply in contents.values() for item in reply.get("sceneItems", ()))
    groups = list({item["sourceName"] for item in every_item if item["isGroup"]})
    contents |= await _each(client, "GetGroupSceneItemList", "sceneName", groups)

    def items(holder: str, group: str | None = None) -> list[Item]:
        listed = []
        for item in reversed(contents[holder].get("sceneItems", ())):
            source = item["sourceName"]
            listed.append(Item(id=item["sceneItemId"], source=source, visible=item["sceneItemEnabled"], group=group))
            listed += items(source, source) if item["isGroup"] and group is None else []
        return listed

    return {
        "scenes": tuple(Scene(name=name, items=tuple(items(name)), filters=_filters(filters[name])) for name in names)
    }


async def _sources(client: ObsClient, _: ObsState) -> Changes:
    listing, special = await client.batch(_plain("GetInputList", "GetSpecialInputs"))
    kinds = {found["inputName"]: found["unversionedInputKind"] for found in listing.get("inputs", ())}
    questions = ("GetInputMute", "GetInputVolume", "GetInputAudioSyncOffset", "GetSourceFilterList")
    asked = [(question, {"inputName": name, "sourceName": name}) for name in kinds for question in questions]
    replies = iter(await client.batch(asked) if asked else ())
    sources = []
    for name, kind in kinds.items():
        mute, volume, offset, filters = (next(replies) for _ in questions)
        sound = None
        if mute and volume and offset:
            sound = Sound(
                muted=mute["inputMuted"],
                volume_db=max(SILENCE_DBFS, round(volume["inputVolumeDb"], 1)),
                delay_ms=offset["inputAudioSyncOffset"],
                noise=read_noise(filters.get("filters", ())),
            )
        sources.append(Source(name=name, kind=kind, sound=sound, filters=_filters(filters)))

    mics = [special.get(f"mic{slot}") for slot in range(1, 5)]
    mics += [name for name, kind in kinds.items() if kind in MIC_KINDS]
    cameras = [name for name, kind in kinds.items() if kind in CAMERA_KINDS]
    cameras += [name for name, kind in kinds.items() if re.search(r"cam(era)?\b", name, re.I) and kind not in MIC_KINDS]
    return {
        "sources": tuple(sources),
        "mic_source": next(filter(None, mics), None),
        "camera_source": next(iter(cameras), None),
    }


def read_output(reply: Reply, before: Output, now: float) -> Output:
    if not reply.get("outputActive"):
        return Output(status="off" if reply else "unavailable")
    if "outputDuration" not in reply:
        return Output(status="on")
    elapsed_s = reply["outputDuration"] / 1000
    ours_s = before.elapsed_s if before.since is None else now - before.since
    steady = ours_s is not None and abs(ours_s - elapsed_s) < CLOCK_SLACK_S
    if ours_s is not None and steady:
        elapsed_s = ours_s
    if reply.get("outputPaused"):
        return Output(status="paused", elapsed_s=elapsed_s)
    since = before.since if steady and before.since is not None else now - elapsed_s
    return Output(status="reconnecting" if reply.get("outputReconnecting") else "on", since=since)


async def _outputs(client: ObsClient, state: ObsState) -> Changes:
    names = ("record", "stream", "virtual_camera", "replay_buffer")
    asked = _plain("GetRecordStatus", "GetStreamStatus", "GetVirtualCamStatus", "GetReplayBufferStatus")
    replies = zip(names, await client.batch(asked), strict=True)
    return {name: read_output(reply, getattr(state, name), time.time()) for name, reply in replies}


async def _setup(client: ObsClient, _: ObsState) -> Changes:
    keys = (
        ("Output", "Mode"),
        ("SimpleOutput", "RecQuality"),
        ("AdvOut", "RecType"),
        ("AdvOut", "RecEncoder"),
    )
    profiles, collections, folder, *settings = await client.batch(
        _plain("GetProfileList", "GetSceneCollectionList", "GetRecordDirectory")
        + [("GetProfileParameter", {"parameterCategory": group, "parameterName": key}) for group, key in keys]
    )
    mode, quality, kind, encoder = (setting.get("parameterValue") for setting in settings)
    return {
        "profiles": tuple(profiles.get("profiles", ())),
        "profile": profiles.get("currentProfileName"),
        "collections": tuple(collections.get("sceneCollections", ())),
        "collection": collections.get("currentSceneCollectionName"),
        "record_folder": folder.get("recordDirectory"),
        # A recording that shares the stream's encoder cannot pause.
        "can_pause": kind != "FFmpeg" and encoder != "none" if mode == "Advanced" else quality != "Stream",
    }


READERS: dict[Section, Callable[[ObsClient, ObsState], Awaitable[Changes]]] = {
    "program": _program,
    "scenes": _scenes,
    "sources": _sources,
    "outputs": _outputs,
    "setup": _setup,
}
