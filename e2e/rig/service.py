"""studio itself, run as a user runs it, in the rig's home."""

import contextlib
import json
import shutil
import ssl
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import httpx
import psutil
from websockets.sync.client import ClientConnection, connect

from rig.home import Home
from rig.process import Child, free_port, wait_for

# Another loopback address stands in for the LAN.
LAN = '[server]\nlan_address = "127.0.0.2"\nlan_name = "studio.test"\n'
STUDIO = Path(sys.executable).with_name("studio")


def past_the_warning() -> ssl.SSLContext:
    """Takes any certificate, as a phone does whose user has gone on."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    # websockets reads in one thread while it writes in another, and TLS 1.3's late tickets can then lose a request.
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    return context


def runs(process: psutil.Process, module: str) -> bool:
    try:
        return module in process.cmdline()
    except psutil.NoSuchProcess:
        return False


class Service:
    def __init__(self, home: Home, command: Path = STUDIO, **env: str) -> None:
        self.home = home
        self.command = command
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = home.env | {"STUDIO_PORT": str(self.port)} | env
        self.data = Path(self.env["XDG_DATA_HOME"], "studio")
        self.config = home.config / "studio/config.toml"
        self.log = home.logs / f"studio-{self.port}.log"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)
        self.child: Child | None = None
        shutil.rmtree(self.data, ignore_errors=True)
        self.configure("")

    def __enter__(self) -> "Service":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.http.close()

    def configure(self, toml: str) -> None:
        self.config.parent.mkdir(parents=True, exist_ok=True)
        self.config.write_text(toml)

    def start(self, *ready: str, flags: tuple[str, ...] = ()) -> "Service":
        """Start it, and wait until the named devices are connected."""
        self.child = Child([self.command, "serve", *flags], self.env, self.log)
        self.child.wait_until(self._answers, "studio to start")
        self.until(lambda state: all(state[name]["link"]["status"] == "ready" for name in ready))
        return self

    def stop(self) -> None:
        if self.child:
            self.child.stop()

    def kill(self) -> None:
        if self.child:
            self.child.kill()

    def workers(self, module: str) -> list[psutil.Process]:
        """Its children that run that module. One may end while it is looked at."""
        assert self.child
        return [one for one in psutil.Process(self.child.pid).children() if runs(one, module)]

    def state(self) -> Any:
        return self.http.get("/api/state").raise_for_status().json()

    def until(self, condition: Callable[[Any], object], timeout_s: float = 30) -> Any:
        """The first state that meets the condition."""
        assert self.child
        state = None

        def met() -> Any:
            nonlocal state
            return condition(state := self.state()) and state

        try:
            return self.child.wait_until(met, "the state", timeout_s)
        except TimeoutError as error:
            raise TimeoutError(f"{error}; it is {json.dumps(state)}") from None

    def attempt(self, action: str, /, **params: Any) -> httpx.Response:
        return self.http.post(f"/api/actions/{action}", json=params)

    def do(self, action: str, /, **params: Any) -> Any:
        response = self.attempt(action, **params)
        assert response.is_success, response.text
        return response.json()

    def stranger(self) -> httpx.Client:
        """A client on the LAN. The service needs `configure(LAN)`."""
        return httpx.Client(base_url=f"https://127.0.0.2:{self.port}", timeout=60, trust_env=False, verify=False)

    def phone(self) -> httpx.Client:
        """A paired one."""
        code = self.do("phone.invite")["code"]
        phone = self.stranger()
        phone.post("/api/pair", json={"secret": code}).raise_for_status()
        return phone

    def set_keys(self, *keys: dict[str, Any]) -> None:
        """Replace the deck."""
        layout = {"keys": [{"page": "main", "slot": slot} | key for slot, key in enumerate(keys)]}

        def saved() -> bool:
            reply = self.http.put("/api/deck", json={"layout": layout, "revision": self.state()["deck"]["revision"]})
            assert reply.status_code in (200, 409), reply.text
            return reply.is_success

        wait_for(saved, "the deck to be saved")

    def take_draft(self, file: str, make: Callable[[Path], object]) -> None:
        """Puts something where a save of the data file begins, once no save is using that name."""

        def made() -> bool:
            try:
                make(self.data / f".{file}.draft")
            except FileExistsError:
                return False
            return True

        wait_for(made, "the save to end")

    def face(self, key: str) -> Any:
        return self.state()["faces"]["faces"].get(key)

    def findings(self, *prefixes: str) -> dict[str, Any]:
        report = self.http.post("/api/check", json={"only": prefixes}).raise_for_status().json()
        return {finding["id"]: finding for finding in report["findings"]}

    def cli(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.command, *arguments], env=self.env, capture_output=True, text=True, timeout=120)

    @contextlib.contextmanager
    def live(self, *feeds: str, phone: httpx.Client | None = None) -> Iterator[ClientConnection]:
        url = f"wss://127.0.0.2:{self.port}" if phone else f"ws://127.0.0.1:{self.port}"
        cookies = {"cookie": f"studio_phone={phone.cookies['studio_phone']}"} if phone else {}
        tls = past_the_warning() if phone else None
        with connect(f"{url}/api/live", ssl=tls, additional_headers=cookies, proxy=None, max_queue=None) as socket:
            socket.send(json.dumps({"feeds": feeds}))
            yield socket

    def frame(self, feed: str, condition: Callable[[Any], object] = bool) -> Any:
        """The first frame of a feed that meets the condition."""
        deadline = time.monotonic() + 30
        frame = None
        with self.live(feed) as socket:
            while time.monotonic() < deadline:
                frame = json.loads(socket.recv(30))["feeds"].get(feed, frame)
                if frame is not None and condition(frame):
                    return frame
        raise TimeoutError(f"No such frame of {feed}; the last was {frame}")

    def _answers(self) -> bool:
        try:
            return self.http.get("/api/state").is_success
        except httpx.TransportError:
            return False
