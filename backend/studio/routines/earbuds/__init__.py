"""Bluetooth earbuds: what spans BlueZ and the sound server."""

from studio.core.action import Choice
from studio.core.desk import Desk
from studio.devices.audio import SoundControls
from studio.devices.bluetooth.driver import Bluetooth
from studio.routines.earbuds.actions import actions, presets
from studio.routines.earbuds.checks import checks
from studio.routines.earbuds.keeper import Earbuds
from studio.routines.earbuds.model import EarbudsState


def attach(desk: Desk, bluetooth: Bluetooth, sound: SoundControls) -> None:
    state = desk.store.add("earbuds", EarbudsState())
    earbuds = Earbuds(bluetooth, sound.routing, sound.profiles, desk.alerts, state)
    desk.keepers.append(earbuds.keep)
    desk.catalogue.add(earbuds, actions)
    desk.catalogue.choices["bluetooth.earbuds"] = lambda _: (
        Choice(value=buds.address, label=buds.name) for buds in state.value.earbuds
    )
    desk.checks += checks(earbuds)
    desk.presets.append(lambda: presets(state.value))
