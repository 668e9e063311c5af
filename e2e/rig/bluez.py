"""A private system bus with a mock of BlueZ on it."""

import json
import subprocess
from pathlib import Path
from typing import Any

from rig.home import Home
from rig.process import Child

BUDS = "AA:BB:CC:00:00:01"
ADAPTER_PATH = "/org/bluez/hci99"
BUS = """<busconfig><listen>{address}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>{rule}
</policy></busconfig>"""
DENIAL = '<deny send_destination="org.bluez" send_interface="org.freedesktop.DBus.ObjectManager"/>'


class Bluez:
    def __init__(self, home: Home, *, denied: bool = False) -> None:
        self.denied = denied
        self.home = home
        self.address = home.env["DBUS_SYSTEM_BUS_ADDRESS"]
        self.daemon: Child | None = None

    def __enter__(self) -> "Bluez":
        config = self.home.folder / "system-bus.conf"
        config.write_text(BUS.format(address=self.address, rule=DENIAL if self.denied else ""))
        command = ["dbus-daemon", "--nofork", f"--config-file={config}"]
        self.bus = Child(command, self.home.env, self.home.logs / "system-bus.log")
        self.bus.wait_until(Path(self.address.removeprefix("unix:path=")).exists, "the system bus")
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.bus.kill()

    def start(self, *, adapter: bool = True) -> None:
        template = Path(__file__).with_name("bluez_template.py")
        command: list[str | Path] = ["/usr/bin/python3", "-B", "-m", "dbusmock", "--system", "--template", template]
        self.daemon = Child(command, self.home.env, self.home.logs / "bluez.log")
        self.daemon.wait_until(self._answers, "the mock of BlueZ")
        if adapter:
            self.plug(True)

    def kill(self) -> None:
        if self.daemon:
            self.daemon.kill()

    def plug(self, present: bool) -> None:
        self.rig("Plug", "b", present)

    def add(
        self,
        address: str = BUDS,
        name: str = "Galaxy Buds",
        *,
        icon: str = "audio-headset",
        paired: bool = True,
        pairing: str = "just works",
    ) -> None:
        """`pairing` may also be `confirm`, `pin` or `refuse`."""
        self.rig("Add", "sssbs", address, name, icon, paired, pairing)

    def device(self, address: str = BUDS) -> dict[str, Any] | None:
        return self._values(f"{ADAPTER_PATH}/dev_{address.replace(':', '_')}", "Device1")

    def adapter(self) -> dict[str, Any] | None:
        return self._values(ADAPTER_PATH, "Adapter1")

    def rig(self, member: str, *arguments: object) -> Any:
        """Calls a method of bluez_template.py, with its signature first."""
        return self._call("org.bluez.Rig", member, *arguments)

    def _values(self, path: str, interface: str) -> dict[str, Any] | None:
        found = self._call("org.freedesktop.DBus.ObjectManager", "GetManagedObjects").get(path)
        return found and {name: boxed["data"] for name, boxed in found[f"org.bluez.{interface}"].items()}

    def _call(self, interface: str, member: str, *arguments: object) -> Any:
        words = [str(one).lower() if isinstance(one, bool) else str(one) for one in arguments]
        command = ["busctl", f"--address={self.address}", "--json=short", "call", "org.bluez", "/", interface, member]
        done = subprocess.run([*command, *words], capture_output=True, text=True, timeout=30)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return json.loads(done.stdout)["data"][0] if done.stdout else None

    def _answers(self) -> bool:
        try:
            self.rig("Agents")
        except RuntimeError:
            return False
        return True
