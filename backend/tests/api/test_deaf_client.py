import socket

import pytest
from websockets.client import ClientProtocol
from websockets.uri import parse_uri


@pytest.mark.slow
def test_a_client_that_never_reads_does_not_spoil_a_stop(service):
    service.start()
    protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{service.port}/api/live"))
    protocol.send_request(protocol.connect())
    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", service.port))
        deaf.sendall(b"".join(protocol.data_to_send()))
        assert b" 101 " in deaf.recv(20)
        # Some megabytes, which is more than the kernel holds for it.
        steps = [{"action": "obs.set_scene", "params": {"scene": "x" * 200}}] * 20
        for turn in range(120):
            service.set_keys(*({"id": f"k{n}", "label": str(turn), "steps": steps} for n in range(15)))
        service.stop()
    assert (service.child.process.returncode, "Traceback" in service.log.read_text()) == (0, False)
