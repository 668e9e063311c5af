from collections.abc import Callable

from studio.core.errors import StudioError, Unavailable
from studio.core.finding import Verdict, ok, skipped, warn
from studio.prompter.playback import Playback
from studio.prompter.script import Mark, Script
from studio.prompter.voice.listening import HOW_TO_INSTALL, VoiceState

VetCue = Callable[[Mark], object]
"""Raises the reason why a cue would fail."""
MOST_CUES_VETTED = 200


def cues_of(script: Script) -> list[Mark]:
    return list(dict.fromkeys(mark._replace(at=0) for mark in script.marks if mark.kind in ("scene", "key")))


def cue_problems(script: Script, vet: VetCue) -> list[str]:
    problems = []
    for cue in cues_of(script)[:MOST_CUES_VETTED]:
        try:
            vet(cue)
        except Unavailable:
            pass  # The device's own check says so, and it may be back by then.
        except StudioError as error:
            problems.append(f"The cue [{cue.kind}: {cue.target[:60]}] will not run. {error.message}")
    return problems


def judge_cues(playback: Playback, vet: VetCue) -> Verdict:
    if not cues_of(playback.script):
        return skipped("No script with cues is on the prompter.")
    if problems := cue_problems(playback.script, vet):
        return warn(" ".join(problems[:3]), "Correct the cue in the script.")
    return ok("No cue names something that is missing or not allowed.")


def judge_voice(playback: Playback, voice: VoiceState) -> Verdict:
    if not playback.state.value.follow_voice:
        return skipped("Voice following is off.")
    if not voice.installed:
        return warn("Voice following is on, but not installed.", HOW_TO_INSTALL)
    return ok("Voice following is installed.")
