"""The desktop's power mode, through power-profiles-daemon."""

import contextlib
from typing import Any, Literal

from studio.core.action import ActionSet, Params
from studio.core.errors import Conflict, Unavailable

NAME, PATH = "net.hadess.PowerProfiles", "/net/hadess/PowerProfiles"


class Power:
    def __init__(self) -> None:
        self.profile: str | None = None
        """As last read."""

    async def read(self) -> str | None:
        self.profile = None
        with contextlib.suppress(Unavailable):
            self.profile = (await _ask("Get", "ss", NAME, "ActiveProfile"))[0].value
        return self.profile


async def _ask(member: str, signature: str, *body: Any) -> Any:
    from dbus_fast import BusType, Message, MessageType
    from dbus_fast.aio import MessageBus

    try:
        bus = await MessageBus(bus_type=BusType.SYSTEM).connect()
    except (OSError, EOFError, ValueError):
        raise Unavailable("There is no system bus.") from None
    try:
        reply = await bus.call(
            Message(NAME, PATH, "org.freedesktop.DBus.Properties", member, signature=signature, body=list(body))
        )
    finally:
        bus.disconnect()
    if reply.message_type is MessageType.ERROR:
        raise Unavailable("The power mode cannot be reached.", "Change it in the desktop's power settings.")
    return reply.body


class ProfileParams(Params):
    profile: Literal["power-saver", "balanced", "performance"]


actions = ActionSet[Power](queue="power")


@actions.define("machine.set_power_profile", "Power mode", icon="cpu")
async def set_power_profile(power: Power, params: ProfileParams) -> None:
    """Sets the desktop's power mode."""
    from dbus_fast import Variant

    await _ask("Set", "ssv", NAME, "ActiveProfile", Variant("s", params.profile))
    if await power.read() != params.profile:
        raise Conflict(f"The power mode stayed at {power.profile}.", "Change it in the desktop's power settings.")
