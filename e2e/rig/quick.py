"""Keeps `make test` short without giving up either sound server."""

from typing import get_args

import pytest

from rig.sound import Kind


def quick_on(kind: Kind) -> pytest.MarkDecorator:
    """The test runs on both servers, but on the other one only in `make test-full`."""
    kinds = [pytest.param(one, marks=() if one == kind else pytest.mark.slow) for one in get_args(Kind)]
    return pytest.mark.parametrize("sound", kinds, indirect=True)
