import json
import subprocess
from pathlib import Path

import pytest

from rig.obs import MIC_INPUT
from studio.cli.redaction import identifying, redact
from studio.install.placements import user_files


def test_a_dry_run_changes_nothing_and_a_foreign_file_stops_it(home, service):
    before = set(home.folder.rglob("*"))
    told = service.cli("install", "--dry-run", "--virtual-camera").stdout
    assert all(name in told for name in ("studio.service", "studio.desktop", "systemctl --user enable", "v4l2loopback"))
    assert set(home.folder.rglob("*")) == before

    (unit := home.config / "systemd/user/studio.service").parent.mkdir(parents=True)
    unit.write_text("[Service]\n")
    assert "not written by studio" in service.cli("install", "--dry-run").stderr
    assert str(unit) not in service.cli("uninstall", "--dry-run").stdout


@pytest.mark.rig
def test_systemd_accepts_the_unit_with_awkward_paths(tmp_path):
    [unit] = [one for one in user_files(1, {"XDG_DATA_HOME": '/my "100%" data'}) if one.path.suffix == ".service"]
    (tmp_path / "studio.service").write_text(unit.text)
    verified = subprocess.run(
        ["systemd-analyze", "verify", tmp_path / "studio.service"], capture_output=True, text=True
    )
    assert (verified.returncode, "studio.service" in verified.stderr) == (0, False), verified.stderr


SHELLS = {
    "bash": "source <(studio completion bash); COMP_LINE=$0; COMP_POINT=${#0}; _studio; "
    'printf "%s\\n" "${COMPREPLY[@]}"',
    "fish": "studio completion fish | source; complete -C $argv[1]",
}


def test_completion_offers_what_is_there_now(obs, studio):
    env = studio.env | {"PATH": f"{studio.command.parent}:{studio.env['PATH']}"}

    def offered(shell, line):
        return subprocess.check_output([shell, "-c", SHELLS[shell], line], env=env, text=True).splitlines()

    obs("CreateScene", sceneName="Q $(and) A")
    studio.until(lambda state: len(state["obs"]["scenes"]) == 4)
    for shell in SHELLS:
        assert offered(shell, "studio che") == ["check"]
        assert offered(shell, "studio check --for ") == ["call", "recording"]
        assert offered(shell, "studio do obs.set_sce") == ["obs.set_scene"]
        assert offered(shell, "studio press scene-t") == ["scene-talk"]
    assert offered("bash", "studio do obs.set_scene scene=Q") == [r"Q\ \$\(and\)\ A"]
    assert offered("fish", "studio do obs.set_input_mute source=M") == [f"source={MIC_INPUT}"]
    subprocess.run(["zsh", "-n"], input=studio.cli("completion", "zsh").stdout, text=True, check=True)


def test_a_report_has_no_secret_serial_or_picture(obs, pulseaudio, service, tmp_path):
    usb = {
        "device.bus": "usb",
        "device.vendor.id": "b58e",
        "device.product.id": "9e84",
        "device.serial": "Blue_SN77321",
    }
    pulseaudio.add_mic("alsa_input.usb-Blue_SN77321-00.analog-stereo", "Yeti", **usb)
    service.configure(f'[obs]\npassword = "{obs.password}"')
    for name in ("alone", "served"):
        assert service.cli("report", tmp_path / name).returncode == 0
        text = (tmp_path / name).read_text()
        bundle = json.loads(text)
        assert bundle["state"]["obs"]["version"] == obs("GetVersion")["obsVersion"]
        assert "Yeti" in text
        assert bundle["check"]["findings"]
        assert not [secret for secret in (obs.password, "SN77321", "base64", str(obs.home.folder)) if secret in text]
        if name == "alone":
            service.start("obs", "audio")
    assert "File exists" in service.cli("report", tmp_path / "alone").stderr


def test_addresses_are_taken_out_wherever_they_stand():
    bundle = {
        "id": "046d:082d:ABC123",
        "log": ["bluez_output.AA_BB_CC_DD_EE_0F.1 at 192.168.1.7", f"{Path.home()}/ABC123"],
    }
    assert redact(bundle, identifying(bundle)) == {
        "id": "046d:082d:<serial>",
        "log": ["bluez_output.<address>.1 at <ip>", "~/<serial>"],
    }
