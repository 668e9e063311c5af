"""A second, independent client, so that tests ask OBS itself and not studio."""

import base64
import contextlib
import hashlib
import json
import socket
from typing import Any

import websocket

from rig.process import wait_for

# A current OBS says this, and does nothing, while it loads a scene collection.
NOT_READY = 207


class Refused(Exception):
    pass


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def identify(hello: Any, password: str, events: int = 0) -> dict[str, Any]:
    asked = hello["d"]["authentication"]
    proof = _digest(_digest(password + asked["salt"]) + asked["challenge"])
    return {"op": 1, "d": {"rpcVersion": 1, "authentication": proof, "eventSubscriptions": events}}


class Remote:
    def __init__(self, port: int, password: str) -> None:
        connection = socket.create_connection(("127.0.0.1", port), timeout=30)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}", socket=connection, timeout=30, skip_utf8_validation=True
        )
        self._socket.send(json.dumps(identify(json.loads(self._socket.recv()), password)))
        self._socket.recv()

    def __call__(self, request: str, /, **data: Any) -> Any:
        message = {"op": 6, "d": {"requestType": request, "requestId": "0", "requestData": data}}

        def answered() -> Any:
            self._socket.send(json.dumps(message))
            reply = json.loads(self._socket.recv())["d"]
            return reply["requestStatus"]["code"] != NOT_READY and reply

        reply = wait_for(answered, "OBS to be ready")
        if not reply["requestStatus"]["result"]:
            raise Refused(f"{request}: {reply['requestStatus']}")
        return reply.get("responseData", {})

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown()  # type: ignore[no-untyped-call]
