"""Every file of an installation, and where it goes."""

import sys
from dataclasses import dataclass
from pathlib import Path

from studio.core.files import config_home, data_folder
from studio.install.completion import SCRIPTS

PACKAGE = Path(__file__).parent.parent
MARK = "Written by `studio install`"
REMOTES = "# The remotes that were chosen in studio, and no other input device."
UNIT = "studio.service"
RULES = Path("/etc/udev/rules.d/70-studio.rules")
LOOPBACK_OPTIONS = Path("/etc/modprobe.d/studio-v4l2loopback.conf")
LOOPBACK_AT_BOOT = Path("/etc/modules-load.d/studio-v4l2loopback.conf")
SYSTEM_FILES = (RULES, LOOPBACK_OPTIONS, LOOPBACK_AT_BOOT)


@dataclass(frozen=True)
class Placement:
    path: Path
    text: str

    @property
    def in_place(self) -> bool:
        return self.path.is_file() and self.path.read_text(errors="replace") == self.text


def is_ours(path: Path) -> bool:
    return path.is_file() and MARK in path.read_text(errors="replace")


def _template(name: str) -> str:
    """A wheel has them in the package, and a checkout at its top."""
    packaged = PACKAGE / "install" / name
    return (packaged if packaged.exists() else PACKAGE.parent.parent / name).read_text()


def unit_word(text: str) -> str:
    """As one word of a unit file, whatever is in it."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n")
    return f'"{escaped}"'


def user_files(port: int, environment: dict[str, str]) -> list[Placement]:
    """`environment` holds what this shell has set and the user's systemd would not know."""
    data = Path(data_folder()).parent
    # The interpreter of this very install, so that pipx and a checkout work without a PATH.
    settings = "".join(f"Environment={unit_word(f'{name}={value}')}\n" for name, value in environment.items())
    unit = _template(f"systemd/{UNIT}").replace("ExecStart=", f"{settings}ExecStart=")
    icon = (PACKAGE / "panel/app/icon.svg").read_text()
    return [
        Placement(
            Path(config_home(), "systemd/user", UNIT),
            unit.replace("@STUDIO@", f"{unit_word(sys.executable)} -P -m studio"),
        ),
        Placement(
            data / "applications/studio.desktop", _template("systemd/studio.desktop").replace("@PORT@", str(port))
        ),
        Placement(data / "icons/hicolor/scalable/apps/wfh-studio.svg", f"{icon}<!-- {MARK}. -->\n"),
        Placement(data / "bash-completion/completions/studio", f"# {MARK}.\n{SCRIPTS['bash']}"),
        Placement(data / "fish/vendor_completions.d/studio.fish", f"# {MARK}.\n{SCRIPTS['fish']}"),
    ]


def system_files(*, virtual_camera: bool, remote_rules: list[str]) -> list[Placement]:
    rules = _template(f"udev/{RULES.name}")
    if remote_rules:
        rules += "\n".join(["", REMOTES, *remote_rules, ""])
    files = [Placement(RULES, rules)]
    if virtual_camera:
        files.append(Placement(LOOPBACK_OPTIONS, _template("udev/v4l2loopback.conf")))
        files.append(Placement(LOOPBACK_AT_BOOT, f"# {MARK}.\nv4l2loopback\n"))
    return files
