from typing import Literal

from studio.core.driver import DeviceState
from studio.core.errors import Conflict, NotFound
from studio.core.model import Model

Cause = Literal["range", "user", "device", "unknown"]
"""Who ended a connection: nobody, somebody at this computer, or the device."""


class BluetoothDevice(Model):
    address: str
    name: str
    path: str
    audio: bool
    """It can play sound."""
    paired: bool
    trusted: bool
    connected: bool
    battery_percent: int | None
    ended_by: Cause | None = None


class PairingQuestion(Model):
    device: str
    kind: Literal["confirm", "enter", "show"]
    """Agree to pair, type the device's code here, or type this code on the device."""
    code: str | None = None


class BluetoothState(DeviceState):
    adapter: str | None = None
    powered: bool = False
    blocked: Literal["soft", "hard"] | None = None
    """By rfkill: airplane mode, or a physical switch."""
    scanning: bool = False
    devices: tuple[BluetoothDevice, ...] = ()
    question: PairingQuestion | None = None

    def device(self, name: str) -> BluetoothDevice:
        """By address or by name."""
        found = [one for one in self.devices if name.upper() == one.address or name == one.name]
        found = [one for one in found if one.paired] or found
        if len(found) > 1:
            addresses = ", ".join(one.address for one in found)
            raise Conflict(f"Several Bluetooth devices are called “{name}”.", f"Give an address: {addresses}.")
        if not found:
            raise NotFound(f"There is no Bluetooth device “{name}”.", "Put it in pairing mode, and scan.")
        return found[0]
