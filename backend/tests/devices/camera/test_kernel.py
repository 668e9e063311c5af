import compileall
import sys
from pathlib import Path

import pytest

import studio
from rig import kernel, loopback, media, patterns, vm
from rig.vm_tests import in_vm


def prepare():
    # Compiling takes ten times as long in the guest, which cannot keep the result.
    compileall.compile_dir(Path(studio.__file__).parent, quiet=1)
    return {"V4L2LOOPBACK": str(loopback.module()), "ROOM": str(media.camera_still(kernel.CACHE, patterns.SIZE))}


test_on_real_drivers = in_vm(Path(__file__).with_name("guest_drivers.py"), prepare=prepare, timeout_s=1800)
test_with_obs = pytest.mark.slow(in_vm(Path(__file__).with_name("guest_obs.py"), prepare=prepare, timeout_s=2400))


@pytest.mark.slow
@pytest.mark.rig
@pytest.mark.timeout(1200)
def test_settings_come_back_after_a_real_suspend():
    prepare()
    done = vm.run([sys.executable, Path(__file__).with_name("guest_suspend.py")])
    assert done.returncode == 0, done.stdout
