import pytest

from rig.bluez import BUDS, Bluez
from rig.process import wait_for


@pytest.fixture
def bluez(home):
    with Bluez(home) as bus:
        yield bus


@pytest.fixture
def desk(bluez, service):
    bluez.start()
    return service.start("bluetooth")


def ended(desk, job):
    def of(state):
        return next(one for one in state["jobs"]["jobs"] if one["id"] == job["id"])

    return of(desk.until(lambda state: of(state)["status"] != "running"))


def found(desk, address):
    desk.until(lambda state: any(one["address"] == address for one in state["bluetooth"]["devices"]))


def question(desk):
    return desk.until(lambda state: state["bluetooth"]["question"])["bluetooth"]["question"]


def test_what_is_missing_is_said_plainly_and_is_no_warning(home, service):
    def says(words):
        service.until(lambda state: words in (state["bluetooth"]["link"]["reason"] or ""))
        refused = service.attempt("bluetooth.scan")
        assert (refused.status_code, words in refused.json()["detail"]) == (503, True)
        assert service.findings("bluetooth")["bluetooth.adapter"]["status"] == "skipped"

    service.start()
    says("no system bus")
    with Bluez(home) as bluez:
        says("service is not running")
        bluez.start(adapter=False)
        says("no Bluetooth adapter" if not service.state()["bluetooth"]["blocked"] else "blocked")
        bluez.plug(True)
        bluez.add()
        found(service, BUDS)
        bluez.kill()
        says("service is not running")
        assert service.state()["bluetooth"]["devices"] == []
    says("no system bus")


def test_scan_pair_disconnect_connect_and_forget(bluez, desk):
    assert not bluez.adapter()["Discovering"]
    assert desk.attempt("bluetooth.scan").status_code == 202
    wait_for(lambda: bluez.adapter()["Discovering"])
    bluez.add(name="<b>Buds</b>", paired=False, pairing="confirm")
    found(desk, BUDS)
    assert "not paired" in desk.attempt("bluetooth.connect", device=BUDS).json()["detail"]

    job = desk.do("bluetooth.pair", device="<b>Buds</b>")
    assert question(desk) == {"device": "<b>Buds</b>", "kind": "confirm", "code": "042517"}
    assert not bluez.device()["Paired"]
    desk.do("bluetooth.answer", accept=True)
    assert ended(desk, job)["status"] == "done"
    assert [bluez.device()[flag] for flag in ("Paired", "Trusted", "Connected")] == [True, True, True]
    assert (bluez.adapter()["Discovering"], bluez.rig("Agents")) == (False, 0)

    desk.do("bluetooth.disconnect", device=BUDS.lower())
    assert not bluez.device()["Connected"]
    bluez.rig("InRange", "sb", BUDS, False)
    assert "does not answer" in desk.attempt("bluetooth.connect", device=BUDS).json()["detail"]
    bluez.rig("InRange", "sb", BUDS, True)
    desk.do("bluetooth.connect", device=BUDS)
    desk.do("bluetooth.trust", device=BUDS, trusted=False)
    assert [bluez.device()[flag] for flag in ("Trusted", "Connected")] == [False, True]
    desk.do("bluetooth.forget", device=BUDS)
    assert bluez.device() is None
    assert desk.attempt("bluetooth.connect", device=BUDS).status_code == 404

    desk.do("bluetooth.set_power", powered=False)
    assert not bluez.adapter()["Powered"]
    assert desk.attempt("bluetooth.scan").json()["detail"] == "Bluetooth is off."
    desk.do("bluetooth.set_power", powered=True)
    assert bluez.adapter()["Powered"]


def test_a_pairing_that_is_refused_declined_cancelled_or_cut_off_says_so(bluez, desk):
    refusing, asking, old = (f"AA:BB:CC:00:00:0{number}" for number in (2, 3, 4))
    for address, pairing in ((refusing, "refuse"), (asking, "confirm"), (old, "pin")):
        bluez.add(address, "Twin", paired=False, pairing=pairing)
        found(desk, address)
    assert refusing in desk.attempt("bluetooth.pair", device="Twin").json()["remedy"]
    assert desk.attempt("bluetooth.answer", accept=True).status_code == 409

    refused = ended(desk, desk.do("bluetooth.pair", device=refusing))
    assert (refused["message"], "pairing mode" in refused["remedy"]) == ("“Twin” refused to pair.", True)

    job = desk.do("bluetooth.pair", device=asking)
    question(desk)
    desk.do("bluetooth.answer", accept=False)
    assert "You declined" in ended(desk, job)["message"]

    job = desk.do("bluetooth.pair", device=asking)
    question(desk)
    desk.do("job.cancel", job=job["id"])
    assert (desk.state()["bluetooth"]["question"], bluez.rig("Agents")) == (None, 0)
    assert not bluez.device(asking)["Paired"]

    job = desk.do("bluetooth.pair", device=old)
    assert question(desk)["kind"] == "enter"
    assert desk.attempt("bluetooth.answer", accept=True).status_code == 422
    desk.do("bluetooth.answer", accept=True, code="0000")
    assert ended(desk, job)["status"] == "done"

    bluez.add(paired=False, pairing="confirm")
    found(desk, BUDS)
    job = desk.do("bluetooth.pair", device=BUDS)
    question(desk)
    bluez.kill()
    assert "has stopped" in ended(desk, job)["message"]


@pytest.mark.slow
def test_a_refusal_names_its_step_in_a_key_of_several(bluez, desk):
    bluez.add()
    bluez.rig("InRange", "sb", BUDS, False)
    found(desk, BUDS)
    steps = [{"action": "bluetooth.set_power"}, {"action": "bluetooth.connect", "params": {"device": BUDS}}]
    desk.set_keys({"id": "buds", "steps": steps})
    refused = desk.http.post("/api/keys/buds/press")
    assert refused.status_code == 409
    assert refused.json()["detail"] == "Step 2 of 2 (Connect a device): “Galaxy Buds” does not answer."


@pytest.mark.slow
def test_a_frozen_daemon_is_reported_and_found_again(bluez, desk):
    bluez.daemon.freeze()
    assert "not answering" in desk.attempt("bluetooth.set_power", powered=False).json()["detail"]
    bluez.daemon.thaw()
    desk.until(lambda state: state["bluetooth"]["adapter"] and not state["bluetooth"]["powered"])


@pytest.mark.slow
def test_a_user_who_may_not_use_bluetooth_is_told_so(home, service):
    with Bluez(home, denied=True) as bluez:
        bluez.start()
        link = service.start().until(lambda state: state["bluetooth"]["link"]["reason"])["bluetooth"]["link"]
    assert (link["status"], "bluetooth group" in link["remedy"]) == ("needs_attention", True)


@pytest.mark.slow
def test_a_scan_ends_with_studio(bluez, desk):
    desk.do("bluetooth.scan")
    wait_for(lambda: bluez.adapter()["Discovering"])
    desk.stop()
    assert not bluez.adapter()["Discovering"]
