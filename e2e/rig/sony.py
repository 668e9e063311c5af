"""A simulated Sony camera behind BlueZ's D-Bus interface, on a system bus of the rig's own."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable
from typing import Any

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from rig.home import Home
from rig.process import Child

ADDRESS = "D0:40:EF:00:00:01"
ADAPTER = "/org/bluez/hci0"
CAMERA, SPEAKER = f"{ADAPTER}/dev_{ADDRESS.replace(':', '_')}", f"{ADAPTER}/dev_D0_40_EF_00_00_02"
SERVICE = f"{CAMERA}/service0030"
DEVICE = "org.bluez.Device1"
BUS_CONFIG = """<busconfig><listen>{address}</listen><auth>EXTERNAL</auth>
<policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


class SonyCamera:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.received: list[tuple[float, str]] = []
        """When each command came, and its bytes in hex."""
        self.refuse: list[str] = []
        """Commands that arrive, but are answered with an error, once each."""
        self.on = True
        self.seen = self.paired = self.trusted = self.connected = False

    def __enter__(self) -> "SonyCamera":
        address, config = self.home.env["DBUS_SYSTEM_BUS_ADDRESS"], self.home.run / "sony-bus.conf"
        config.write_text(BUS_CONFIG.format(address=address))
        self._daemon = Child(
            ["dbus-daemon", "--nofork", f"--config-file={config}"], self.home.env, self.home.logs / "bus.log"
        )
        self._daemon.wait_until((self.home.run / "system-bus").exists, "the bus")
        self._loop = asyncio.new_event_loop()
        self._loop.run_until_complete(self._join(address))
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._bus.disconnect)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._daemon.kill()

    @property
    def commands(self) -> list[str]:
        return [command for _, command in self.received]

    def power(self, on: bool) -> None:
        self.on, self.connected = on, self.connected and on
        self._loop.call_soon_threadsafe(self._announce)

    async def _join(self, address: str) -> None:
        while True:
            with contextlib.suppress(ConnectionRefusedError):  # Its socket exists a moment before it listens.
                self._bus = await MessageBus(address).connect()
                break
        self._bus.add_message_handler(self._handle)
        await self._bus.request_name("org.bluez")

    def _device(self) -> dict[str, Variant]:
        flags = {
            "Paired": self.paired,
            "Trusted": self.trusted,
            "Connected": self.connected,
            "ServicesResolved": self.connected,
        }
        return _named(ADDRESS, "ILCE-6100", b"\x03\x00\x64\x00") | {
            key: Variant("b", flag) for key, flag in flags.items()
        }

    def _objects(self) -> dict[str, Any]:
        found: dict[str, Any] = {ADAPTER: {"org.bluez.Adapter1": {"Powered": Variant("b", True)}}}
        if self.seen:
            found[SPEAKER] = {DEVICE: _named("D0:40:EF:00:00:02", "A Sony speaker", b"\x04\x00")}
            found[CAMERA] = {DEVICE: self._device()}
        if self.connected:
            found[SERVICE] = {"org.bluez.GattService1": {"UUID": Variant("s", "8000ff00-ff00-ffff-ffff-ffffffffffff")}}
            for short in ("ff02", "ff01"):
                about = {
                    "UUID": Variant("s", f"0000{short}-0000-1000-8000-00805f9b34fb"),
                    "Service": Variant("o", SERVICE),
                }
                found[f"{SERVICE}/char{short}"] = {"org.bluez.GattCharacteristic1": about}
        return found

    def _announce(self) -> None:
        changed = [DEVICE, self._device(), []]
        self._bus.send(
            Message.new_signal(CAMERA, "org.freedesktop.DBus.Properties", "PropertiesChanged", "sa{sv}as", changed)
        )

    def _handle(self, call: Message) -> Message | None:
        if call.message_type != MessageType.METHOD_CALL:
            return None
        if call.member == "GetManagedObjects":
            return Message.new_method_return(call, "a{oa{sa{sv}}}", [self._objects()])
        failed = Message.new_error(call, "org.bluez.Error.Failed", "Operation failed")
        if call.member == "WriteValue":
            if not self.connected or call.path != f"{SERVICE}/charff01":
                return failed
            self.received.append((time.monotonic(), command := bytes(call.body[0]).hex(" ")))
            if command in self.refuse:
                self.refuse.remove(command)
                return failed
            return Message.new_method_return(call)
        if call.member in ("Pair", "Connect") and not (self.on and call.path == CAMERA):
            return failed
        effects: dict[str | None, Callable[[], dict[str, bool]]] = {
            "StartDiscovery": lambda: {"seen": self.seen or self.on},
            "Pair": lambda: {"paired": True},
            "Connect": lambda: {"connected": True},
            "Set": lambda: {"trusted": call.body[2].value},
        }
        vars(self).update(effects.get(call.member, dict)())
        self._loop.call_soon(self._announce)
        return Message.new_method_return(call)


def _named(address: str, alias: str, advertised: bytes) -> dict[str, Variant]:
    maker = Variant("a{qv}", {0x012D: Variant("ay", advertised)})
    return {"Address": Variant("s", address), "Alias": Variant("s", alias), "ManufacturerData": maker}
