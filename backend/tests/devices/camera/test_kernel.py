import compileall
from pathlib import Path

import studio
from rig import kernel, loopback, media, patterns
from rig.vm_tests import in_vm


def prepare():
    # Compiling takes ten times as long in the guest, which cannot keep the result.
    compileall.compile_dir(Path(studio.__file__).parent, quiet=1)
    return {"V4L2LOOPBACK": str(loopback.module()), "ROOM": str(media.camera_still(kernel.CACHE, patterns.SIZE))}


test_on_real_drivers = in_vm(Path(__file__).with_name("guest_drivers.py"), prepare=prepare, timeout_s=1800)
