"""The camera's targets, on real OBS with a looping clip as the camera.

- Watching: the service's CPU time over 15 s of recording with the camera watched, less the same with no camera
  source to watch, as a share of one core. OBS's own cost for the screenshots is not in it.
- Alert: from pausing the clip during a recording until the alert is in the state. A freeze is the slowest loss to name.
- Return: from OBS answering after a crash until it reports the default preset's crop.
"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from bench import Figure
from rig.home import Home
from rig.obs import Obs
from rig.process import wait_for
from rig.service import Service
from rig.sound import SoundServer

WATCH_S = 15


def _cpu_percent(service: Service) -> float:
    assert service.child
    process = psutil.Process(service.child.pid)
    time.sleep(1)
    process.cpu_percent()
    time.sleep(WATCH_S)
    return process.cpu_percent()


def _alert_s(obs: Obs, service: Service) -> float:
    def alerted() -> bool:
        return any(alert["id"] == "camera.picture" for alert in service.state()["alerts"]["alerts"])

    obs("TriggerMediaInputAction", inputName="Camera", mediaAction="OBS_WEBSOCKET_MEDIA_INPUT_ACTION_PAUSE")
    started_s = time.monotonic()
    wait_for(alerted)
    took_s = time.monotonic() - started_s
    obs("TriggerMediaInputAction", inputName="Camera", mediaAction="OBS_WEBSOCKET_MEDIA_INPUT_ACTION_PLAY")
    wait_for(lambda: not alerted())
    return took_s


def run() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Home(Path(folder)) as home,
        SoundServer(home),
        Obs(home) as obs,
        Service(home) as service,
    ):
        obs.furnish(moving=True)
        obs.restart()
        service.start("obs")
        wait_for(lambda: service.attempt("camera.set_zoom", factor=1.125).is_success)
        service.do("camera.save_preset", name="Desk")
        obs.kill()
        obs.start()
        started_s = time.monotonic()
        wait_for(lambda: obs("GetSceneItemList", sceneName="Talk")["sceneItems"][0]["sceneItemTransform"]["cropLeft"])
        took_s = time.monotonic() - started_s
        yield Figure("Default framing back after OBS restarts", f"{took_s:.2f} s", "by hand", "2 s", took_s <= 2)

        obs("StartRecord")
        service.until(lambda state: state["obs"]["record"]["status"] == "on")
        worst_s = max(_alert_s(obs, service) for _ in range(3))
        yield Figure("Frozen picture to alert, worst of 3", f"{worst_s:.2f} s", "unnoticed", "3 s", worst_s <= 3)

        watching = _cpu_percent(service)
        obs("SetInputName", inputName="Camera", newInputName="Clip")
        service.until(lambda state: state["obs"]["camera_source"] is None)
        baseline = _cpu_percent(service)
        cost = watching - baseline
        yield Figure("CPU to watch the picture", f"{cost:.2f}%", f"{baseline:.2f}% unwatched", "1%", cost <= 1)
