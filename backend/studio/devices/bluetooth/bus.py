"""One connection to BlueZ on the system bus, and its errors in plain words."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator
from typing import Any

from studio.core.errors import Conflict, Disabled, NeedsAttention, Unavailable

BLUEZ = "org.bluez"
ADAPTER, DEVICE, BATTERY = (f"{BLUEZ}.{name}1" for name in ("Adapter", "Device", "Battery"))
DBUS = "org.freedesktop.DBus"
PROPERTIES = f"{DBUS}.Properties"
TIMEOUT_S = 5
START = "Start it: sudo systemctl enable --now bluetooth"
# By a part of the error's name or text, in lower case. The first match wins.
PLAIN_WORDS = (
    ("authenticationtimeout", "{} did not answer the pairing in time.", "Put it in pairing mode, and try again."),
    ("authenticationcanceled", "Pairing with {} was cancelled.", "Put it in pairing mode, and try again."),
    ("authentication", "{} refused to pair.", "Put it in pairing mode, and make it forget this computer first."),
    ("key-missing", "{} has forgotten this computer.", "Forget it here too, and pair again."),
    (
        "profile-unavailable",
        "The sound server cannot use {}.",
        "Install libspa-0.2-bluetooth (PipeWire) or pulseaudio-module-bluetooth, and restart the sound server.",
    ),
    ("page-timeout", "{} does not answer.", "Switch it on, and bring it closer."),
    ("host is down", "{} does not answer.", "Switch it on, and bring it closer."),
    ("connectionattemptfailed", "{} does not answer.", "Put it in pairing mode, and bring it closer."),
    ("refused", "{} refused the connection.", "It may be connected to a phone. Disconnect it there."),
    ("rfkill", "Bluetooth is blocked.", "Turn off airplane mode, or run: rfkill unblock bluetooth"),
    ("notready", "Bluetooth is off.", "Turn it on."),
    ("not-powered", "Bluetooth is off.", "Turn it on."),
    ("inprogress", "{} is busy with an earlier request.", "Try again in a moment."),
    ("unknownobject", "{} has gone.", "Scan again."),
)


class Refusal(Conflict):
    def __init__(self, subject: str, name: str, text: str) -> None:
        self.said = f"{name} {text}".lower()
        plain = next((words for part, *words in PLAIN_WORDS if part in self.said), None)
        if plain:
            super().__init__(plain[0].format(subject), plain[1])
        else:
            super().__init__(f"Bluetooth failed for {subject}: {text or name}.", "Try again.")


class Bus:
    def __init__(self, connection: Any) -> None:
        self.connection = connection

    async def call(
        self,
        path: str,
        method: str,
        signature: str = "",
        *body: Any,
        subject: str = "the adapter",
        timeout_s: float = TIMEOUT_S,
    ) -> Any:
        """`method` is `interface.Member`. Returns the reply's first value, if it has one."""
        from dbus_fast import Message, MessageFlag, MessageType

        interface, _, member = method.rpartition(".")
        destination = DBUS if interface == DBUS else BLUEZ
        # Looking must not start a daemon that the user has stopped.
        message = Message(
            destination, path, interface, member, flags=MessageFlag.NO_AUTOSTART, signature=signature, body=list(body)
        )
        try:
            async with asyncio.timeout(timeout_s):
                reply = await self.connection.call(message)
        except TimeoutError:
            raise Unavailable("The Bluetooth service is not answering.", "sudo systemctl restart bluetooth") from None
        except (OSError, EOFError):
            raise Unavailable("Lost the system bus.") from None
        if reply.message_type != MessageType.ERROR:
            return reply.body[0] if reply.body else None
        if reply.error_name.endswith(("ServiceUnknown", "NameHasNoOwner", "NoReply")):
            raise Unavailable("The Bluetooth service has stopped.", START)
        if reply.error_name.endswith("AccessDenied"):
            raise NeedsAttention("This user may not use Bluetooth.", "Join the bluetooth group, and log in again.")
        raise Refusal(subject, reply.error_name, str(reply.body[0]) if reply.body else "")

    async def set_flag(self, path: str, interface: str, name: str, value: bool) -> None:
        from dbus_fast import Variant

        await self.call(path, f"{PROPERTIES}.Set", "ssv", interface, name, Variant("b", value))

    async def ask_bus(self, member: str, argument: str) -> Any:
        return await self.call("/org/freedesktop/DBus", f"{DBUS}.{member}", "s", argument)

    async def lost(self) -> None:
        """Raises when the connection ends."""
        with contextlib.suppress(Exception):
            await asyncio.shield(self.connection.wait_for_disconnect())
        raise Unavailable("Lost the system bus.")


@contextlib.asynccontextmanager
async def connect() -> AsyncIterator[Bus]:
    absent = Disabled("There is no system bus, so Bluetooth cannot be reached.")
    address = os.environ.get("DBUS_SYSTEM_BUS_ADDRESS") or "unix:path=/var/run/dbus/system_bus_socket"
    # Spares the import where there is nothing to talk to.
    if address.startswith("unix:path=") and not os.access(address.removeprefix("unix:path=").split(",")[0], os.F_OK):
        raise absent
    from dbus_fast.aio import MessageBus
    from dbus_fast.errors import AuthError, DBusError, InvalidAddressError

    try:
        async with asyncio.timeout(TIMEOUT_S):
            connection = await MessageBus(address).connect()
    except (OSError, EOFError, AuthError, DBusError, InvalidAddressError):
        raise absent from None
    try:
        yield Bus(connection)
    finally:
        connection.disconnect()
