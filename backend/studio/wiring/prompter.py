import asyncio
import contextlib
from collections.abc import AsyncGenerator

from studio.api import prompter as display_api
from studio.api import scripts as script_api
from studio.api.phones.model import PhonesState
from studio.core.action import CUE, DESK, Choice
from studio.core.desk import Desk
from studio.core.errors import Forbidden
from studio.core.finding import Check
from studio.deck.deck import DeckState
from studio.deck.faces import FacesState, Wired
from studio.deck.holds import LEASE_S
from studio.devices import clicker
from studio.devices.audio.capture import Samples, capture
from studio.devices.audio.driver import Audio
from studio.prompter import actions
from studio.prompter.checks import judge_cues, judge_voice
from studio.prompter.cues import Cues, scene_call
from studio.prompter.displays import Displays, DisplaysState
from studio.prompter.library import Library
from studio.prompter.mishaps import Mishaps
from studio.prompter.model import Bookmark, PrompterState, PrompterWishes, ScriptsState
from studio.prompter.playback import Playback
from studio.prompter.presets import presets
from studio.prompter.remotes.actions import actions as remote_actions
from studio.prompter.remotes.bindings import RemoteBindings, RemotesState
from studio.prompter.remotes.gestures import Gestures
from studio.prompter.remotes.remotes import DeckKeys, KeyManner, Remotes
from studio.prompter.script import Mark
from studio.prompter.session import Prompter
from studio.prompter.shelf import Shelf
from studio.prompter.voice import CHUNK_MS, RATE_HZ
from studio.prompter.voice.actions import actions as voice_actions
from studio.prompter.voice.listening import Voice, VoiceState, installed
from studio.wiring import Parts


def wire(parts: Parts) -> Playback:
    desk = parts.desk
    playback = Playback(desk.store.add("prompter", PrompterState()))
    library = Library(Shelf(desk.documents.folder), desk.store.add("scripts", ScriptsState()))
    wishes = desk.documents.open("prompter", PrompterWishes(), portable=True)
    prompter = Prompter(playback, library, wishes, desk.documents.open("bookmark", Bookmark()))
    displays = Displays(desk.store.add("displays", DisplaysState()), desk.documents.open("displays", DisplaysState()))
    cues = Cues(desk.catalogue, parts.press_key, Mishaps(desk.alerts, "prompter.cue"))
    playback.cues.add(cues.fire)
    heard = desk.store.add("voice", VoiceState(installed=installed()))
    voice = Voice(heard, playback, lambda: _microphone(parts.audio), desk.alerts)

    desk.keepers += [library.keep, prompter.keep_script, prompter.keep_place, cues.keep, voice.keep]
    desk.catalogue.add(prompter, actions.settings, actions.transport, voice_actions)
    desk.catalogue.choices["prompter.scripts"] = lambda _: (
        Choice(value=script.id, label=script.title) for script in library.state.value.scripts
    )
    desk.catalogue.choices["prompter.sections"] = lambda _: (
        Choice(value=section.title, label=section.title) for section in playback.sections
    )
    desk.presets.append(lambda: presets(prompter))
    desk.checks += [
        Check("prompter.cues", lambda: judge_cues(playback, lambda cue: _vet(desk, cue))),
        Check("prompter.voice", lambda: judge_voice(playback, heard.value)),
    ]
    parts.routers.append(script_api.routes(library, lambda cue: _vet(desk, cue)))
    parts.routers.append(display_api.routes(playback, displays, _remotes(parts), lambda one: _phone_name(desk, one)))
    return playback


def _remotes(parts: Parts) -> Remotes:
    desk = parts.desk

    def manner(key_id: str) -> KeyManner:
        deck: DeckState = desk.store.slices["deck"].value
        faces: FacesState = desk.store.slices["faces"].value
        face = faces.faces.get(key_id)
        momentary = any(key.id == key_id and key.kind == "momentary" for key in deck.layout.keys)
        return KeyManner(needs_hold=face is not None and face.needs_hold, momentary=momentary)

    async def hold(key_id: str, released: asyncio.Future[bool]) -> None:
        holds = parts.holds()
        lease = await holds.down(key_id, DESK)
        while not (await asyncio.wait([released], timeout=LEASE_S / 4))[0]:
            holds.renew(key_id, lease, DESK)
        await holds.up(key_id, lease, DESK, abandoned=not released.result())

    saved = desk.documents.open("remotes", RemoteBindings(), portable=True)
    keys = DeckKeys(parts.press_key, hold, manner)
    remotes = Remotes(desk.store.add("remotes", RemotesState()), saved, desk.catalogue, keys)
    gestures = Gestures(remotes, Mishaps(desk.alerts, "remote.press"))
    clicker.attach(desk).buttons.add(gestures.on_button)
    desk.keepers.append(gestures.keep)
    desk.catalogue.add(remotes, remote_actions)
    return remotes


def _vet(desk: Desk, cue: Mark) -> None:
    if cue.kind == "scene":
        desk.catalogue.bind(scene_call(cue.target)).look()
        return
    deck: DeckState = desk.store.slices["deck"].value
    key = deck.layout.key(cue.target)
    if key.hold != "never":
        raise Forbidden("A hold-to-confirm key needs a person.")
    wired = Wired.of(key, desk.catalogue)
    for step in wired.on:
        step.authorise(CUE)


def _phone_name(desk: Desk, device: str) -> str:
    phones: PhonesState = desk.store.slices["phones"].value
    return next((phone.name for phone in phones.phones if phone.id == device), "Phone")


async def _microphone(audio: Audio) -> AsyncGenerator[Samples]:
    mic = audio.input()
    async with contextlib.aclosing(capture(mic.id, rate_hz=RATE_HZ, chunk_ms=CHUNK_MS)) as chunks:
        async for chunk in chunks:
            if audio.input().instance != mic.instance:
                return
            yield chunk
