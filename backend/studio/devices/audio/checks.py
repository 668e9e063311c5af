import contextlib
from collections.abc import Sequence

from studio.core.finding import Check, Fix, Probe, Verdict, fail, judge_link, ok, skipped, warn
from studio.core.levels import SILENCE_DBFS
from studio.devices.audio.capture import NoSamples, capture, measure
from studio.devices.audio.driver import Audio
from studio.devices.audio.model import MAX_GAIN_DB, MIN_GAIN_DB, AudioState, Input, Level

LISTEN_CHUNKS = 20
CLIPPING_DBFS = -0.3
QUIETEST_GOOD_PEAK_DBFS = -26
TARGET_PEAK_DBFS = -12
# Speech rises and falls by this much within a second; fans and hum do not.
SPEECH_SWING_DB = 12
QUIETEST_SPEECH_PEAK_DBFS = -50


def judge_present(state: AudioState) -> Verdict:
    if state.missing_mic:
        instead = f" “{state.mic.label}” would be heard instead." if state.mic else ""
        return fail(f"“{state.missing_mic}” is not connected.{instead}", "Plug it in, or choose another mic.")
    if state.mic is None:
        return fail("There is no microphone.", "Plug one in, or give its card a profile with an input.")
    return ok(f"The mic is “{state.mic.label}”.")


def judge_muted(mic: Input) -> Verdict:
    if not mic.muted:
        return ok("The mic is not muted.")
    unmute = Fix(label="Unmute", action="mic.set_mute", params={"muted": False}, automatic=False)
    return fail("The mic is muted.", "Unmute it when you are ready to be heard.", unmute)


def judge_level(mic: Input, levels: Sequence[Level]) -> Verdict:
    peak_dbfs = max(level.peak_dbfs for level in levels)
    swing_db = max(level.rms_dbfs for level in levels) - min(level.rms_dbfs for level in levels)
    if peak_dbfs <= SILENCE_DBFS:
        return fail("The mic sends pure silence.", "Look for a mute button on it, or plug it in again.")
    if peak_dbfs >= CLIPPING_DBFS:
        return warn("The mic is clipping.", "Turn its gain down.", _gain_fix(mic, -6))
    if swing_db < SPEECH_SWING_DB or peak_dbfs < QUIETEST_SPEECH_PEAK_DBFS:
        return ok(f"The mic hears the room ({peak_dbfs:.0f} dBFS). Speech level was not checked.")
    if peak_dbfs < QUIETEST_GOOD_PEAK_DBFS:
        message = f"Speech is too quiet: it peaks at {peak_dbfs:.0f} dBFS, and should be near {TARGET_PEAK_DBFS}."
        return warn(message, "Move closer, or turn the gain up.", _gain_fix(mic, TARGET_PEAK_DBFS - peak_dbfs))
    return ok(f"Speech peaks at {peak_dbfs:.0f} dBFS.")


def _gain_fix(mic: Input, change_db: float) -> Fix | None:
    gain_db = round(min(MAX_GAIN_DB, max(MIN_GAIN_DB, mic.gain_db + change_db)))
    if gain_db == round(mic.gain_db):
        return None
    # One second of sound may have been a door and not a voice, so a person decides.
    label = f"Set gain to {gain_db:+d} dB"
    return Fix(label=label, action="mic.set_gain", params={"gain_db": gain_db}, automatic=False)


async def _listen(mic: Input) -> Verdict:
    if mic.bluetooth:
        return skipped("Listening to a Bluetooth mic would drop the headset to phone quality.")
    try:
        async with contextlib.aclosing(capture(mic.id)) as chunks:
            return judge_level(mic, [measure(await anext(chunks)) for _ in range(LISTEN_CHUNKS)])
    except NoSamples as error:
        return fail(error.message, error.remedy)


def checks(audio: Audio) -> list[Check | Probe]:
    def server() -> Verdict:
        state = audio.state.value
        return judge_link(state.link, audio.title, f"{state.server} is running.")

    return [
        Check("audio.server", server),
        Check("mic.present", lambda: judge_present(audio.ready()), needs="audio.server"),
        Check("mic.muted", lambda: judge_muted(audio.input()), needs="mic.present"),
        Probe("mic.level", lambda: _listen(audio.input()), needs="mic.muted"),
    ]
