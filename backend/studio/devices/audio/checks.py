from studio.core.finding import Check, Fix, Probe, Verdict, fail, judge_link, ok
from studio.devices.audio.driver import Audio
from studio.devices.audio.level import check_level
from studio.devices.audio.model import AudioState, Input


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


def checks(audio: Audio) -> list[Check | Probe]:
    def server() -> Verdict:
        state = audio.state.value
        return judge_link(state.link, audio.title, f"{state.server} is running.")

    return [
        Check("audio.server", server),
        Check("mic.present", lambda: judge_present(audio.ready()), needs="audio.server"),
        Check("mic.muted", lambda: judge_muted(audio.input()), needs="mic.present"),
        Probe("mic.level", lambda: check_level(audio), needs="mic.muted"),
    ]
