from studio.devices import camera
from studio.routines import camera as framing
from studio.routines.camera.framer import Framer
from studio.wiring import Parts


def wire(parts: Parts) -> Framer:
    cameras, sony = camera.attach(parts.desk)
    return framing.attach(parts.desk, cameras, sony, parts.obs)
