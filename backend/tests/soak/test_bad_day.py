import os

import pytest

from rig.obs import Obs
from soak.day import FAULTS, SPARING_THE_SERVICE, bad_day

SEED = int(os.environ.get("SEED", 1))


def assert_each_press_ran_once_at_most(crowd):
    # While OBS starts or quits, it answers for a moment without its scenes.
    assert set(crowd.statuses) <= {200, 404, 409, 503, 504, None}
    assert crowd.heard - crowd.possible == {}
    assert (crowd.heard & crowd.confirmed).total() > crowd.confirmed.total() / 2 > 0


def test_a_short_bad_day(service, obs, pulseaudio):
    with bad_day(service, obs, pulseaudio, SEED) as day:
        day.round(60)
        day.round(50, ("obs", "kill"), ("sound", "freeze"))
        day.round(50, ("service", "kill"), ("obs", "freeze"))
        day.round(50, ("service", "freeze"), ("sound", "kill"))
    assert_each_press_ran_once_at_most(day.crowd)


@pytest.mark.soak
@pytest.mark.timeout(1800)
def test_a_whole_bad_day(service, home, sound):
    with Obs(home) as obs:
        obs.furnish()
        with bad_day(service, obs, sound, SEED) as day:
            for fault in day.chance.sample(FAULTS, len(FAULTS)):
                day.round(250, fault)
            for _ in range(11):
                day.round(250, *day.pick(FAULTS))
            # One process lives through the second half, so that a leak would show.
            for _ in range(20):
                day.round(250, *day.pick(SPARING_THE_SERVICE))

    early, late = day.usage[23:28], day.usage[-5:]
    print(f"\nSeed {SEED} on {sound.kind}: presses by status {dict(day.crowd.statuses)}")
    print(f"Announcements: {day.crowd.confirmed.total()} confirmed, {day.crowd.heard.total()} heard")
    print(f"From calm to true faces: {max(day.settling_s):.2f} s at worst\nFrom {early[0]}\nto   {late[-1]}")
    assert_each_press_ran_once_at_most(day.crowd)
    assert day.crowd.statuses.total() == 10_000
    assert day.crowd.statuses[200] > 5_000
    assert max(day.settling_s) <= 2
    for what, slack in (("memory_mb", 2), ("threads", 1), ("descriptors", 2)):
        assert min(getattr(one, what) for one in late) <= max(getattr(one, what) for one in early) + slack, day.usage
