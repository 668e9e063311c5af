"""The sound server and the mic."""

from studio.core.action import Choice
from studio.core.desk import Desk
from studio.core.feed import Feed
from studio.devices.audio.actions import actions, mute_actions
from studio.devices.audio.checks import checks
from studio.devices.audio.driver import Audio
from studio.devices.audio.meter import levels
from studio.devices.audio.model import AudioState, AudioWishes, Level
from studio.devices.audio.mute import DeskMute, Muting
from studio.devices.audio.presets import presets


def attach(desk: Desk) -> Audio:
    audio = Audio(desk.store.add("audio", AudioState()), desk.documents.open("audio", AudioWishes(), portable=True))
    mute = DeskMute(audio, desk.documents.open("mute", Muting()))
    desk.drivers.append(audio)
    desk.keepers.append(mute.keep)
    desk.catalogue.add(mute, mute_actions)
    desk.catalogue.add(audio, actions)
    desk.catalogue.choices["audio.inputs"] = lambda _: (
        Choice(value=source.id, label=source.label) for source in audio.state.value.inputs
    )
    desk.feeds.append(Feed("mic.level", Level, lambda: levels(audio)))
    desk.checks += checks(audio)
    desk.presets.append(lambda: presets(audio.state.value))
    return audio
