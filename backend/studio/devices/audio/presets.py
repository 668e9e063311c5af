from collections.abc import Iterator

from studio.core.key import Behaviour, Preset, fader, press, step, switch
from studio.devices.audio.model import MAX_GAIN_DB, AudioState


def presets(state: AudioState) -> Iterator[Preset]:
    def preset(key_id: str, title: str, behaviour: Behaviour, *, starter: bool = False) -> Preset:
        return Preset(id=key_id, group="Mic", title=title, behaviour=behaviour, starter=starter)

    def while_held(label: str, icon: str, muted: bool) -> Behaviour:
        down, up = step("mic.set_mute", muted=muted), step("mic.set_mute", muted=not muted)
        return Behaviour(kind="momentary", label=label, icon=icon, steps=(down,), off_steps=(up,))

    yield preset("mute", "Mute", switch("mic.set_mute", "muted"), starter=True).but(pinned=True)
    yield preset("cough", "Cough: muted while held", while_held("Cough", "hand", True), starter=True)
    yield preset("push-to-talk", "Push to talk", while_held("Push to talk", "megaphone", False))
    yield preset("gain", "Mic gain fader", fader("mic.set_gain", "gain_db", -30, MAX_GAIN_DB), starter=True)
    for source in state.inputs:
        yield preset(f"mic-{source.label}", f"Use {source.label}", press("mic.choose", mic=source.id))
