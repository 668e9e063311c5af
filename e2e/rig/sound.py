"""A private PulseAudio or PipeWire, with speakers and virtual mics that can be spoken into."""

import array
import contextlib
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from rig.home import Home
from rig.process import Child, wait_for

Kind = Literal["pulseaudio", "pipewire"]
MIC = "desk_mic"
MONO = ("channels=1", "channel_map=mono")


class SoundServer:
    def __init__(self, home: Home, kind: Kind = "pulseaudio") -> None:
        self.home = home
        self.kind = kind
        self.children: list[Child] = []
        self._mics: dict[str, list[str]] = {}

    def __enter__(self) -> "SoundServer":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def server(self) -> Child:
        """The process that clients talk to."""
        return self.children[-1]

    def start(self) -> None:
        run = self.home.run
        (run / "pulse").mkdir(mode=0o700, exist_ok=True)
        for stale in ("pulse/native", "pulse/pid", "pipewire-0", "bus"):
            (run / stale).unlink(missing_ok=True)
        if self.kind == "pulseaudio":
            flags = ("-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes")
            self._spawn("pulseaudio", *flags, "-L", f"module-native-protocol-unix socket={run}/pulse/native")
        else:
            bus = self._spawn("dbus-daemon", "--session", "--nofork", f"--address=unix:path={run}/bus")
            bus.wait_until((run / "bus").exists, "the session bus")
            self._spawn("pipewire").wait_until((run / "pipewire-0").exists, "PipeWire")
            self._spawn("wireplumber")
            self._spawn("pipewire-pulse")
        self.server.wait_until(lambda: self._try("info"), "the sound server")
        self._add_sink("speakers")
        self.add_mic(MIC, "Desk mic")
        self.set_default("sink", "speakers")
        self.set_default("source", MIC)

    def kill(self) -> None:
        while self.children:
            self.children.pop().kill()

    def pactl(self, *arguments: str) -> str:
        command = ["pactl", *arguments]
        done = subprocess.run(command, env=self.home.env, capture_output=True, text=True, timeout=30, check=True)
        return done.stdout.strip()

    def add_mic(self, name: str, label: str, **properties: str) -> None:
        """A null sink, remapped: programs leave plain monitors out of their lists of mics."""
        described = " ".join(f'{key}="{text}"' for key, text in {"device.description": label, **properties}.items())
        sink = self._add_sink(f"{name}_feed", *MONO)
        remap = (f"master={name}_feed.monitor", f"source_name={name}", f"source_properties='{described}'")
        self._mics[name] = [self.pactl("load-module", "module-remap-source", *remap, *MONO), sink]
        wait_for(lambda: name in self.sources(), f"the mic {name}")

    def remove_mic(self, name: str) -> None:
        for module in self._mics.pop(name):
            self.pactl("unload-module", module)
        wait_for(lambda: name not in self.sources(), f"the mic {name} to go")

    def sources(self) -> list[str]:
        return [line.split("\t")[1] for line in self.pactl("list", "short", "sources").splitlines()]

    def set_default(self, side: Literal["sink", "source"], name: str) -> None:
        def taken() -> bool:
            # On PipeWire this fails, or is lost, until the session manager is up.
            return self._try(f"set-default-{side}", name) and self.pactl(f"get-default-{side}") == name

        wait_for(taken, f"{name} to be the default")

    def muted(self, name: str = MIC) -> bool:
        return self.pactl("get-source-mute", name) == "Mute: yes"

    def gain_db(self, name: str = MIC) -> float:
        return float(re.findall(r"(\S+) dB", self.pactl("get-source-volume", name))[0])

    @contextlib.contextmanager
    def playing(self, sound: Path, mic: str = MIC) -> Iterator[Child]:
        """Play a file into a mic, over and over."""
        loop = 'while paplay --latency-msec=200 -d "$1" "$2"; do :; done'
        player = Child(["sh", "-c", loop, "sh", f"{mic}_feed", sound], self.home.env, self.home.logs / "play.log")
        try:
            yield player
        finally:
            player.kill()

    def hear(self, source: str = MIC, seconds: float = 0.5) -> "array.array[float]":
        """What a call would get from a source: mono floats at 48 kHz."""
        command = [
            "parec",
            "-d",
            source,
            "--format=float32le",
            "--rate=48000",
            "--channels=1",
            "--latency-msec=50",
        ]
        with subprocess.Popen(command, env=self.home.env, stdout=subprocess.PIPE) as recorder:
            assert recorder.stdout
            samples = array.array("f", recorder.stdout.read(int(48_000 * seconds) * 4))
            recorder.kill()
        return samples

    def _add_sink(self, name: str, *options: str) -> str:
        # Without this a PulseAudio null sink works two seconds ahead.
        prompt = ("norewinds=1",) if self.kind == "pulseaudio" else ()
        return self.pactl("load-module", "module-null-sink", f"sink_name={name}", "rate=48000", *prompt, *options)

    def _try(self, *arguments: str) -> bool:
        try:
            self.pactl(*arguments)
        except subprocess.CalledProcessError:
            return False
        return True

    def _spawn(self, *command: str) -> Child:
        self.children.append(Child(command, self.home.env, self.home.logs / f"{command[0]}.log"))
        return self.children[-1]
