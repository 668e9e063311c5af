"""Real browsers that hold the mic open, as they do in a call."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from rig.home import Home
from rig.process import Child

CALL = """<script>
navigator.mediaDevices.getUserMedia({audio: true}).then(mic => (window.call = new MediaRecorder(mic)).start())
</script>"""


def chromium_in_a_call(home: Home) -> contextlib.AbstractContextManager[None]:
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--use-fake-ui-for-media-stream"]
    offline = ["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    stays_open = "--remote-debugging-port=0"
    return _calling(home, ["chromium", *flags, *offline, stays_open, f"--user-data-dir={home.folder}/chromium"])


def firefox_in_a_call(home: Home) -> contextlib.AbstractContextManager[None]:
    (profile := home.folder / "firefox").mkdir(exist_ok=True)
    (profile / "user.js").write_text('user_pref("media.navigator.permission.disabled", true);')
    without_a_network = ["unshare", "-rn" if os.geteuid() else "-n"]
    return _calling(home, [*without_a_network, "firefox-esr", "--headless", "--profile", profile])


@contextlib.contextmanager
def _calling(home: Home, command: list[str | Path]) -> Iterator[None]:
    (page := home.folder / "call.html").write_text(CALL)
    browser = Child([*command, page.as_uri()], home.env, home.logs / "browser.log")
    try:
        yield
    finally:
        browser.kill()
