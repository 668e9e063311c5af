"""Scanning and pairing. Both run only when asked, and studio is BlueZ's agent only while it pairs."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

from studio.core.errors import BadInput, Conflict, StudioError
from studio.core.jobs import Job, Jobs, Report
from studio.devices.bluetooth.bus import ADAPTER, BLUEZ, DEVICE, Refusal, about
from studio.devices.bluetooth.driver import Bluetooth
from studio.devices.bluetooth.model import BluetoothDevice, PairingQuestion

AGENT_PATH = "/studio/agent"
AGENT, AGENT_MANAGER = f"{BLUEZ}.Agent1", f"{BLUEZ}.AgentManager1"
SCAN = "bluetooth.scan"
SCAN_S = 45
PAIR_S = 90


class BluetoothPairing:
    def __init__(self, bluetooth: Bluetooth, jobs: Jobs) -> None:
        self.bluetooth = bluetooth
        self._jobs = jobs
        self._device: BluetoothDevice | None = None
        self._asked: Any = None
        self._declined = False

    def scan(self) -> Job:
        adapter = self.bluetooth.switched_on().adapter or ""
        return self._jobs.start(SCAN, "Looking for Bluetooth devices", lambda report: self._scan(adapter, report))

    def pair(self, device: BluetoothDevice) -> Job:
        return self._jobs.start("bluetooth.pair", f"Pairing {device.name}", lambda report: self._pair(device, report))

    def answer(self, accept: bool, code: str | None) -> None:
        from dbus_fast import Message

        asked = self._asked
        if asked is None:
            raise Conflict("No pairing is waiting for an answer.")
        if not accept:
            self._declined = True
            reply = Message.new_error(asked, f"{BLUEZ}.Error.Rejected", "Declined")
        elif asked.member == "RequestPinCode":
            if not code:
                raise BadInput("This device needs its PIN.", "It is often 0000.")
            reply = Message.new_method_return(asked, "s", [code])
        elif asked.member == "RequestPasskey":
            if not (code and code.isascii() and code.isdigit() and len(code) <= 6):
                raise BadInput("The code is a number of up to six digits.")
            reply = Message.new_method_return(asked, "u", [int(code)])
        else:
            reply = Message.new_method_return(asked)
        self.bluetooth.bus.connection.send(reply)
        self._ask(None, None)

    async def _scan(self, adapter: str, report: Report) -> None:
        bus = self.bluetooth.bus
        report(None, "Looking. Put the device in pairing mode.")
        await bus.call(adapter, f"{ADAPTER}.SetDiscoveryFilter", "a{sv}", {})
        try:
            await bus.call(adapter, f"{ADAPTER}.StartDiscovery")
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(SCAN_S):
                    await self.bluetooth.state.until(lambda state: not state.powered)
        finally:
            with contextlib.suppress(StudioError):
                await bus.call(adapter, f"{ADAPTER}.StopDiscovery")

    async def _pair(self, device: BluetoothDevice, report: Report) -> None:
        bluetooth, bus = self.bluetooth, self.bluetooth.bus
        report(None, f"Pairing {device.name}…")
        # A scan takes the radio's time. BlueZ keeps what it found for half a minute.
        for job in self._jobs.state.value.jobs:
            if job.kind == SCAN:
                await self._jobs.cancel(job.id)
        if not device.paired:
            async with self._being_the_agent(device):
                try:
                    await bus.call(device.path, f"{DEVICE}.Pair", explain=about(device.name), timeout_s=PAIR_S)
                except Refusal:
                    if self._declined:
                        raise Conflict(f"You declined to pair with “{device.name}”.") from None
                    raise
                except asyncio.CancelledError:
                    with contextlib.suppress(StudioError):
                        await bus.call(device.path, f"{DEVICE}.CancelPairing")
                    raise
        await bus.set(device.path, DEVICE, "Trusted", True)
        await bluetooth.confirm(
            lambda state: any(one.path == device.path and one.paired and one.trusted for one in state.devices),
            f"“{device.name}” did not stay paired.",
        )
        report(None, f"Connecting {device.name}…")
        try:
            await bluetooth.connect(device)
        except Conflict as error:
            raise Conflict(f"It is paired, but not connected. {error.message}", error.remedy) from None

    @contextlib.asynccontextmanager
    async def _being_the_agent(self, device: BluetoothDevice) -> AsyncIterator[None]:
        # BlueZ asks the agent of whoever called Pair, so the desktop's stays the default.
        bus = self.bluetooth.bus
        self._device, self._declined = device, False
        bus.connection.add_message_handler(self._on_call)
        try:
            await bus.call("/org/bluez", f"{AGENT_MANAGER}.RegisterAgent", "os", AGENT_PATH, "KeyboardDisplay")
            yield
        finally:
            self._device = None
            self._ask(None, None)
            bus.connection.remove_message_handler(self._on_call)
            with contextlib.suppress(StudioError):
                await bus.call("/org/bluez", f"{AGENT_MANAGER}.UnregisterAgent", "o", AGENT_PATH)

    def _on_call(self, message: Any) -> Any:
        from dbus_fast import Message

        if (message.path, message.interface) != (AGENT_PATH, AGENT) or self._device is None:
            return None
        path, *given = message.body or [self._device.path]
        if message.sender != self.bluetooth.owner or path != self._device.path:
            return Message.new_error(message, f"{BLUEZ}.Error.Rejected", "That is not the device being paired")
        code = next((f"{one:06d}" if isinstance(one, int) else one for one in given), None)
        name = self._device.name
        match message.member:
            case "RequestConfirmation" | "RequestAuthorization":
                self._ask(message, PairingQuestion(device=name, kind="confirm", code=code))
                return True
            case "RequestPinCode" | "RequestPasskey":
                self._ask(message, PairingQuestion(device=name, kind="enter"))
                return True
            case "DisplayPinCode" | "DisplayPasskey":
                self._ask(None, PairingQuestion(device=name, kind="show", code=code))
            case "Cancel" | "Release":
                self._ask(None, None)
        return Message.new_method_return(message)

    def _ask(self, message: Any, question: PairingQuestion | None) -> None:
        self._asked = message
        self.bluetooth.state.update(question=question)
