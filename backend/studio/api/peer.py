"""Asks the kernel which Unix user owns the other end of a loopback connection (sock_diag(7))."""

import socket
import struct

NETLINK_SOCK_DIAG = 4
SOCK_DIAG_BY_FAMILY = 20
NLM_F_REQUEST = 1
TCP_ESTABLISHED = 1
NO_COOKIE = b"\xff" * 8
HEADER = struct.Struct("=IHHII")
# inet_diag_msg: family, state, timer, retransmits, the 48-byte socket id, expiry, two queues, uid, inode.
ANSWER = struct.Struct("=BBBB48sIIIII")


def peer_uid(client: tuple[str, int], server: tuple[str, int]) -> int | None:
    """None whenever it cannot be told."""
    try:
        family = socket.AF_INET6 if ":" in client[0] else socket.AF_INET
        ends = b"".join(socket.inet_pton(family, host).ljust(16, b"\0") for host, _ in (client, server))
        pair = struct.pack("!HH", client[1], server[1]) + ends
        query = struct.pack("=BBxxI", family, socket.IPPROTO_TCP, 1 << TCP_ESTABLISHED) + pair + bytes(4) + NO_COOKIE
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, NETLINK_SOCK_DIAG) as kernel:
            kernel.send(HEADER.pack(HEADER.size + len(query), SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST, 0, 0) + query)
            reply = kernel.recv(4096, socket.MSG_DONTWAIT)
        if HEADER.unpack_from(reply)[1] != SOCK_DIAG_BY_FAMILY:
            return None
        _, state, *_, uid, inode = ANSWER.unpack_from(reply, HEADER.size)
    except (OSError, struct.error):
        return None
    # A peer that has already closed reads as uid 0, with no inode.
    return int(uid) if state == TCP_ESTABLISHED and inode else None
