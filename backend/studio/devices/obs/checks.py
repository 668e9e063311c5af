from studio.core.finding import Check, Fix, Probe, Verdict, fail, judge_link, ok, warn
from studio.devices.obs.driver import Obs
from studio.devices.obs.model import ObsState
from studio.devices.obs.output_actions import CANNOT_PAUSE, LET_IT_PAUSE, folder_problem


def judge_scene(state: ObsState) -> Verdict:
    if any(item.visible for item in state.scene().items):
        return ok(f"“{state.program}” is on air.")
    message = f"The scene on air, “{state.program}”, shows nothing."
    if any(scene.items for scene in state.scenes):
        return warn(message, "Switch to another scene, or show a source in this one.")
    fix = Fix(label="Add starter scenes", action="obs.create_starter_scenes", automatic=False)
    return warn(message, "Add a source in OBS, or let studio add three scenes.", fix)


def judge_mic(state: ObsState) -> Verdict:
    name = state.mic_source
    sound = next((source.sound for source in state.sources if source.name == name), None)
    if name is None:
        return warn("OBS has no mic, so recordings would be silent.", "Choose one under Settings > Audio in OBS.")
    if sound is None:
        return fail(f"OBS has no source “{name}” with sound.", "Correct [obs] mic_source in config.toml.")
    if sound.muted:
        fix = Fix(label="Unmute in OBS", action="obs.set_input_mute", params={"muted": False}, automatic=False)
        return fail(f"“{name}” is muted in OBS.", "Unmute it, or recordings will be silent.", fix)
    if sound.volume_db <= -20:
        fix = Fix(label="Set it to 0 dB", action="obs.set_input_volume", params={"volume_db": 0})
        return warn(f"“{name}” is turned down to {sound.volume_db:.0f} dB in OBS.", "Raise its fader.", fix)
    return ok(f"OBS takes its sound from “{name}”.")


def judge_pause(state: ObsState) -> Verdict:
    return ok("Recordings can be paused.") if state.can_pause else warn(CANNOT_PAUSE, LET_IT_PAUSE)


def checks(obs: Obs) -> list[Check | Probe]:
    def connection() -> Verdict:
        state = obs.state.value
        return judge_link(state.link, obs.title, f"Connected to OBS {state.version}.")

    async def folder() -> Verdict:
        if problem := await folder_problem(obs):
            return fail(problem.message, problem.remedy)
        return ok(f"Recordings go to {(await obs.refresh('setup')).record_folder}.")

    async def pause() -> Verdict:
        return judge_pause(await obs.refresh("setup"))

    return [
        Check("obs.connection", connection),
        Check("obs.scene", lambda: judge_scene(obs.ready()), needs="obs.connection"),
        Check("obs.mic", lambda: judge_mic(obs.ready()), needs="obs.connection"),
        Probe("obs.record_folder", folder, needs="obs.connection"),
        Probe("obs.pause", pause, needs="obs.connection"),
    ]
