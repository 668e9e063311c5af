"""studio in the VM, with USB cameras to plug into it."""

import contextlib
import subprocess
import time
from collections.abc import Iterator
from typing import Any

import httpx

from rig.process import Child, wait_for
from rig.service import Service
from rig.uvc import VHCI, UsbCamera

PATIENCE_S = 90


def run(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class CameraDesk(Service):
    plugged: list[UsbCamera]

    def boot(self) -> None:
        """Like `start`, with the patience that an emulated processor needs."""
        self.child = Child([self.command, "serve"], self.env, self.log)

        def ready() -> bool:
            time.sleep(1)  # Asking without a pause would take half of the guest's one processor.
            with contextlib.suppress(httpx.TransportError):
                return bool(self.state()["cameras"]["link"]["status"] == "ready")
            return False

        self.child.wait_until(ready, "studio to start", 800)

    def cameras(self) -> list[Any]:
        return list(self.state()["cameras"]["cameras"])

    def listed(self, camera: UsbCamera) -> Any:
        return next((one for one in self.cameras() if one["node"] == camera.node), None)

    def plug(self, camera: UsbCamera) -> UsbCamera:
        self.plugged.append(camera)
        camera.plug()
        wait_for(lambda: self.listed(camera), "the camera to be listed", PATIENCE_S)
        # udev opens each new node, and studio's looks give way to whoever does.
        run("udevadm", "settle")
        return camera

    def unplug(self, camera: UsbCamera) -> None:
        node = camera.node
        camera.unplug()
        wait_for(lambda: all(one["node"] != node for one in self.cameras()), "the camera to go", PATIENCE_S)
        wait_for(lambda: f"{camera.port:04} 004" in (VHCI / "status").read_text(), "the port to be free")

    def clear(self) -> None:
        for camera in self.plugged:
            self.unplug(camera)
        self.plugged.clear()
        for preset in self.state()["framing"]["presets"]:
            self.do("camera.delete_preset", name=preset["name"])
        self.do("camera.choose")

    def findings(self, *prefixes: str) -> dict[str, Any]:
        """studio's time limits are for a real processor, so a check that ran out of time is run again."""

        def in_time() -> dict[str, Any] | None:
            found = Service.findings(self, *prefixes)
            return None if any("no answer in time" in one["message"] for one in found.values()) else found

        return wait_for(in_time, "the checks to finish in time", 3 * PATIENCE_S)

    def finding(self, check: str) -> Any:
        return self.findings(check)[check]


@contextlib.contextmanager
def a_call(node: str | None) -> Iterator[subprocess.Popen[bytes]]:
    """Another program that streams from the camera."""
    with subprocess.Popen(["v4l2-ctl", "-d", str(node), "--stream-mmap"], stderr=subprocess.DEVNULL) as call:
        try:
            yield call
        finally:
            call.kill()
