from typing import Annotated

from pydantic import Field

from studio.core.action import ActionSet, Params, choices
from studio.core.errors import Conflict
from studio.core.key import Look
from studio.devices.audio.driver import Audio
from studio.devices.audio.model import MAX_GAIN_DB, MIN_GAIN_DB, ChosenMic, db_to_volume
from studio.devices.audio.mute import DeskMute

InputName = Annotated[str, choices("audio.inputs")]
# Mute never waits behind another action.
mute_actions = ActionSet[DeskMute](queue=None, ready=lambda mute: mute.audio.ready())
actions = ActionSet[Audio](queue="audio", ready=Audio.ready)


class MuteParams(Params):
    muted: bool = True


class GainParams(Params):
    gain_db: float = Field(default=0, ge=MIN_GAIN_DB, le=MAX_GAIN_DB)
    mic: InputName | None = None


class MicParams(Params):
    mic: InputName


def mute_look(mute: DeskMute, params: Params) -> Look:
    state = mute.audio.ready()
    wants_open = isinstance(params, MuteParams) and not params.muted
    if not mute.muted:
        if state.mic is None:
            return Look(label="Mute", icon="mic", value="No mic")
        return Look(active=wants_open, label="Live" if wants_open else "Mute", icon="mic", meter="mic.level")
    others = f"{len(state.open_inputs)} still open" if state.open_inputs else None
    return Look(active=not wants_open, tone="attention", label="Muted", icon="mic-off", value=others)


@mute_actions.define(
    "mic.set_mute",
    "Mute or unmute",
    icon="mic",
    label="Mute",
    look=mute_look,
    phone=True,
    unmutes=lambda _, params: not params.muted,
)
async def set_mute(mute: DeskMute, params: MuteParams) -> None:
    """Mutes every input at the system level, new arrivals too, so that no call can hear any of them."""
    await mute.set(params.muted)


@mute_actions.define(
    "mic.toggle_mute",
    "Toggle mute",
    icon="mic",
    label="Mute",
    look=mute_look,
    phone=True,
    unmutes=lambda *_: True,
)
async def toggle_mute(mute: DeskMute, params: Params) -> None:
    """Mutes the whole desk if the mic is live, and unmutes it if not."""
    await mute.set(None)


def gain_look(audio: Audio, params: GainParams) -> Look:
    gain_db = audio.input(params.mic).gain_db
    return Look(value=f"{gain_db:+.1f} dB", level=gain_db)


@actions.define("mic.set_gain", "Set mic gain", label="Mic gain", icon="sliders-vertical", look=gain_look, phone=True)
async def set_gain(audio: Audio, params: GainParams) -> None:
    """Sets the system's input volume. 0 dB is 100%."""
    mic = audio.input(params.mic)
    source = await audio.call(lambda client: client.source_info(mic.index))
    await audio.call(lambda client: client.volume_set_all_chans(source, db_to_volume(params.gain_db)))
    await audio.refresh()
    # Hardware moves in steps.
    if abs((found_db := audio.input(mic.id).gain_db) - params.gain_db) > 1:
        raise Conflict(f"“{mic.label}” stayed at {found_db:+.1f} dB.", "Another program may be setting its gain.")


def choice_look(audio: Audio, params: MicParams) -> Look:
    source = audio.input(params.mic)
    return Look(active=source == audio.ready().mic, label=source.label)


@actions.define("mic.choose", "Choose the mic", icon="mic", look=choice_look, phone=True)
async def choose(audio: Audio, params: MicParams) -> None:
    """Makes it studio's mic and the system's default input."""
    mic = audio.input(params.mic)
    chosen = ChosenMic(id=mic.id, label=mic.label, hardware=mic.hardware)
    await audio.wishes.update(lambda wishes: wishes.but(mic=chosen))
    await audio.call(lambda client: client.source_default_set(mic.id))
    await audio.refresh()
    # PipeWire reports the old default for a moment.
    await audio.state.until(lambda state: state.default_input == mic.id)
