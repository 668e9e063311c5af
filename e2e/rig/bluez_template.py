# mypy: ignore-errors
"""python-dbusmock's BlueZ, with devices that behave as real ones do. It runs in the system's Python.

The stock template's Connect changes no property, and its Pair asks no agent.
"""

import dbus
from dbusmock import OBJECT_MANAGER_IFACE, mockobject
from dbusmock.templates import bluez5
from dbusmock.templates.bluez5 import BUS_NAME, IS_OBJECT_MANAGER, MAIN_OBJ, SYSTEM_BUS  # noqa: F401
from gi.repository import GLib

RIG = "org.bluez.Rig"
DEVICE, ADAPTER, BATTERY = "org.bluez.Device1", "org.bluez.Adapter1", "org.bluez.Battery1"
# No real computer has this one, so nothing that studio asks the kernel about it reaches a radio.
HCI = "hci99"
ADAPTER_PATH = f"/org/bluez/{HCI}"
AUDIO_SINK = "0000110b-0000-1000-8000-00805f9b34fb"
attempts = []


def failure(name, text=""):
    return dbus.exceptions.DBusException(text, name=f"org.bluez.Error.{name}")


class Device(dbus.service.Object):
    def __init__(self, bus, path, values, pairing):
        super().__init__(bus, path)
        self.path, self.pairing, self.in_range = path, pairing, True
        self.props, self.methods = {DEVICE: values}, {}
        mockobject.objects[path] = self
        mockobject.objects["/"].EmitSignal(OBJECT_MANAGER_IFACE, "InterfacesAdded", "oa{sa{sv}}", [path, self.props])

    def change(self, interface, **values):
        self.props.setdefault(interface, {}).update(values)
        self.PropertiesChanged(interface, values, [])

    @dbus.service.signal(dbus.PROPERTIES_IFACE, "sa{sv}as")
    def PropertiesChanged(self, interface, changed, gone):
        pass

    @dbus.service.signal(DEVICE, "ss")
    def Disconnected(self, reason, message):
        pass

    @dbus.service.method(dbus.PROPERTIES_IFACE, "ssv")
    def Set(self, interface, name, value):
        self.change(interface, **{name: value})

    @dbus.service.method(DEVICE)
    def Connect(self):
        attempts.append(GLib.get_monotonic_time() / 1e6)
        if not self.in_range:
            raise failure("Failed", "br-connection-page-timeout")
        self.change(DEVICE, Connected=True)

    @dbus.service.method(DEVICE)
    def Disconnect(self):
        if not self.props[DEVICE]["Connected"]:
            raise failure("NotConnected")
        self.change(DEVICE, Connected=False)

    @dbus.service.method(DEVICE)
    def CancelPairing(self):
        self.pairing = "refuse"

    @dbus.service.method(DEVICE, sender_keyword="sender", async_callbacks=("done", "failed"))
    def Pair(self, sender, done, failed):
        def paired(*code):
            if code not in ((), ("0000",)):
                return failed(failure("AuthenticationFailed"))
            self.change(DEVICE, Paired=True)
            return done()

        def ask(member, signature, *values):
            agent = mockobject.objects["/org/bluez"].agent_paths[-1]
            declined = lambda _: failed(failure("AuthenticationFailed"))  # noqa: E731
            arguments = (self.path, *values)
            self.connection.call_async(
                sender, agent, "org.bluez.Agent1", member, signature, arguments, paired, declined, 90
            )

        if self.pairing == "refuse":
            failed(failure("AuthenticationRejected", "Authentication Rejected"))
        elif self.pairing == "confirm":
            ask("RequestConfirmation", "ou", 42517)
        elif self.pairing == "pin":
            ask("RequestPinCode", "o")
        else:
            paired()


def device(address):
    return mockobject.objects[f"{ADAPTER_PATH}/dev_{address.replace(':', '_')}"]


def load(mock, parameters):
    bluez5.load(mock, parameters)


@dbus.service.method(RIG, in_signature="b")
def Plug(self, present):
    (bluez5.AddAdapter(self, HCI, "Desk") if present else bluez5.RemoveAdapterWithDevices(self, HCI))


@dbus.service.method(RIG, in_signature="sssbs")
def Add(self, address, name, icon, paired, pairing):
    values = {
        "Address": address,
        "Name": name,
        "Alias": name,
        "Icon": icon,
        "UUIDs": dbus.Array([AUDIO_SINK] if icon.startswith("audio") else [], "s"),
        "Paired": paired,
        "Trusted": paired,
        "Connected": False,
    }
    Device(self.bus_name, f"{ADAPTER_PATH}/dev_{address.replace(':', '_')}", values, pairing)


@dbus.service.method(RIG, in_signature="sy")
def Battery(self, address, percent):
    device(address).change(BATTERY, Percentage=dbus.Byte(percent))


@dbus.service.method(RIG, in_signature="sb")
def InRange(self, address, in_range):
    device(address).in_range = in_range
    if not in_range:
        device(address).change(DEVICE, Connected=False)


@dbus.service.method(RIG, in_signature="ss")
def End(self, address, reason):
    device(address).Disconnected(f"org.bluez.Reason.{reason}", "")
    device(address).change(DEVICE, Connected=False)


@dbus.service.method(RIG, out_signature="ad")
def Attempts(self):
    return attempts


@dbus.service.method(RIG, out_signature="u")
def Agents(self):
    return len(mockobject.objects["/org/bluez"].agent_paths)
