"""Invitations, and the phones that accepted one."""

import asyncio
import contextlib
import hashlib
import secrets
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from studio.api.phones.lan import Lan
from studio.api.phones.model import ListedPhone, Pairings, PhonesState, SavedPhone
from studio.core.action import Caller
from studio.core.desk import Desk
from studio.core.errors import NotFound, Stranger, TooOften

COOKIE = "studio_phone"
INVITATION_S = 300
CODE_DIGITS = 6
WRONG_TRIES = 5
WRONG_TRIES_WINDOW_S = 60


@dataclass(frozen=True)
class Invitation:
    token: str
    """Long, for the QR code."""
    code: str
    """Short, for typing."""
    expires_at: float


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(), other.encode())


class Pairing:
    def __init__(self, desk: Desk, lan: Lan) -> None:
        self.lan = lan
        self.state = desk.store.add("phones", PhonesState(), desk_only=True)
        self._saved = desk.documents.open("phones", Pairings())
        self._invitation: Invitation | None = None
        self._wrong_at: deque[float] = deque(maxlen=WRONG_TRIES)
        self._sockets: dict[asyncio.Event, str] = {}
        self._saved.watch(self._publish)
        self._publish()

    def invite(self) -> Invitation:
        """Replaces any earlier invitation."""
        code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        self._invitation = Invitation(secrets.token_urlsafe(16), code, time.time() + INVITATION_S)
        self._wrong_at.clear()
        self._publish()
        return self._invitation

    async def accept(self, secret: str, name: str, cookie: str | None) -> str:
        """Returns the phone's lasting token. A phone that is paired already keeps its own."""
        invitation, now = self._invitation, time.time()
        if invitation and now > invitation.expires_at:
            invitation = None
        # The long token cannot be guessed, so someone else's wrong tries do not lock out the QR code.
        if not (invitation and _same(secret, invitation.token)):
            if len(self._wrong_at) == WRONG_TRIES and now - self._wrong_at[0] < WRONG_TRIES_WINDOW_S:
                raise TooOften("Too many wrong codes.", "Wait a minute, or show a new code at the desk.")
            if not (invitation and _same("".join(secret.split()), invitation.code)):
                self._wrong_at.append(now)
                raise Stranger("That code is wrong, used or expired.", "Show a new one at the desk.")
        self._invitation = None
        self._publish()
        if cookie and self.recognise(cookie):
            return cookie
        token = secrets.token_urlsafe(32)
        phone = SavedPhone(id=secrets.token_hex(4), name=name, paired_at=now, token_sha256=_sha256(token))
        await self._saved.update(lambda saved: Pairings(phones=(*saved.phones, phone)))
        return token

    def recognise(self, token: str | None) -> SavedPhone | None:
        digest = _sha256(token or "")
        return next((phone for phone in self._saved.value.phones if _same(phone.token_sha256, digest)), None)

    def may_see(self, caller: Caller) -> bool:
        """Whether the caller may be sent pictures."""
        return caller.desk or any(phone.pictures for phone in self._saved.value.phones if phone.id == caller.device)

    async def revoke(self, phone_id: str) -> None:
        await self._replace(phone_id, None)

    async def allow_pictures(self, phone_id: str, allowed: bool) -> None:
        await self._replace(phone_id, self._find(phone_id).but(pictures=allowed))

    @contextlib.contextmanager
    def present(self, caller: Caller) -> Iterator[asyncio.Event]:
        """For the life of a socket. The event is set when its rights change and it has to end."""
        dismissed = asyncio.Event()
        if caller.device:
            self._sockets[dismissed] = caller.device
            self._publish()
        try:
            yield dismissed
        finally:
            self._sockets.pop(dismissed, None)
            self._publish()

    def _find(self, phone_id: str) -> SavedPhone:
        for phone in self._saved.value.phones:
            if phone.id == phone_id:
                return phone
        raise NotFound(f"No phone with the id {phone_id} is paired.", "`studio status` lists them.")

    async def _replace(self, phone_id: str, new: SavedPhone | None) -> None:
        self._find(phone_id)

        def replace(saved: Pairings) -> Pairings:
            return Pairings(phones=tuple(filter(None, (new if old.id == phone_id else old for old in saved.phones))))

        await self._saved.update(replace)
        for dismissed, owner in self._sockets.items():
            if owner == phone_id:
                dismissed.set()

    def _publish(self) -> None:
        online = set(self._sockets.values())
        listed = tuple(
            ListedPhone(**phone.model_dump(exclude={"token_sha256"}), online=phone.id in online)
            for phone in self._saved.value.phones
        )
        self.state.set(PhonesState(phones=listed, inviting=self._invitation is not None))
