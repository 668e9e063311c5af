from pathlib import Path

import pytest

from rig import loopback
from rig.vm_tests import in_vm

pytestmark = pytest.mark.slow
test_in_vm = in_vm(
    Path(__file__).with_name("guest_install.py"),
    prepare=lambda: {"V4L2LOOPBACK": str(loopback.module())},
    timeout_s=1800,
)
