from studio.core.action import Choice
from studio.prompter import actions
from studio.prompter.cues import Cues
from studio.prompter.library import Library
from studio.prompter.model import Bookmark, PrompterState, PrompterWishes, ScriptsState
from studio.prompter.playback import Playback
from studio.prompter.presets import presets
from studio.prompter.session import Prompter
from studio.prompter.shelf import Shelf
from studio.wiring import Parts


def wire(parts: Parts) -> Playback:
    desk = parts.desk
    playback = Playback(desk.store.add("prompter", PrompterState()))
    library = Library(Shelf(desk.documents.folder), desk.store.add("scripts", ScriptsState()))
    wishes = desk.documents.open("prompter", PrompterWishes(), portable=True)
    prompter = Prompter(playback, library, wishes, desk.documents.open("bookmark", Bookmark()))
    cues = Cues(desk.catalogue, parts.press_key, desk.alerts)
    playback.cues.add(cues.fire)

    desk.keepers += [library.keep, prompter.keep_script, prompter.keep_place, cues.keep]
    desk.catalogue.add(prompter, actions.settings, actions.transport)
    desk.catalogue.choices["prompter.scripts"] = lambda _: (
        Choice(value=script.id, label=script.title) for script in library.state.value.scripts
    )
    desk.catalogue.choices["prompter.sections"] = lambda _: (
        Choice(value=section.title, label=section.title) for section in playback.sections
    )
    desk.presets.append(lambda: presets(prompter))
    return playback
